import type { Session } from "../net/session";
import type { Deed } from "../protocol";
import { Signal } from "../signal";
import {
  type Area,
  areaFrom,
  areaOf,
  areaOfBounds,
  between,
  type Cell,
  contains,
  nearestIn,
  sizeOf,
  spelt,
  UPRIGHT,
  type Way,
} from "./shapes";

/** The player's selection. The server does the work, on the cells as they are when its turn comes. */
export class Selector {
  readonly area = new Signal<Area | null>(null);
  /** Where the selection would go, while it is being dragged. */
  readonly destination = new Signal<Area | null>(null);
  /** Where a drag began, and whether it moves the selection or makes a new one. */
  private grip: { cell: Cell; isMoving: boolean } | null = null;

  constructor(private readonly session: Session) {}

  get isDragging(): boolean {
    return this.grip !== null;
  }

  begin(cell: Cell): void {
    const area = this.area.get();
    this.grip = { cell, isMoving: area !== null && contains(area, cell) };
    this.drag(cell);
  }

  drag(cell: Cell): void {
    const [{ grip }, area, board] = [this, this.area.get(), this.session.info.get()?.board];
    if (!grip || !board) return;
    if (!grip.isMoving || !area)
      return this.area.set(between(nearestIn(areaOf(board), grip.cell), nearestIn(areaOf(board), cell)));
    this.destination.set(
      this.kept([area.left + cell[0] - grip.cell[0], area.top + cell[1] - grip.cell[1]], sizeOf(area)),
    );
  }

  finish(): void {
    const [area, to] = [this.area.get(), this.destination.get()];
    this.cancel();
    if (area && to && (to.left !== area.left || to.top !== area.top)) this.carry(to, UPRIGHT);
  }

  cancel(): void {
    this.grip = null;
    this.destination.set(null);
  }

  selectAll(): void {
    this.session
      .state()
      .then(({ bounds }) => this.area.set(bounds && areaOfBounds(bounds)), this.session.complain);
  }

  /** It lands at `finish`, so that it picks up no cells on its way. */
  nudge([dx, dy]: Cell): void {
    const area = this.destination.get() ?? this.area.get();
    if (area) this.destination.set(this.kept([area.left + dx, area.top + dy], sizeOf(area)));
  }

  /** About its middle. Halves are rounded towards 0, so that four turns lead back to the start. */
  turn(way: Way): void {
    const area = this.area.get();
    if (!area) return;
    const [width, height] = sizeOf(area);
    const turned = (): Area =>
      this.kept([area.left + (width - height) / 2n, area.top + (height - width) / 2n], [height, width]);
    this.carry(way.turns % 2 === 0 ? area : turned(), way);
  }

  apply(deed: Deed, area = this.area.get()): Promise<boolean> {
    if (!area || !this.session.mayEdit()) return Promise.resolve(false);
    const [[left, top], [right, bottom]] = [spelt([area.left, area.top]), spelt([area.right, area.bottom])];
    return this.session.edit({ selection: { area: { left, top, right, bottom }, ...deed } });
  }

  private carry(to: Area, way: Way): void {
    const from = this.area.get();
    const carried = this.apply({ deed: "move", to: spelt([to.left, to.top]), ...way });
    this.area.set(to);
    void carried.then((isDone) => !isDone && this.area.get() === to && this.area.set(from));
  }

  /** A box from this corner, pushed back onto the board. */
  private kept(corner: Cell, size: Cell): Area {
    const board = areaOf(this.session.info.get()!.board);
    return areaFrom(
      nearestIn({ ...board, right: board.right - size[0] + 1n, bottom: board.bottom - size[1] + 1n }, corner),
      size,
    );
  }
}
