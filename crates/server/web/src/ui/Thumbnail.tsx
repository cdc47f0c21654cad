import type { ReactElement } from "react";

import { extentOf, type Offset } from "../board/shapes";

/** `window` has all the cells that there has to be room for. */
export function Thumbnail({ cells, window = cells }: { cells: Offset[]; window?: Offset[] }): ReactElement {
  const [left, top, width, height] = extentOf(window);
  const margin = Math.max(0, (5 - height) / 2);
  return (
    <svg
      className="thumbnail"
      viewBox={`${left - margin} ${top - margin} ${width + 2 * margin} ${height + 2 * margin}`}
      aria-hidden
    >
      <path d={outline(cells)} />
    </svg>
  );
}

export function outline(cells: Offset[]): string {
  return cells.map(([x, y]) => `M${x + 0.2} ${y + 0.2}h.6v.6h-.6z`).join("");
}
