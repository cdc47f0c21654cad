import type { Board, RoomInfo } from "../protocol";

/** An x and a y. */
export type Cell = [number, number];

export interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The cells from one to another, with no gap between them. */
export function line([x0, y0]: Cell, [x1, y1]: Cell): Cell[] {
  const steps = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0));
  const along = (from: number, to: number, step: number): number =>
    from + Math.round(((to - from) * step) / Math.max(steps, 1));
  return Array.from({ length: steps + 1 }, (_, step) => [along(x0, x1, step), along(y0, y1, step)]);
}

export function boundsOf(cells: Cell[]): Area {
  const [xs, ys] = [cells.map(([x]) => x), cells.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left + 1, height: Math.max(...ys) - top + 1 };
}

/** A quarter turn clockwise. */
export function turned(cells: Cell[]): Cell[] {
  return cells.map(([x, y]) => [-y, x]);
}

export function mirrored(cells: Cell[]): Cell[] {
  return cells.map(([x, y]) => [-x, y]);
}

export function centredOn(cells: Cell[], [x, y]: Cell): Cell[] {
  const { left, top, width, height } = boundsOf(cells);
  const [dx, dy] = [x - left - Math.floor(width / 2), y - top - Math.floor(height / 2)];
  return cells.map((cell) => [cell[0] + dx, cell[1] + dy]);
}

/** Along an infinite axis, it reaches further than the camera does. */
export function areaOf(board: Board): Area {
  const [width, height] = [board.width ?? 2 ** 52, board.height ?? 2 ** 52];
  return { left: -Math.floor(width / 2), top: -Math.floor(height / 2), width, height };
}

export function isOn(board: Board, [x, y]: Cell): boolean {
  const { left, top, width, height } = areaOf(board);
  return x >= left && x < left + width && y >= top && y < top + height;
}

/** On a torus that has no shift, the cell of the board that is seen at this place. */
export function wrapped({ board, rule }: Pick<RoomInfo, "board" | "rule">, cell: Cell): Cell {
  const { left, top, width, height } = areaOf(board);
  const wrap = (at: number, first: number, size: number): number =>
    at - Math.floor((at - first) / size) * size;
  return /:T\d+,\d+$/.test(rule) ? [wrap(cell[0], left, width), wrap(cell[1], top, height)] : cell;
}
