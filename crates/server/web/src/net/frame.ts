// The server's `protocol/frame.rs` has the layout.

import { type Cell, offsetFrom } from "../board/shapes";
import type { FrameHeader } from "../protocol";

const SIDE = 32;
const BYTES_PER_PIXEL = { plain: 0, colours: 3, shades: 1, states: 1 } as const;

export interface Tile {
  /** In pixels from the frame's top left corner. */
  x: number;
  y: number;
  /** A bit for each pixel that is not empty. */
  rows: Uint32Array;
  /** Where those pixels' values start in the frame's bytes. */
  values: number;
}

/** The cells of one view at one moment. */
export class Frame {
  readonly header: FrameHeader;
  /** The first cell of its first tile. */
  readonly corner: Cell;
  readonly arrived = performance.now();
  private readonly bytes: Uint8Array;
  private readonly firstTile: number;
  private parsed: Tile[] | undefined;

  constructor(data: ArrayBuffer | Uint8Array) {
    this.bytes = new Uint8Array(data);
    this.firstTile = 4 + new DataView(this.bytes.buffer).getUint32(0, true);
    this.header = JSON.parse(new TextDecoder().decode(this.bytes.subarray(4, this.firstTile))) as FrameHeader;
    this.corner = [BigInt(this.header.left), BigInt(this.header.top)];
  }

  /** They are read only when asked for, since a newer frame may come before this one is shown. */
  get tiles(): Tile[] {
    return (this.parsed ??= this.parse());
  }

  /** 0 too where the frame does not show single cells. */
  stateAt(cell: Cell): number {
    const [column, row] = offsetFrom(this.corner, cell);
    const tile = this.tiles.find((it) => it.x === column - (column % SIDE) && it.y === row - (row % SIDE));
    const fromHere = (tile?.rows[row % SIDE] ?? 0) >>> (column % SIDE);
    if (!tile || this.header.shrink > 0 || (fromHere & 1) === 0) return 0;
    const upToRow = tile.rows
      .subarray(0, (row % SIDE) + 1)
      .reduce((count, bits) => count + countBits(bits), 0);
    return this.header.pixels === "states" ? this.bytes[tile.values + upToRow - countBits(fromHere)]! : 1;
  }

  /** The width and height that its tiles take. */
  extent(): [number, number] {
    const past = (edge: (tile: Tile) => number): number =>
      this.tiles.reduce((most, tile) => Math.max(most, edge(tile)), 0) + SIDE;
    return [past((tile) => tile.x), past((tile) => tile.y)];
  }

  /**
   * Sets its pixels in an image of this width. A pixel is 0xAABBGGRR, `inks` has the colour of each state, and `ink` is
   * for the pixels that have neither a state nor a colour.
   */
  paint(image: Uint32Array, width: number, ink: number, inks: number[]): void {
    const { bytes } = this;
    const { pixels } = this.header;
    const step = BYTES_PER_PIXEL[pixels];
    for (const tile of this.tiles) {
      let at = tile.values;
      for (let y = 0; y < SIDE; y++) {
        const start = (tile.y + y) * width + tile.x;
        for (let bits = tile.rows[y]!; bits !== 0; bits &= bits - 1, at += step) {
          // A pixel with few cells still has to be seen.
          const alpha = pixels === "shades" ? Math.min(255, 110 + 2 * bytes[at]!) : 255;
          let colour = pixels === "states" ? (inks[bytes[at]!] ?? ink) : ink;
          if (step === 3) colour = bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16);
          image[start + 31 - Math.clz32(bits & -bits)] = colour | (alpha << 24);
        }
      }
    }
  }

  private parse(): Tile[] {
    const view = new DataView(this.bytes.buffer);
    const tiles: Tile[] = [];
    for (let at = this.firstTile; at < view.byteLength;) {
      const [x, y, present] = [view.getUint8(at), view.getUint8(at + 1), view.getUint32(at + 2, true)];
      const rows = new Uint32Array(SIDE);
      let pixels = 0;
      at += 6;
      for (let row = 0; row < SIDE; row++) {
        if ((present >>> row) & 1) {
          pixels += countBits((rows[row] = view.getUint32(at, true)));
          at += 4;
        }
      }
      tiles.push({ x: x * SIDE, y: y * SIDE, rows, values: at });
      at += pixels * BYTES_PER_PIXEL[this.header.pixels];
    }
    return tiles;
  }
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
