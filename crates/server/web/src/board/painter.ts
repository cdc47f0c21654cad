// Draws the board. A frame becomes a small image that is scaled up, and the gaps between cells are one repeating
// pattern over that. So a picture costs the same however many cells are in it.

import type { Frame } from "../net/frame";
import type { CellState, Cursor } from "../protocol";
import { type Theme, theme } from "../theme";
import type { Workbench } from "../workbench";
import { clamp, type Spot, WHOLE_PIXELS } from "./camera";
import { hexagonMesh, tracedHexagon } from "./hexagons";
import { paintBox, paintLesson } from "./overlays";
import { type Area, areaOf, type Cell, type Offset } from "./shapes";

/** `ink` is for cells without a colour, as 0xBBGGRR. */
interface Palette {
  dead: string;
  gap: string;
  edge: string;
  aim: string;
  ink: number;
}

const PALETTES: Record<Theme, Palette> = {
  light: { dead: "#edf0f6", gap: "#ffffff", edge: "#c9cfdd", aim: "#1c2233", ink: 0xd8564a },
  dark: { dead: "#1b2030", gap: "#12151f", edge: "#39415a", aim: "#e9ecf5", ink: 0xffb49e },
};
const DOES_NOT_FIT = "#dc2626";

/** `#rrggbb` as 0xBBGGRR. */
function inkOf(colour: string): number {
  return parseInt(colour.slice(5, 7) + colour.slice(3, 5) + colour.slice(1, 3), 16);
}

