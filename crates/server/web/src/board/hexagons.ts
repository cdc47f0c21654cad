// Cells as hexagons that stand on a point. They are `side` pixels wide, and their rows are `rowSide` apart.

import type { Spot } from "./camera";

/** Adds the hexagon with this middle to a path. */
export function tracedHexagon(path: Path2D, [x, y]: Spot, side: number, rowSide: number): void {
  const [half, third] = [side / 2, rowSide / 3];
  path.moveTo(x, y - 2 * third);
  path.lineTo(x + half, y - third);
  path.lineTo(x + half, y + third);
  path.lineTo(x, y + 2 * third);
  path.lineTo(x - half, y + third);
  path.lineTo(x - half, y - third);
  path.closePath();
}

/** The gaps between hexagons, as a picture that repeats. The middle of one is at its corner. */
export function hexagonMesh(side: number, rowSide: number, colour: string): HTMLCanvasElement {
  const mesh = Object.assign(document.createElement("canvas"), { width: side, height: 2 * rowSide });
  const [context, path] = [mesh.getContext("2d")!, new Path2D()];
  for (const row of [0, 1, 2]) {
    for (const column of [0, 1])
      tracedHexagon(path, [(column + (row % 2) / 2) * side, row * rowSide], side, rowSide);
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: Math.max(1, side / 11) });
  context.stroke(path);
  return mesh;
}
