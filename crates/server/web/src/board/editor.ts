import type { Mark, Session } from "../net/session";
import { limits } from "../protocol";
import { Signal } from "../signal";
import {
  type Area,
  areaFrom,
  type Cell,
  composed,
  isOn,
  line,
  type Offset,
  oriented,
  shifted,
  UPRIGHT,
  type Way,
  wrapped,
} from "./shapes";
import type { Viewer } from "./viewer";

export type Tool = "pencil" | "eraser" | "hand" | "stamp" | "select" | "guess";

/** Cells that are in the hand, from the catalogue or the clipboard. */
export interface Stamp {
  name: string;
  /** From (0, 0). There are none if they are too many to show. */
  cells: Offset[];
  size: Offset;
  /** How it has been turned since it was picked up. */
  way: Way;
  /** What the server pastes, and its rule, unless it is from the catalogue. */
  source?: { file: File; rule: string };
}

/** What the player is drawing, whether by mouse, finger or keyboard. */
export class Editor {
  readonly tool = new Signal<Tool>("pencil");
  readonly stamp = new Signal<Stamp | null>(null);
  /** The state that the pencil and the stamps give, unless the rule has fewer. */
  readonly chosenState = new Signal(1);
  /** The cell under the mouse or the keyboard's cursor. */
  readonly aim = new Signal<Cell | null>(null);
  /** The stroke that has not been sent. It goes as one edit, so that no generation sees half of it. */
  readonly stroke = new Signal<Mark | null>(null);
  private readonly inStroke = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly viewer: Viewer,
  ) {}

  /** The highest state that the rule has. */
  get lastState(): number {
    return Math.max(1, (this.session.info.get()?.states.length ?? 0) - 1);
  }

  /** The state that is drawn. */
  get pen(): number {
    return Math.min(this.chosenState.get(), this.lastState);
  }

  /** Moves the keyboard's cursor, which starts in the middle. */
  step(by: Offset): Cell {
    const [board, from] = [this.session.info.get()?.board, this.aim.get()];
    const next = from ? shifted(from, by) : this.viewer.middle;
    const cell = from && board && isOn(board, from) && !isOn(board, next) ? from : next;
    this.aim.set(cell);
    this.viewer.reveal(cell);
    return cell;
  }

  pickUp(stamp: Omit<Stamp, "way">): void {
    this.stamp.set({ ...stamp, way: UPRIGHT });
    this.tool.set("stamp");
    this.aim.set(this.aim.get() ?? this.viewer.middle);
  }

  turnStamp(way: Way): void {
    const stamp = this.stamp.get();
    if (stamp)
      this.stamp.set({ ...stamp, ...oriented(stamp.cells, stamp.size, way), way: composed(stamp.way, way) });
  }

  /** Where the stamp would land now, and whether all of it is on the board. */
  preview(): { cells: Cell[]; area: Area; fits: boolean } | null {
    const [stamp, aim, info] = [this.stamp.get(), this.aim.get(), this.session.info.get()];
    if (!stamp || !aim || !info || this.tool.get() !== "stamp") return null;
    const corner = shifted(aim, [-Math.floor(stamp.size[0] / 2), -Math.floor(stamp.size[1] / 2)]);
    const area = areaFrom(corner, shifted([0n, 0n], stamp.size));
    const cells = stamp.cells.map((cell) =>
      stamp.source ? shifted(corner, cell) : wrapped(info, shifted(corner, cell)),
    );
    const outermost: Cell[] = stamp.source ? [corner, [area.right, area.bottom]] : cells;
    return { cells, area, fits: outermost.every((cell) => isOn(info.board, cell)) };
  }

  placeStamp(): void {
    const [preview, stamp] = [this.preview(), this.stamp.get()];
    if (!preview || !stamp || !this.session.mayEdit()) return;
    if (!preview.fits) return this.session.say("The stamp does not fit on the board there.");
    if (!stamp.source) return this.session.draw(preview.cells, this.pen);
    this.session.paste(stamp.source.file, [preview.area.left, preview.area.top], stamp.way, preview.cells);
  }

  /** Starts a stroke or adds to it. A pencil that starts on a cell in its own state erases. Says whether it could. */
  begin(cell: Cell): boolean {
    if (!this.stroke.get()) {
      if (!this.session.mayEdit(this.viewer.camera.get().scale < 0.5 ? "Zoom in to draw." : null))
        return false;
      this.inStroke.clear();
      const draws = this.tool.get() === "pencil" && this.session.seenState(cell) !== this.pen;
      this.stroke.set({ cells: [], state: draws ? this.pen : 0 });
    }
    this.extend(cell, cell);
    return true;
  }

  extend(from: Cell, to: Cell): void {
    const [stroke, board] = [this.stroke.get(), this.session.info.get()?.board];
    if (!stroke || !board || this.viewer.camera.get().scale < 0.5) return;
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
}
