// The keyboard. The help dialog lists this table, so the two cannot differ.

import type { Editor } from "./editor";
import { type Cell, mirrored, turned } from "./shapes";

export type Panel = "stamps" | "people" | "share" | "new room" | "fork" | "settings" | "help";

export interface Shortcut {
  keys: string[];
  /** How the keys are shown, if not as they are. */
  label?: string;
  does: string;
  /** It works only while the board has the focus, since buttons and lists use the same keys. */
  onBoard?: true;
  run: (editor: Editor, open: (panel: Panel) => void, event: KeyboardEvent) => void;
}

const ARROWS: Record<string, Cell> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const PAN_PIXELS = 80;

function moveCursor(editor: Editor, event: KeyboardEvent): void {
  const [dx, dy] = ARROWS[event.key]!;
  if (event.shiftKey || editor.tool.get() === "hand") {
    return editor.move((camera) => camera.panned([-dx * PAN_PIXELS, -dy * PAN_PIXELS]));
  }
  const [x, y] = editor.step(dx, dy);
  editor.session.point([x + 0.5, y + 0.5]);
}

function mark(editor: Editor): void {
  const cell = editor.step(0, 0);
  if (editor.tool.get() === "stamp") editor.placeStamp();
  else if (editor.tool.get() !== "hand") editor.begin(cell);
}

export function pauseOrRun({ session }: Editor): void {
  session.act({ action: session.info.get()?.paused ? "run" : "pause" });
}

export function stepBack({ session }: Editor): void {
  const { earliest, generation: now } = session.frame.get()?.header ?? {};
  if (now === earliest) return session.say("This is as far back as the room goes.");
  if (session.isDrawnOn && !confirm("Stepping back takes away what was drawn in this generation.")) return;
  const generation = BigInt(now ?? 0) - 1n;
  session.act({ action: "rewind", generation: generation.toString() });
}

export function changeSpeed({ session }: Editor, factor: number): void {
  session.act({ action: "speed", speed: Math.max(0.1, (session.info.get()?.speed ?? 1) * factor) });
}

export const SHORTCUTS: Shortcut[] = [
  {
    keys: Object.keys(ARROWS),
    label: "← ↑ ↓ →",
    does: "Move the cursor; with Shift, pan",
    onBoard: true,
    run: (editor, _, event) => moveCursor(editor, event),
  },
  { keys: [" "], label: "Space", does: "Add the cell to a stroke, or stamp", onBoard: true, run: mark },
  {
    keys: ["Enter"],
    does: "Send the stroke, or just this cell",
    onBoard: true,
    run: (editor) => {
      if (!editor.stroke.get()) mark(editor);
      editor.finish();
    },
  },
  {
    keys: ["Escape"],
    label: "Esc",
    does: "Drop the stroke or the stamp",
    run: (editor) => {
      editor.stroke.set(null);
      editor.tool.set("pencil");
    },
  },
  { keys: ["d"], does: "Draw", run: (editor) => editor.tool.set("pencil") },
  { keys: ["e"], does: "Erase", run: (editor) => editor.tool.set("eraser") },
  {
    keys: [..."123456789"],
    label: "1 – 9",
    does: "Draw in this state",
    run: (editor, _, event) => editor.chosenState.set(Number(event.key)),
  },
  {
    keys: ["n"],
    does: "Draw in the next state",
    run: (editor) => editor.chosenState.set((editor.pen % editor.lastState) + 1),
  },
  { keys: ["h"], does: "Pan", run: (editor) => editor.tool.set("hand") },
  { keys: ["s"], does: "Choose a stamp", run: (_, open) => open("stamps") },
  { keys: ["r"], does: "Rotate the stamp", run: (editor) => editor.reshapeStamp(turned) },
  { keys: ["m"], does: "Mirror the stamp", run: (editor) => editor.reshapeStamp(mirrored) },
  { keys: ["+", "="], label: "+", does: "Zoom in", run: (editor) => editor.zoom(1.5) },
  { keys: ["-"], does: "Zoom out", run: (editor) => editor.zoom(1 / 1.5) },
  { keys: ["f"], does: "Fit the board", run: (editor) => editor.fit() },
  { keys: ["p"], does: "Pause or run (owner)", run: pauseOrRun },
  { keys: [","], does: "Step back (owner)", run: stepBack },
  { keys: ["."], does: "Step on (owner)", run: ({ session }) => session.act({ action: "step" }) },
  { keys: ["]"], does: "Twice as fast (owner)", run: (editor) => changeSpeed(editor, 2) },
  { keys: ["["], does: "Half as fast (owner)", run: (editor) => changeSpeed(editor, 0.5) },
  { keys: ["?"], does: "Help", run: (_, open) => open("help") },
];

export function handleKey(event: KeyboardEvent, editor: Editor, open: (panel: Panel) => void): void {
  const target = event.target as Element;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const shortcut = SHORTCUTS.find(
    ({ keys }) => keys.includes(event.key) || keys.includes(event.key.toLowerCase()),
  );
  if (!shortcut || (shortcut.onBoard && !target.matches("canvas, body"))) return;
  event.preventDefault();
  shortcut.run(editor, open, event);
}
