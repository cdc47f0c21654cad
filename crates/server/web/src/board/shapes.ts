import type { Board, Bounds, RoomInfo } from "../protocol";

/** An x and a y on the grid, which are exact however far from (0, 0). */
export type Cell = [bigint, bigint];
/** How far right and down one place is from another, in cells. */
export type Offset = [number, number];

/** A box of cells, edges included. */
export interface Area {
  left: bigint;
  top: bigint;
  right: bigint;
  bottom: bigint;
}

/** Left and right change places if it is mirrored, and then come the clockwise quarter turns. */
export interface Way {
  mirrored: boolean;
  turns: number;
}

export const UPRIGHT: Way = { mirrored: false, turns: 0 };
export const TURN: Way = { mirrored: false, turns: 1 };
export const MIRROR: Way = { mirrored: true, turns: 0 };
export const FLIP: Way = { mirrored: true, turns: 2 };

/** Further than anything can be drawn or seen. */
const ENDLESS = 2n ** 62n;

export function shifted([x, y]: Cell, [dx, dy]: Offset): Cell {
  return [x + BigInt(dx), y + BigInt(dy)];
}

export function offsetFrom(origin: Cell, [x, y]: Cell): Offset {
  return [Number(x - origin[0]), Number(y - origin[1])];
}

/** The cells from one to another, with no gap between them. */
export function line(from: Cell, to: Cell): Cell[] {
  const [dx, dy] = offsetFrom(from, to);
  const steps = Math.max(Math.abs(dx), Math.abs(dy));
  const along = (distance: number, step: number): number =>
    Math.round((distance * step) / Math.max(steps, 1));
  return Array.from({ length: steps + 1 }, (_, step) => shifted(from, [along(dx, step), along(dy, step)]));
}

/** The left, top, width and height of the box around some cells. */
export function extentOf(cells: Offset[]): [number, number, number, number] {
  const least = (axis: 0 | 1, sign: number): number =>
    cells.reduce((best, cell) => Math.min(best, sign * cell[axis]), Infinity);
  const [left, top] = [least(0, 1), least(1, 1)];
  return cells.length === 0 ? [0, 0, 1, 1] : [left, top, 1 - least(0, -1) - left, 1 - least(1, -1) - top];
}

/** One way, and then another. */
export function composed(first: Way, then: Way): Way {
  return {
    mirrored: first.mirrored !== then.mirrored,
    turns: ((then.mirrored ? 4 - first.turns : first.turns) + then.turns) % 4,
  };
}

/** Cells from (0, 0) in a box of this size, laid another way. They are again from (0, 0). */
export function oriented(
  cells: Offset[],
  [width, height]: Offset,
  { mirrored, turns }: Way,
): { cells: Offset[]; size: Offset } {
  if (mirrored)
    return oriented(
      cells.map(([x, y]) => [width - 1 - x, y]),
      [width, height],
      { mirrored: false, turns },
    );
  if (turns === 0) return { cells, size: [width, height] };
  return oriented(
    cells.map(([x, y]) => [height - 1 - y, x]),
    [height, width],
    { mirrored, turns: turns - 1 },
  );
}

/** The smallest box that has both cells. */
export function between([x0, y0]: Cell, [x1, y1]: Cell): Area {
  const [[left, right], [top, bottom]] = [x0 < x1 ? [x0, x1] : [x1, x0], y0 < y1 ? [y0, y1] : [y1, y0]];
  return { left, top, right, bottom };
}

export function sizeOf({ left, top, right, bottom }: Area): Cell {
  return [right - left + 1n, bottom - top + 1n];
}

export function areaFrom([left, top]: Cell, [width, height]: Cell): Area {
  return { left, top, right: left + width - 1n, bottom: top + height - 1n };
}

export function areaOfBounds({ left, top, right, bottom }: Bounds): Area {
  return between([BigInt(left), BigInt(top)], [BigInt(right), BigInt(bottom)]);
}

export function areaOf({ width, height }: Board): Area {
  const size: Cell = [BigInt(width ?? ENDLESS), BigInt(height ?? ENDLESS)];
  return areaFrom([-size[0] / 2n, -size[1] / 2n], size);
}

export function contains({ left, top, right, bottom }: Area, [x, y]: Cell): boolean {
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** The cell of an area that is nearest to this one. */
export function nearestIn({ left, top, right, bottom }: Area, [x, y]: Cell): Cell {
  return [x < left ? left : x > right ? right : x, y < top ? top : y > bottom ? bottom : y];
}

export function isOn(board: Board, cell: Cell): boolean {
  return contains(areaOf(board), cell);
}

/** On a torus that has no shift, the cell of the board that is seen at this place. */
export function wrapped({ board, rule }: Pick<RoomInfo, "board" | "rule">, cell: Cell): Cell {
  const area = areaOf(board);
  const [width, height] = sizeOf(area);
  const wrap = (at: bigint, first: bigint, size: bigint): bigint =>
    first + ((((at - first) % size) + size) % size);
  return /:T\d+,\d+$/.test(rule) ? [wrap(cell[0], area.left, width), wrap(cell[1], area.top, height)] : cell;
}

/** As the server takes it. */
export function spelt([x, y]: Cell): [string, string] {
  return [`${x}`, `${y}`];
}
