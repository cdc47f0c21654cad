import { sentence } from "../net/api";
import type { Mark, Session } from "../net/session";
import { limits } from "../protocol";
import { Signal } from "../signal";
import { Camera } from "./camera";
import { areaOf, type Cell, centredOn, isOn, line, wrapped } from "./shapes";

export type Tool = "pencil" | "eraser" | "hand" | "stamp";

/** The least of an infinite board that is shown when it is fitted. */
const LEAST_VIEW = { width: 48, height: 32 };

/** What the player is doing on the board, whether by mouse, finger or keyboard. */
export class Editor {
  readonly camera = new Signal(new Camera());
  readonly tool = new Signal<Tool>("pencil");
  readonly stamp = new Signal<{ name: string; cells: Cell[] } | null>(null);
  /** The state that the pencil and the stamps give, unless the rule has fewer. */
  readonly chosenState = new Signal(1);
  /** The cell under the mouse or the keyboard's cursor. */
  readonly aim = new Signal<Cell | null>(null);
  /** The stroke that has not been sent. It goes as one edit, so that no generation sees half of it. */
  readonly stroke = new Signal<Mark | null>(null);
  /** The pixels at the bottom of the canvas that the tools lie over. */
  private covered = 0;
  private readonly inStroke = new Set<string>();
  /** Until the player moves the camera, a new size of window fits the board again. */
  private isFitted = true;

  constructor(readonly session: Session) {
    this.camera.subscribe(() => session.watch(this.camera.get().view()));
    session.info.subscribe(() =>
      this.camera.set(this.camera.get().ofHexagons(session.info.get()!.hexagonal)),
    );
    const unsubscribe = session.info.subscribe(() => {
      unsubscribe();
      this.fit();
    });
  }

  /** The highest state that the rule has. */
  get lastState(): number {
    return Math.max(1, (this.session.info.get()?.states.length ?? 0) - 1);
  }

  /** The state that is drawn. */
  get pen(): number {
    return Math.min(this.chosenState.get(), this.lastState);
  }

  resize(width: number, height: number, covered: number): void {
    this.covered = covered;
    this.camera.set(this.camera.get().resized([width, height], devicePixelRatio));
    if (this.isFitted) this.fit();
  }

  move(change: (camera: Camera) => Camera): void {
    this.isFitted = false;
    this.camera.set(change(this.camera.get()));
  }

  zoom(factor: number): void {
    this.move((camera) => camera.zoomed(factor));
  }

  /** Shows the whole board or, of a vast one, all the live cells. */
  readonly fit = (): void => {
    const board = this.session.info.get()?.board;
    if (!board) return;
    this.isFitted = true;
    const whole = areaOf(board);
    if (Math.max(whole.width, whole.height) <= limits.viewSide) {
      return this.camera.set(this.camera.get().fitted(whole, this.covered));
    }
    this.session.state().then(
      ({ bounds }) => {
        const [left, top] = [Number(bounds?.left ?? 0), Number(bounds?.top ?? 0)];
        const [right, bottom] = [Number(bounds?.right ?? 0) + 1, Number(bounds?.bottom ?? 0) + 1];
        const width = Math.max(LEAST_VIEW.width, (right - left) * 1.1);
        const height = Math.max(LEAST_VIEW.height, (bottom - top) * 1.1);
        const area = { left: (left + right - width) / 2, top: (top + bottom - height) / 2, width, height };
        if (this.isFitted) this.camera.set(this.camera.get().fitted(area, this.covered));
      },
      (error) => this.session.say(sentence(error)),
    );
  };

  /** Moves the keyboard's cursor, which starts in the middle. */
  step(dx: number, dy: number): Cell {
    const [camera, board, from] = [this.camera.get(), this.session.info.get()?.board, this.aim.get()];
    const middle = camera.cellAt([camera.size[0] / 2, (camera.size[1] - this.covered) / 2]);
    const next: Cell = from ? [from[0] + dx, from[1] + dy] : middle;
    const cell = from && board && isOn(board, from) && !isOn(board, next) ? from : next;
    this.aim.set(cell);
    this.camera.set(camera.revealing(cell, this.covered));
    return cell;
  }

  reshapeStamp(change: (cells: Cell[]) => Cell[]): void {
    const stamp = this.stamp.get();
    if (stamp && this.tool.get() === "stamp") this.stamp.set({ ...stamp, cells: change(stamp.cells) });
  }

  /** Where the stamp would land now, and whether all of it is on the board. */
  preview(): { cells: Cell[]; fits: boolean } | null {
    const [stamp, aim, info] = [this.stamp.get(), this.aim.get(), this.session.info.get()];
    if (!stamp || !aim || !info || this.tool.get() !== "stamp") return null;
    const cells = centredOn(stamp.cells, aim).map((cell) => wrapped(info, cell));
    return { cells, fits: cells.every((cell) => isOn(info.board, cell)) };
  }

  placeStamp(): void {
    const preview = this.preview();
    if (!preview || !this.mayDraw()) return;
    if (preview.fits) this.session.draw(preview.cells, this.pen);
    else this.session.say("The stamp does not fit on the board there.");
  }

  /** Starts a stroke or adds to it. A pencil that starts on a cell in its own state erases. Says whether it could. */
  begin(cell: Cell): boolean {
    if (!this.stroke.get()) {
      if (!this.mayDraw()) return false;
      this.inStroke.clear();
      const draws = this.tool.get() === "pencil" && this.seenState(cell) !== this.pen;
      this.stroke.set({ cells: [], state: draws ? this.pen : 0 });
    }
    this.extend(cell, cell);
    return true;
  }

  extend(from: Cell, to: Cell): void {
    const [stroke, board] = [this.stroke.get(), this.session.info.get()?.board];
    if (!stroke || !board) return;
    const added = line(from, to).filter((cell) => isOn(board, cell) && !this.inStroke.has(cell.join()));
    if (stroke.cells.length + added.length > limits.editCells) {
      return this.session.say("That is as long as one stroke can be.");
    }
    added.forEach((cell) => this.inStroke.add(cell.join()));
    this.stroke.set({ ...stroke, cells: [...stroke.cells, ...added] });
  }

  finish(): void {
    const stroke = this.stroke.get();
    this.stroke.set(null);
    if (stroke && stroke.cells.length > 0) this.session.draw(stroke.cells, stroke.state);
  }

  private mayDraw(): boolean {
    const isTooFar = this.camera.get().scale < 0.5;
    const obstacle = this.session.obstacle ?? (isTooFar ? "Zoom in to draw." : null);
    if (obstacle) this.session.say(obstacle);
    return obstacle === null;
  }

  private seenState([x, y]: Cell): number {
    const mark = this.session.marks
      .get()
      .findLast(({ cells }) => cells.some((it) => it[0] === x && it[1] === y));
    return mark?.state ?? this.session.frame.get()?.stateAt(x, y) ?? 0;
  }
}