export class Painter {
  private readonly context: CanvasRenderingContext2D;
  private readonly image = document.createElement("canvas");
  private pixels = new ImageData(1, 1);
  private imageOf: [Frame, Theme, CellState[]] | null = null;
  private gaps: { key: string; pattern: CanvasPattern } | null = null;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly bench: Workbench,
  ) {
    this.context = canvas.getContext("2d")!;
  }

  /** Draws once in each animation frame in which something has changed. Gives the function that stops that. */
  start(): () => void {
    const { session, viewer, editor, selector, teacher } = this.bench;
    const sources = [
      ...[theme, viewer.camera, session.info, session.frame, session.marks, session.cursors],
      ...[editor.aim, editor.stroke, editor.stamp, editor.tool, editor.chosenState],
      ...[selector.area, selector.destination, teacher.lesson, teacher.quiz],
    ];
    let request = 0;
    const schedule = (): void => {
      request ||= requestAnimationFrame(() => {
        request = 0;
        this.paint();
      });
    };
    const subscriptions = sources.map((source) => source.subscribe(schedule));
    schedule();
    return () => {
      subscriptions.forEach((unsubscribe) => unsubscribe());
      cancelAnimationFrame(request);
    };
  }

  private get states(): CellState[] {
    return this.bench.session.info.get()?.states ?? [];
  }

  /** A rule with more states brings the ground that its colours are chosen for. */
  private get palette(): Palette {
    const ground = this.states[0]?.colour;
    if (!ground) return PALETTES[theme.get()];
    const isLight = ((inkOf(ground) >> 8) & 255) > 128;
    const gap =
      this.side < WHOLE_PIXELS ? ground : `color-mix(in srgb, ${ground}, black ${isLight ? 8 : 35}%)`;
    return { ...PALETTES[isLight ? "light" : "dark"], dead: ground, gap };
  }

  /** The screen's pixels to a cell. */
  private get side(): number {
    const { scale, density } = this.bench.viewer.camera.get();
    return scale * density < WHOLE_PIXELS ? scale * density : Math.round(scale * density);
  }

  /** The screen's pixels from one row to the next. */
  private get rowSide(): number {
    const { rowScale, density } = this.bench.viewer.camera.get();
    return this.side < WHOLE_PIXELS ? rowScale * density : Math.round(rowScale * density);
  }

  /** In the screen's pixels. All is measured from one cell, so that all is rounded alike. */
  private pixelOf([x, y]: Offset): Spot {
    const camera = this.bench.viewer.camera.get();
    const first = camera.placeAt([0, 0]).map(Math.floor) as Offset;
    const [left, top] = camera.spotOf(first).map((at) => Math.round(at * camera.density));
    return [
      left! + (x - first[0] - (y - first[1]) * camera.shear) * this.side,
      top! + (y - first[1]) * this.rowSide,
    ];
  }

  private placeOf(cell: Cell): Offset {
    return this.bench.viewer.camera.get().placeOf(cell);
  }

  private middleOf([x, y]: Offset): Spot {
    return this.pixelOf([x + 0.5, y + 0.5]);
  }

  /** A box, with a margin of this many pixels. It is cut off a little way out, where a canvas loses precision. */
  private outline(area: Area, margin: number): Path2D {
    const [camera, path] = [this.bench.viewer.camera.get(), new Path2D()];
    const beyond = 99 + 2 * camera.scale;
    const [first, last] = [
      camera.placeAt([-beyond, -beyond]),
      camera.placeAt([camera.size[0] + beyond, camera.size[1] + beyond]),
    ];
    const near = ([x, y]: Offset): Spot =>
      this.pixelOf([clamp(x, first[0], last[0]), clamp(y, first[1], last[1])]);
    const [[left, top], [right, bottom]] = [
      near(this.placeOf([area.left, area.top])),
      near(this.placeOf([area.right + 1n, area.bottom + 1n])),
    ];
    const slant = (camera.shear * this.side) / this.rowSide;
    const shape = new Path2D();
    shape.roundRect(
      -margin,
      -margin,
      right - left + slant * (bottom - top) + 2 * margin,
      bottom - top + 2 * margin,
      2 * margin,
    );
    path.addPath(shape, new DOMMatrix([1, 0, -slant, 1, left, top]));
    return path;
  }

  private paint(): void {
    const { canvas, context } = this;
    const { session, viewer, editor, selector, teacher } = this.bench;
    const [{ size, density }, board] = [viewer.camera.get(), session.info.get()?.board];
    const [width, height] = [Math.round(size[0] * density), Math.round(size[1] * density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.reset();
    if (!board) return;

    const hasHexagons = viewer.camera.get().isHexagonal && this.side >= WHOLE_PIXELS;
    const shown = this.outline(areaOf(board), 0);
    this.paintEdge(
      this.outline(areaOf(board), 5 * density + (hasHexagons ? this.side / 4 : 0)),
      board.edges !== "dead",
      density,
    );
    context.fillStyle = this.side < WHOLE_PIXELS ? this.palette.gap : this.palette.dead;
    context.fill(shown);

    const [frame, me, preview] = [
      session.frame.get(),
      session.identity.guest.get()?.player,
      editor.preview(),
    ];
    const colour = (state: number): string =>
      this.states[state]?.colour ?? (state === 0 ? this.palette.dead : (me?.colour ?? this.palette.aim));
    if (frame) this.paintFrame(frame);
    for (const mark of [...session.marks.get(), editor.stroke.get()]) {
      if (mark) this.paintCells(mark.cells, colour(mark.state), 0.8);
    }
    if (preview) this.paintCells(preview.cells, preview.fits ? colour(editor.pen) : DOES_NOT_FIT, 0.45);
    if (this.side >= WHOLE_PIXELS) {
      context.fillStyle = this.gapPattern();
      context.fill(hasHexagons ? this.outline(areaOf(board), this.side / 4) : shown);
    }
    const moved = selector.destination.get();
    const hollow = preview?.cells.length === 0 ? preview.area : null;
    if (moved && frame) this.paintMoved(frame, selector.area.get()!, moved);
    for (const area of [selector.area.get(), moved, hollow])
      if (area) paintBox(context, this.outline(area, 0), density);
    paintLesson(context, teacher, (cell) => this.middleOf(this.placeOf(cell)), this.side, this.palette.aim);
    if (!preview && editor.tool.get() !== "hand") this.paintAim(density);
    for (const cursor of session.cursors.get())
      if (cursor.player.id !== me?.id) this.paintCursor(cursor, density);
  }

  /** The cells of `from`, faintly, where they would land. */
  private paintMoved(frame: Frame, from: Area, to: Area): void {
    const { context } = this;
    context.save();
    context.clip(this.outline(to, 0));
    context.globalAlpha = 0.55;
    this.paintFrame(frame, [frame.corner[0] + to.left - from.left, frame.corner[1] + to.top - from.top]);
    context.restore();
  }

  /** An edge that cells pass through is dashed. */
  private paintEdge(edge: Path2D, isJoined: boolean, density: number): void {
    const { context } = this;
    Object.assign(context, {
      fillStyle: this.palette.gap,
      strokeStyle: this.palette.edge,
      lineWidth: 1.5 * density,
    });
    context.setLineDash(isJoined ? [5 * density, 5 * density] : []);
    context.fill(edge);
    context.stroke(edge);
    context.setLineDash([]);
  }

  private paintFrame(frame: Frame, corner = frame.corner): void {
    if (this.imageOf?.[0] !== frame || this.imageOf[1] !== theme.get() || this.imageOf[2] !== this.states) {
      const [width, height] = frame.extent();
      if (this.pixels.width !== width || this.pixels.height !== height) {
        this.pixels = new ImageData(width, height);
        Object.assign(this.image, { width, height });
      }
      frame.paint(
        new Uint32Array(this.pixels.data.buffer).fill(0),
        width,
        this.palette.ink,
        this.states.map(({ colour }) => inkOf(colour)),
      );
      this.image.getContext("2d")!.putImageData(this.pixels, 0, 0);
      this.imageOf = [frame, theme.get(), this.states];
    }
    const [{ context, image }, cells, { shear }] = [
      this,
      2 ** frame.header.shrink,
      this.bench.viewer.camera.get(),
    ];
    const [side, rowSide] = [this.side * cells, this.rowSide * cells];
    context.imageSmoothingEnabled = side < 2;
    if (shear > 0 && this.side >= WHOLE_PIXELS && cells === 1)
      return this.paintHexagons(this.placeOf(corner));
    context.setTransform(side, 0, -shear * side, rowSide, ...this.pixelOf(this.placeOf(corner)));
    context.drawImage(image, 0, 0);
    context.resetTransform();
  }

  /** Hexagons reach into the rows above and below, so an image of squares will not do. */
  private paintHexagons(corner: Offset): void {
    const { context, image, side, rowSide } = this;
    const pixels = new Uint32Array(this.pixels.data.buffer);
    let path = new Path2D();
    let ink = 0;
    for (let y = 0; y < image.height; y++) {
      const [left, middle] = this.middleOf([corner[0], corner[1] + y]);
      if (middle < -side || middle > this.canvas.height + side) continue;
      for (
        let x = Math.max(0, Math.floor(-left / side));
        x < image.width && left + (x - 1) * side < this.canvas.width;
        x++
      ) {
        const pixel = pixels[y * image.width + x]!;
        if (pixel === 0) continue;
        if (pixel !== ink) {
          context.fill(path);
          [path, ink] = [new Path2D(), pixel];
          context.fillStyle = `rgb(${ink & 255} ${(ink >> 8) & 255} ${(ink >> 16) & 255})`;
        }
        tracedHexagon(path, [left + x * side, middle], side, rowSide);
      }
    }
    context.fill(path);
  }

  /** A cell's shape. */
  private traced(path: Path2D, cell: Cell, rounding: number): Path2D {
    const side = Math.max(this.side, 1);
    if (this.bench.viewer.camera.get().isHexagonal)
      tracedHexagon(path, this.middleOf(this.placeOf(cell)), side, Math.max(this.rowSide, 1));
    else path.roundRect(...this.pixelOf(this.placeOf(cell)), side, side, rounding);
    return path;
  }

  private paintCells(cells: Cell[], colour: string, opacity: number): void {
    const { context } = this;
    Object.assign(context, { fillStyle: colour, globalAlpha: opacity });
    context.fill(cells.reduce((path, cell) => this.traced(path, cell, 0), new Path2D()));
    context.globalAlpha = 1;
  }

  /** One cell's square, with a rounded hole where the cell shows through. */
  private gapPattern(): CanvasPattern {
    const { side } = this;
    const camera = this.bench.viewer.camera.get();
    const first = camera.placeAt([0, 0]).map(Math.floor) as Offset;
    const key = `${side} ${this.palette.gap} ${camera.isHexagonal}`;
    if (this.gaps?.key !== key && camera.isHexagonal) {
      this.gaps = {
        key,
        pattern: this.context.createPattern(hexagonMesh(side, this.rowSide, this.palette.gap), "repeat")!,
      };
    } else if (this.gaps?.key !== key) {
      const square = Object.assign(document.createElement("canvas"), { width: side, height: side });
      const [context, gap] = [square.getContext("2d")!, Math.max(1, Math.round(side / 11))];
      context.rect(0, 0, side, side);
      context.roundRect(
        Math.floor(gap / 2),
        Math.floor(gap / 2),
        side - gap,
        side - gap,
        side < 9 ? 0 : side / 5,
      );
      context.fillStyle = this.palette.gap;
      context.fill("evenodd");
      this.gaps = { key, pattern: this.context.createPattern(square, "repeat")! };
    }
    this.gaps.pattern.setTransform(
      new DOMMatrix().translate(...(camera.isHexagonal ? this.middleOf(first) : this.pixelOf(first))),
    );
    return this.gaps.pattern;
  }

  private paintAim(density: number): void {
    const [{ context, side }, aim] = [this, this.bench.editor.aim.get()];
    if (!aim) return;
    Object.assign(context, { strokeStyle: this.palette.aim, lineWidth: 1.5 * density });
    context.stroke(this.traced(new Path2D(), aim, side / 4));
  }

  private paintCursor({ player, at, from }: Cursor, density: number): void {
    const [{ context }, [x, y]] = [this, this.placeOf([BigInt(from[0]), BigInt(from[1])])];
    context.setTransform(density, 0, 0, density, ...this.pixelOf([x + at[0], y + at[1]]));
    Object.assign(context, {
      fillStyle: player.colour,
      strokeStyle: this.palette.gap,
      lineWidth: 3,
      lineJoin: "round",
    });
    const arrow = new Path2D("M0 0 L5 16 L8.5 9.5 L15 6.5 Z");
    context.stroke(arrow);
    context.fill(arrow);
    Object.assign(context, {
      font: "600 12px system-ui, sans-serif",
      strokeStyle: player.colour,
      lineWidth: 1.5,
    });
    context.beginPath();
    context.roundRect(12, 14, Math.min(context.measureText(player.name).width, 160) + 16, 22, 11);
    context.fillStyle = this.palette.gap;
    context.fill();
    context.stroke();
    context.fillStyle = this.palette.aim;
    context.fillText(player.name, 20, 29, 160);
  }
}
