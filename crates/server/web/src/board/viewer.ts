import type { Session } from "../net/session";
import { limits } from "../protocol";
import { Signal } from "../signal";
import { prefersStillness } from "../theme";
import { Camera, type Spot } from "./camera";
import { type Area, areaOf, areaOfBounds, between, type Cell, type Offset, sizeOf } from "./shapes";

/** A few cells on an infinite board are fitted no larger than this many pixels each. */
const LARGEST_FITTED_CELL = 24;
/** A glide covers two thirds of what is left of it in this long. */
const GLIDE_MS = 45;
const FOLLOW_GAP_MS = 120;

/** Moves the camera through space. */
export class Viewer {
  readonly camera = new Signal(new Camera());
  /** Whether it keeps the live cells in view as they move. */
  readonly isFollowing = new Signal(false);
  /** The pixels at the bottom of the canvas that the tools lie over. */
  covered = 0;
  /** Until the player moves the camera, a new size of window shows the same again. */
  private framing: (() => void) | null;
  /** Where a glide is going. */
  private goal: Camera | null = null;

  /** `sight` is what [`sight`] gave on another page. */
  constructor(
    private readonly session: Session,
    sight: string | null,
  ) {
    const [, x, y, across] = /^(-?\d{1,18}),(-?\d{1,18}),([1-9]\d{0,18})$/.exec(sight ?? "") ?? [];
    const show = (anchor: Cell): void =>
      this.camera.set(
        this.camera.get().with({ anchor, centre: [0.5, 0.5], zoom: this.shorterSide / Number(across) }),
      );
    this.framing = x && y ? () => show([BigInt(x), BigInt(y)]) : () => this.fit(false);
    this.camera.subscribe(() => session.watch(this.camera.get().view()));
    let isFirst = true;
    session.info.subscribe(() => {
      const isHexagonal = session.info.get()!.hexagonal;
      if (isHexagonal !== this.camera.get().isHexagonal)
        this.camera.set(this.camera.get().with({ isHexagonal }));
      if (isFirst) this.framing?.();
      isFirst = false;
    });
    this.isFollowing.subscribe(() => void this.follow());
  }

  private get shorterSide(): number {
    return Math.min(...this.camera.get().size);
  }

  /** The middle cell and the cells across the shorter side, which mean the same on any screen. */
  get sight(): string {
    const { anchor, zoom } = this.camera.get();
    return [...anchor, BigInt(Math.ceil(this.shorterSide / zoom))].join();
  }

  /** The cell in the middle of what is not covered. */
  get middle(): Cell {
    const camera = this.camera.get();
    return camera.cellAt([camera.size[0] / 2, (camera.size[1] - this.covered) / 2]);
  }

  resize(size: Spot, covered: number): void {
    [this.covered, this.goal] = [covered, null];
    this.camera.set(this.camera.get().with({ size, density: devicePixelRatio }));
    this.framing?.();
  }

  /** Follows a finger, so it is at once. */
  move(change: (camera: Camera) => Camera): void {
    [this.framing, this.goal] = [null, null];
    this.isFollowing.set(false);
    this.camera.set(change(this.camera.get()));
  }

  /** Follows a key or a wheel. Changes that come quickly add up. */
  glide(change: (camera: Camera) => Camera): void {
    this.framing = null;
    this.isFollowing.set(false);
    this.glideTo(change(this.goal ?? this.camera.get()));
  }

  reveal(cell: Cell): void {
    if (!this.goal) this.camera.set(this.camera.get().revealing(cell, this.covered));
  }

  /** Shows the whole board or, of a vast one or if asked to, all the live cells. */
  fit(isSmooth = true, isOfCells = false): void {
    const board = this.session.info.get()?.board;
    const framing = (this.framing = () => this.fit(false, isOfCells));
    const show = (area: Area, least?: Offset): void => {
      const fitted = this.camera.get().fitted(area, this.covered, least);
      if (this.framing === framing) (isSmooth ? this.glideTo.bind(this) : this.camera.set)(fitted);
    };
    if (!board) return;
    if (!isOfCells && sizeOf(areaOf(board)).every((side) => side <= limits.viewSide))
      return show(areaOf(board));
    this.liveArea().then((area) => show(area, this.withMargin(area)), this.session.complain);
  }

  private withMargin(area: Area): Offset {
    const least = this.shorterSide / LARGEST_FITTED_CELL;
    return sizeOf(area).map((side) => Math.max(0.8 * least, 1.1 * Number(side))) as Offset;
  }

  private async liveArea(): Promise<Area> {
    const { bounds } = await this.session.state();
    return bounds ? areaOfBounds(bounds) : between([0n, 0n], [0n, 0n]);
  }

  private async follow(): Promise<void> {
    for (
      let seen = null;
      this.isFollowing.get();
      await new Promise((resolve) => setTimeout(resolve, FOLLOW_GAP_MS))
    ) {
      const position = this.session.frame.get()?.header.position;
      const area = position === seen ? null : await this.liveArea().catch(() => null);
      if (!area || !this.isFollowing.get()) continue;
      [seen, this.framing] = [position, null];
      // The zoom stays while the cells fit, or it would flicker with each phase of an oscillator.
      const now = this.goal ?? this.camera.get();
      const fitted = now.fitted(area, this.covered, this.withMargin(area));
      this.glideTo(
        fitted.zoomed(now.zoom <= fitted.zoom && now.zoom > fitted.zoom / 2 ? now.zoom / fitted.zoom : 0.8),
      );
    }
  }

  private glideTo(goal: Camera): void {
    const isUnderWay = this.goal !== null;
    this.goal = prefersStillness() ? null : goal;
    if (!this.goal) return this.camera.set(goal);
    let last = performance.now();
    const step = (): void => {
      const [now, camera, to] = [performance.now(), this.camera.get(), this.goal];
      if (!to) return;
      const next = camera.towards(to, 1 - Math.exp((last - now) / GLIDE_MS));
      const [x, y] = next.spotOf(next.placeOf(to.anchor).map((at, axis) => at + to.centre[axis]!) as Offset);
      const isThere =
        Math.hypot(x - to.size[0] / 2, y - to.size[1] / 2) < 1 && Math.abs(next.zoom / to.zoom - 1) < 0.01;
      [last, this.goal] = [now, isThere ? null : to];
      this.camera.set(isThere ? to : next);
      if (!isThere) requestAnimationFrame(step);
    };
    if (!isUnderWay) requestAnimationFrame(step);
  }
}
