import { limits, type View } from "../protocol";
import type { Area, Cell } from "./shapes";

/** Within this of (0, 0), a number still holds a cell's fractions. */
const REACH = 2 ** 44;
const MIN_ZOOM = 2 ** -30;
const MAX_ZOOM = 96;
/** From this many of the screen's own pixels on, a cell has a whole number of them, and so has sharp edges. */
export const WHOLE_PIXELS = 5;
const TILE = 32;

/** A place on the canvas, in CSS pixels from its top left corner. */
export type Spot = [number, number];

/** Which part of the grid the canvas shows. It is a value: each change gives a new one. */
export class Camera {
  constructor(
    /** The place on the grid that is in the middle. */
    readonly centre: Cell = [0, 0],
    /** The CSS pixels to a cell that were asked for. Small steps add up here, while `scale` is rounded. */
    readonly zoom: number = 16,
    /** The canvas, in CSS pixels. */
    readonly size: Spot = [1, 1],
    /** The screen's pixels to a CSS pixel. */
    readonly density: number = 1,
    /** Each row of hexagons lies half a cell further left than the one above. */
    readonly isHexagonal = false,
  ) {}

  private with(
    changes: Partial<Pick<Camera, "centre" | "zoom" | "size" | "density" | "isHexagonal">>,
  ): Camera {
    const { centre, zoom, size, density, isHexagonal } = { ...this, ...changes };
    return new Camera(centre, zoom, size, density, isHexagonal);
  }

  /** How far a row lies to the left of the one above, in cells. */
  get shear(): number {
    return this.isHexagonal ? 0.5 : 0;
  }

  /** The CSS pixels from one row to the next. Where a cell is whole pixels wide, so is this. */
  get rowScale(): number {
    const pixels = this.scale * this.density * (this.isHexagonal ? Math.sqrt(3) / 2 : 1);
    return (this.scale * this.density < WHOLE_PIXELS ? pixels : Math.round(pixels)) / this.density;
  }

  /** The CSS pixels to a cell. */
  get scale(): number {
    const pixels = this.zoom * this.density;
    return pixels < WHOLE_PIXELS ? this.zoom : Math.floor(pixels) / this.density;
  }

  placeAt([x, y]: Spot): Cell {
    const { centre, size } = this;
    const down = (y - size[1] / 2) / this.rowScale;
    return [centre[0] + (x - size[0] / 2) / this.scale + down * this.shear, centre[1] + down];
  }

  cellAt(spot: Spot): Cell {
    const [x, y] = this.placeAt(spot);
    const [column, row] = [Math.floor(x), Math.floor(y)];
    if (!this.isHexagonal) return [column, row];
    // A hexagon is what lies nearest to its middle.
    const distance = (cell: Cell): number => {
      const middle = this.spotOf([cell[0] + 0.5, cell[1] + 0.5]);
      return Math.hypot(middle[0] - spot[0], middle[1] - spot[1]);
    };
    const near = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx): Cell => [column + dx, row + dy]));
    return near.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
  }

  spotOf([x, y]: Cell): Spot {
    const { centre, size } = this;
    const down = y - centre[1];
    return [
      (x - centre[0] - down * this.shear) * this.scale + size[0] / 2,
      down * this.rowScale + size[1] / 2,
    ];
  }

  resized(size: Spot, density: number): Camera {
    return this.with({ size, density });
  }

  ofHexagons(isHexagonal: boolean): Camera {
    return isHexagonal === this.isHexagonal ? this : this.with({ isHexagonal });
  }

  /** With the grid dragged by this many pixels. */
  panned([dx, dy]: Spot): Camera {
    const [x, y] = this.placeAt([this.size[0] / 2 - dx, this.size[1] / 2 - dy]);
    return this.with({ centre: [clamp(x, -REACH, REACH), clamp(y, -REACH, REACH)] });
  }

  /** What is at `pivot` stays there. */
  zoomed(factor: number, pivot: Spot = [this.size[0] / 2, this.size[1] / 2]): Camera {
    const zoomed = this.with({ zoom: clamp(this.zoom * factor, MIN_ZOOM, MAX_ZOOM) });
    const [x, y] = zoomed.spotOf(this.placeAt(pivot));
    return zoomed.panned([pivot[0] - x, pivot[1] - y]);
  }

  /** Shows all of an area, clear of the lowest `covered` pixels. */
  fitted({ left, top, width, height }: Area, covered: number): Camera {
    const margin = Math.min(32, this.size[0] / 40);
    const zoom = Math.min(
      (this.size[0] - 2 * margin) / (width + height * this.shear),
      (this.size[1] - covered - 2 * margin) / height,
    );
    const centre: Cell = [left + width / 2, top + height / 2];
    return this.with({ centre, zoom: clamp(zoom, MIN_ZOOM, MAX_ZOOM / 2) }).panned([0, -covered / 2]);
  }

  /** Moved no further than it takes to show a cell, clear of the lowest `covered` pixels. */
  revealing(cell: Cell, covered: number): Camera {
    const [x, y] = this.spotOf(cell);
    const [right, bottom] = [this.size[0] - this.scale, this.size[1] - covered - this.scale];
    return this.panned([clamp(x, 0, right) - x, clamp(y, 0, bottom) - y]);
  }

  /** What to ask the server for: whole tiles, and one more all round so that a short pan needs no new frame. */
  view(): View {
    const [first, last] = [this.placeAt([0, 0]), this.placeAt(this.size)];
    for (
      let shrink = Math.max(0, Math.ceil(-Math.log2(this.scale * Math.min(this.density, 1.5))));
      ;
      shrink++
    ) {
      const tile = TILE * 2 ** shrink;
      const [left, top] = [Math.floor(first[0] / tile) - 1, Math.floor(first[1] / tile) - 1];
      const width = (Math.ceil(last[0] / tile) + 1 - left) * TILE;
      const height = (Math.ceil(last[1] / tile) + 1 - top) * TILE;
      if (Math.max(width, height) <= limits.viewSide && width * height <= limits.viewPixels) {
        return { serial: 0, left: left * tile, top: top * tile, width, height, shrink };
      }
    }
  }
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
