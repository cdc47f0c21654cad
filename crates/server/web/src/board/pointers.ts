// The mouse, fingers and the wheel on the canvas.

import type { Workbench } from "../workbench";
import type { Spot } from "./camera";
import type { Cell, Offset } from "./shapes";

const CURSOR_GAP_MS = 80;

/** Listens until `signal` is aborted. */
export function followPointers(canvas: HTMLCanvasElement, bench: Workbench, signal: AbortSignal): void {
  const { session, viewer, editor, selector, teacher } = bench;
  const pressed = new Map<number, Spot>();
  let gesture: "draw" | "stamp" | "guess" | "select" | "pan" | null = null;
  const point = throttled(([from, at]: [Cell, Offset | null]) => session.point(from, at));
  const cellAt = (spot: Spot): Cell => viewer.camera.get().cellAt(spot);
  const on = <K extends keyof HTMLElementEventMap>(
    name: K,
    handle: (event: HTMLElementEventMap[K]) => void,
  ): void => canvas.addEventListener(name, handle, { signal, passive: false });
  const spotOf = (event: MouseEvent): Spot => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const aimAt = (spot: Spot | null): void => {
    editor.aim.set(spot && cellAt(spot));
    point([viewer.camera.get().anchor, spot && viewer.camera.get().placeAt(spot)]);
  };

  on("pointerdown", (event) => {
    const [spot, tool] = [spotOf(event), editor.tool.get()];
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, spot);
    aimAt(spot);
    if (pressed.size > 1) {
      // The first finger of a pinch was not meant to draw.
      editor.stroke.set(null);
      editor.aim.set(null);
      selector.cancel();
      gesture = "pan";
    } else if (event.button !== 0 || tool === "hand") gesture = "pan";
    else if (tool === "pencil" || tool === "eraser") gesture = editor.begin(cellAt(spot)) ? "draw" : "pan";
    else gesture = tool;
    if (gesture === "select") selector.begin(cellAt(spot));
  });

  on("pointermove", (event) => {
    const [to, from] = [spotOf(event), pressed.get(event.pointerId)];
    if (pressed.size < 2) aimAt(to);
    if (!from) return;
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    pressed.set(event.pointerId, to);
    if (gesture === "draw") editor.extend(cellAt(from), cellAt(to));
    if (gesture === "select") selector.drag(cellAt(to));
    if (gesture !== "pan") return;
    const apart = (spot: Spot): number =>
      other ? Math.hypot(spot[0] - other[0], spot[1] - other[1]) || 1 : 1;
    const [dx, dy] = [(to[0] - from[0]) / pressed.size, (to[1] - from[1]) / pressed.size];
    const middle: Spot = other ? [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2] : to;
    viewer.move((camera) => camera.panned([dx, dy]).zoomed(apart(to) / apart(from), middle));
  });

  const release = (event: PointerEvent): void => {
    if (!pressed.delete(event.pointerId) || pressed.size > 0) return;
    if (event.type === "pointercancel") editor.stroke.set(null);
    else if (gesture === "stamp") editor.placeStamp();
    else if (gesture === "guess") teacher.guess(cellAt(spotOf(event)));
    else if (gesture === "select") selector.finish();
    else if (gesture === "draw" && !event.shiftKey) editor.finish();
    selector.cancel();
    gesture = null;
  };
  on("pointerup", release);
  on("pointercancel", release);
  on("pointerleave", () => aimAt(null));
  on("contextmenu", (event) => event.preventDefault());
  on("wheel", (event) => {
    // Inside another page, the wheel is for scrolling that.
    if (session.isEmbedded && !event.ctrlKey) return;
    event.preventDefault();
    // A pinch on a trackpad comes as small steps with Ctrl, and some mice count in lines.
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
    const speed = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.002;
    const pivot = spotOf(event);
    viewer.glide((camera) => camera.zoomed(Math.exp(-pixels * speed), pivot));
  });
  addEventListener("keyup", (event) => event.key === "Alt" && !selector.isDragging && selector.finish(), {
    signal,
  });
  addEventListener("keyup", (event) => event.key === "Shift" && gesture === null && editor.finish(), {
    signal,
  });
}

/** Passes on the latest value, at most once in each gap. */
function throttled<T>(send: (value: T) => void): (value: T) => void {
  let waiting: { value: T } | null = null;
  return (value) => {
    if (waiting) return void (waiting.value = value);
    const latest = (waiting = { value });
    setTimeout(() => {
      waiting = null;
      send(latest.value);
    }, CURSOR_GAP_MS);
  };
}
