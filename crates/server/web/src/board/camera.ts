import { limits, type View } from "../protocol";
import {
  type Area,
  between,
  type Cell,
  nearestIn,
  type Offset,
  offsetFrom,
  shifted,
  sizeOf,
  spelt,
} from "./shapes";

const REACH = between(
  [-BigInt(limits.coordinate), -BigInt(limits.coordinate)],
  [BigInt(limits.coordinate), BigInt(limits.coordinate)],
);
const MIN_ZOOM = 2 ** (2 - limits.viewShrink);
const MAX_ZOOM = 96;
/** From this many of the screen's own pixels on, a cell has a whole number of them, and so has sharp edges. */
export const WHOLE_PIXELS = 5;
const TILE = 32;

/** A place on the canvas, in CSS pixels from its top left corner. */
export type Spot = [number, number];

/**
 * Which part of the grid the canvas shows. It is a value: each change gives a new one.
 *
 * Only `anchor` is absolute. A *place* is an offset from it, so what is on the screen is always in small numbers.
 */
export class Camera {
  constructor(
    /** The cell in the middle. */
    readonly anchor: Cell = [0n, 0n],
    /** The CSS pixels to a cell that were asked for. Small steps add up here, while `scale` is rounded. */
    readonly zoom: number = 16,
    /** The canvas, in CSS pixels. */
    readonly size: Spot = [1, 1],
    /** The screen's pixels to a CSS pixel. */
    readonly density: number = 1,
    /** Each row of hexagons lies half a cell further left than the one above. */
    readonly isHexagonal = false,
    /** The place in the very middle. */
    readonly centre: Offset = [0, 0],
  ) {}

  with(
    changes: Partial<Pick<Camera, "anchor" | "zoom" | "size" | "density" | "isHexagonal" | "centre">>,
  ): Camera {
    const { anchor, zoom, size, density, isHexagonal, centre } = { ...this, ...changes };
    const whole: Offset = [Math.floor(centre[0]), Math.floor(centre[1])];
    const rest: Offset = [centre[0] - whole[0], centre[1] - whole[1]];
    return new Camera(
      nearestIn(REACH, shifted(anchor, whole)),
      clamp(zoom, MIN_ZOOM, MAX_ZOOM),
      size,
      density,
      isHexagonal,
      rest,
    );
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

  placeOf(cell: Cell): Offset {
    return offsetFrom(this.anchor, cell);
  }

  placeAt([x, y]: Spot): Offset {
    const { centre, size } = this;
    const down = (y - size[1] / 2) / this.rowScale;
    return [centre[0] + (x - size[0] / 2) / this.scale + down * this.shear, centre[1] + down];
  }

  cellAt(spot: Spot): Cell {
    const [column, row] = this.placeAt(spot).map(Math.floor) as Offset;
    // A hexagon is what lies nearest to its middle.
    const distance = (place: Offset): number => {
      const middle = this.spotOf([place[0] + 0.5, place[1] + 0.5]);
      return Math.hypot(middle[0] - spot[0], middle[1] - spot[1]);
    };
    const around = this.isHexagonal ? [-1, 0, 1] : [0];
    const near = around.flatMap((dy) => around.map((dx): Offset => [column + dx, row + dy]));
    return nearestIn(
      REACH,
      shifted(
        this.anchor,
        near.reduce((best, place) => (distance(place) < distance(best) ? place : best)),
      ),
    );
  }

  spotOf([x, y]: Offset): Spot {
    const { centre, size } = this;
    const down = y - centre[1];
    return [
      (x - centre[0] - down * this.shear) * this.scale + size[0] / 2,
      down * this.rowScale + size[1] / 2,
    ];
  }

  /** With the grid dragged by this many pixels. */
  panned([dx, dy]: Spot): Camera {
    return this.with({ centre: this.placeAt([this.size[0] / 2 - dx, this.size[1] / 2 - dy]) });
  }

  /** What is at `pivot` stays there. */
  zoomed(factor: number, pivot: Spot = [this.size[0] / 2, this.size[1] / 2]): Camera {
    const zoomed = this.with({ zoom: this.zoom * factor });
    const [x, y] = zoomed.spotOf(this.placeAt(pivot));
    return zoomed.panned([pivot[0] - x, pivot[1] - y]);
  }

  /** Shows all of an area and at least `least` cells, clear of the lowest `covered` pixels. */
  fitted(area: Area, covered: number, least: Offset = [0, 0]): Camera {
    const [width, height] = sizeOf(area).map(Number) as Offset;
    const [across, down] = [Math.max(width, least[0]), Math.max(height, least[1])];
    const margin = Math.min(32, this.size[0] / 40);
    const zoom = Math.min(
      (this.size[0] - 2 * margin) / (across + down * this.shear),
      (this.size[1] - covered - 2 * margin) / down,
      MAX_ZOOM / 2,
    );
    return this.with({ anchor: [area.left, area.top], centre: [width / 2, height / 2], zoom }).panned([
      0,
      -covered / 2,
    ]);
  }

  /** A share of the way to another camera. */
  towards(goal: Camera, share: number): Camera {
    const [[x, y], left] = [goal.placeOf(this.anchor), 1 - share];
    const centre: Offset = [
      goal.centre[0] * share + (x + this.centre[0]) * left,
      goal.centre[1] * share + (y + this.centre[1]) * left,
    ];
    return this.with({ anchor: goal.anchor, centre, zoom: 1 / (share / goal.zoom + left / this.zoom) });
  }

  /** Moved no further than it takes to show a cell, clear of the lowest `covered` pixels. */
  revealing(cell: Cell, covered: number): Camera {
    const [x, y] = this.spotOf(this.placeOf(cell));
    const [right, bottom] = [this.size[0] - this.scale, this.size[1] - covered - this.scale];
    return this.panned([clamp(x, 0, right) - x, clamp(y, 0, bottom) - y]);
  }

  /** What to ask the server for: whole tiles, and one more all round so that a short pan needs no new frame. */
  view(): View {
    const [first, last] = [this.cellAt([0, 0]), this.cellAt(this.size)];
    for (
      let shrink = Math.max(0, Math.ceil(-Math.log2(this.scale * Math.min(this.density, 1.5))));
      ;
      shrink++
    ) {
      const bits = BigInt(shrink + Math.log2(TILE));
      const corner = nearestIn(REACH, first.map((at) => ((at >> bits) - 1n) << bits) as Cell);
      const [width, height] = [0, 1].map(
        (axis) => Number((last[axis]! >> bits) + 2n - (corner[axis]! >> bits)) * TILE,
      ) as Offset;
      if (Math.max(width, height) <= limits.viewSide && width * height <= limits.viewPixels) {
        const [left, top] = spelt(corner);
        return { serial: 0, left, top, width, height, shrink };
      }
    }
  }
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
