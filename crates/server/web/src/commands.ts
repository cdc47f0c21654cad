// All that a player can do. Keys, buttons and the help dialog come from this one table, so they cannot differ.

import {
  Activity,
  BoxSelect,
  CircleHelp,
  ClipboardPaste,
  Copy,
  Crop,
  Crosshair,
  Dices,
  Download,
  Eraser,
  FastForward,
  Film,
  FlipHorizontal2,
  FlipVertical2,
  FolderOpen,
  GitFork,
  GraduationCap,
  Hand,
  History,
  Lightbulb,
  Link,
  ListChecks,
  type LucideIcon,
  Maximize,
  Minus,
  PanelRight,
  Pencil,
  Play,
  Plus,
  Redo2,
  RotateCw,
  ScanSearch,
  Scissors,
  Settings2,
  SkipForward,
  SquareDashed,
  Stamp,
  StepBack,
  StepForward,
  SunMoon,
  Trash2,
  Undo2,
  Users,
  X,
  ZoomIn,
  ZoomOut,
} from "lucide-react";

import { copy, paste } from "./board/exchange";
import { FLIP, MIRROR, type Offset, shifted, TURN, type Way } from "./board/shapes";
import { switchTheme } from "./theme";
import type { DialogName, Tab, Workbench } from "./workbench";

export interface Command {
  label: string;
  /** Each such as `d`, `Shift+s` or `Ctrl+z`, where Ctrl stands for ⌘ too. The first is the one that is shown. */
  keys: string[];
  /** How the keys are shown, if not as the first is. */
  shown?: string;
  icon?: LucideIcon;
  /** Its keys work only while the board has the focus, since buttons and lists use the same ones. */
  onBoard?: true;
  run: (bench: Workbench, key: string) => unknown;
}

const ARROWS: Record<string, Offset> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const PAN_PIXELS = 120;
const RANDOM_SHARE = 0.35;

const arrows = (held: string): string[] => Object.keys(ARROWS).map((arrow) => held + arrow);
const direction = (key: string): Offset => ARROWS[key.split("+").at(-1)!]!;
const show = (name: DialogName) => (bench: Workbench) => bench.dialog.set(name);
const turnTo = (tab: Tab) => (bench: Workbench) => bench.tab.set(bench.tab.get() === tab ? null : tab);

/** For what needs a selection. */
const selected = (run: Command["run"]) => (bench: Workbench, key: string) =>
  bench.selector.area.get() ? run(bench, key) : bench.session.say("First select some cells (V).");

/** Turns the stamp that is in the hand, or else the selection. */
const turn = (way: Way) => (bench: Workbench, key: string) =>
  bench.editor.tool.get() === "stamp"
    ? bench.editor.turnStamp(way)
    : selected(() => bench.selector.turn(way))(bench, key);

function pan({ viewer }: Workbench, key: string): void {
  viewer.glide((camera) => camera.panned(direction(key).map((step) => -step * PAN_PIXELS) as Offset));
}

function moveCursor(bench: Workbench, key: string): void {
  const { editor, selector, session, spoken } = bench;
  if (editor.tool.get() === "hand") return pan(bench, key);
  const cell = editor.step(direction(key));
  selector.drag(cell);
  session.point(cell, [0.5, 0.5]);
  spoken.set(`${cell.join(", ")}: ${session.seenState(cell) > 0 ? "live" : "empty"}`);
}

/** What a press of the mouse does, at the keyboard's cursor. */
function press({ editor, selector, teacher }: Workbench): void {
  const [cell, tool] = [editor.step([0, 0]), editor.tool.get()];
  if (tool === "stamp") editor.placeStamp();
  else if (tool === "guess") teacher.guess(cell);
  else if (tool === "select" && selector.isDragging) selector.finish();
  else if (tool === "select") selector.begin(cell);
  else if (tool !== "hand") editor.begin(cell);
}

/** Lets go of one thing at a time. */
function letGo({ editor, selector }: Workbench): void {
  const isHolding = editor.stroke.get() !== null || editor.tool.get() === "stamp";
  editor.stroke.set(null);
  selector.cancel();
  if (isHolding || !selector.area.get()) editor.tool.set("pencil");
  else selector.area.set(null);
}

// prettier-ignore
export const GROUPS = {
  Draw: {
    cursor: { label: "Move the cursor", keys: arrows(""), shown: "← ↑ ↓ →", onBoard: true, run: moveCursor },
    press: { label: "Add to a stroke, stamp, or set a corner", keys: [" "], shown: "Space", onBoard: true, run: press },
    send: { label: "Send the stroke, or just this cell", keys: ["Enter"], onBoard: true, run: (bench) => (bench.editor.stroke.get() || press(bench), bench.editor.finish()) },
    letGo: { label: "Let go", keys: ["Escape"], shown: "Esc", icon: X, run: letGo },
    pencil: { label: "Draw", keys: ["d"], icon: Pencil, run: ({ editor }) => editor.tool.set("pencil") },
    eraser: { label: "Erase", keys: ["e"], icon: Eraser, run: ({ editor }) => editor.tool.set("eraser") },
    stamp: { label: "Stamps", keys: ["s"], icon: Stamp, run: show("stamps") },
    state: { label: "Draw in this state", keys: [..."123456789"], shown: "1 – 9", run: ({ editor }, key) => editor.chosenState.set(Number(key)) },
    nextState: { label: "Draw in the next state", keys: ["n"], run: ({ editor }) => editor.chosenState.set((editor.pen % editor.lastState) + 1) },
    undo: { label: "Undo", keys: ["Ctrl+z"], icon: Undo2, run: ({ session }) => session.undo() },
    redo: { label: "Redo", keys: ["Ctrl+y", "Ctrl+Shift+z"], icon: Redo2, run: ({ session }) => session.redo() },
  },
  Select: {
    select: { label: "Select", keys: ["v"], icon: SquareDashed, run: ({ editor }) => editor.tool.set("select") },
    selectAll: { label: "Select all", keys: ["Ctrl+a"], icon: BoxSelect, run: ({ editor, selector }) => (editor.tool.set("select"), selector.selectAll()) },
    nudge: { label: "Move the selection", keys: arrows("Alt+"), shown: "Alt ← ↑ ↓ →", onBoard: true, run: selected(({ selector }, key) => selector.nudge(shifted([0n, 0n], direction(key)))) },
    copy: { label: "Copy", keys: ["Ctrl+c"], icon: Copy, run: (bench) => copy(bench, false) },
    cut: { label: "Cut", keys: ["Ctrl+x"], icon: Scissors, run: selected((bench) => copy(bench, true)) },
    paste: { label: "Paste", keys: ["Ctrl+v"], icon: ClipboardPaste, run: paste },
    rotate: { label: "Rotate", keys: ["r"], icon: RotateCw, run: turn(TURN) },
    mirror: { label: "Mirror", keys: ["m"], icon: FlipVertical2, run: turn(MIRROR) },
    flip: { label: "Flip upside down", keys: ["Shift+m"], icon: FlipHorizontal2, run: turn(FLIP) },
    fill: { label: "Fill at random", keys: ["x"], icon: Dices, run: selected(({ selector }) => selector.apply({ deed: "fill", share: RANDOM_SHARE })) },
    clear: { label: "Clear inside", keys: ["Delete", "Backspace"], icon: Trash2, run: selected(({ selector }) => selector.apply({ deed: "clear" })) },
    crop: { label: "Clear outside", keys: ["Shift+Delete", "Shift+Backspace"], icon: Crop, run: selected(({ selector }) => selector.apply({ deed: "clear_outside" })) },
  },
  Look: {
    hand: { label: "Pan", keys: ["h"], icon: Hand, run: ({ editor }) => editor.tool.set("hand") },
    pan: { label: "Move the view", keys: arrows("Shift+"), shown: "Shift ← ↑ ↓ →", onBoard: true, run: pan },
    zoomIn: { label: "Zoom in", keys: ["+", "="], icon: ZoomIn, run: ({ viewer }) => viewer.glide((camera) => camera.zoomed(2)) },
    zoomOut: { label: "Zoom out", keys: ["-"], icon: ZoomOut, run: ({ viewer }) => viewer.glide((camera) => camera.zoomed(1 / 2)) },
    fit: { label: "Fit", keys: ["f"], icon: Maximize, run: ({ viewer }) => viewer.fit() },
    follow: { label: "Follow the cells", keys: ["a"], icon: Crosshair, run: ({ viewer }) => viewer.isFollowing.set(!viewer.isFollowing.get()) },
    theme: { label: "Light or dark", keys: ["Shift+t"], icon: SunMoon, run: switchTheme },
  },
  Time: {
    run: { label: "Pause or run", keys: ["p"], icon: Play, run: ({ clock }) => clock.pauseOrRun() },
    stepBack: { label: "Step back", keys: [","], icon: StepBack, run: ({ clock }) => clock.stepBack() },
    stepOn: { label: "Step on", keys: ["."], icon: StepForward, run: ({ clock }) => clock.stepOn() },
    slower: { label: "Half as fast", keys: ["["], icon: Minus, run: ({ clock }) => clock.changeSpeed(0.5) },
    faster: { label: "Twice as fast", keys: ["]"], icon: Plus, run: ({ clock }) => clock.changeSpeed(2) },
    doubling: { label: "Keep doubling", keys: ["z"], icon: FastForward, run: ({ clock }) => clock.setDoubling(!clock.isDoubling.get()) },
    timeline: { label: "Timeline, and go to a generation", keys: ["g"], icon: Activity, run: turnTo("Time") },
    now: { label: "Back to now", keys: ["End"], icon: SkipForward, run: ({ session, teacher }) => (teacher.endQuiz(), session.past.set(null)) },
    rewind: { label: "Rewind to here", keys: ["Shift+z"], icon: History, run: ({ clock }) => clock.rewindToHere() },
    cancelJump: { label: "Cancel the jump", keys: ["Shift+g"], icon: X, run: ({ session }) => session.act({ action: "pause" }) },
  },
  Learn: {
    teach: { label: "Show births and deaths", keys: ["l"], icon: GraduationCap, run: ({ teacher }) => teacher.toggle() },
    quiz: { label: "Predict", keys: ["q"], icon: Lightbulb, run: ({ teacher }) => teacher.beginQuiz() },
    check: { label: "Check", keys: ["c"], icon: ListChecks, run: ({ teacher }) => teacher.check() },
    identify: { label: "Identify", keys: ["i"], icon: ScanSearch, run: show("identify") },
    trace: { label: "Trace", keys: ["t"], icon: Film, run: show("trace") },
    rule: { label: "Edit the rule", keys: ["b"], run: turnTo("Rule") },
  },
  Room: {
    workbench: { label: "Workbench", keys: ["w"], icon: PanelRight, run: ({ tab }) => tab.set(tab.get() ? null : "Edit") },
    open: { label: "Open", keys: ["o"], icon: FolderOpen, run: show("open") },
    download: { label: "Download", keys: ["Ctrl+s"], icon: Download, run: show("download") },
    share: { label: "Share", keys: ["Shift+s"], icon: Link, run: show("share") },
    people: { label: "People", keys: ["Shift+p"], icon: Users, run: show("people") },
    fork: { label: "Fork this room", keys: ["Shift+f"], icon: GitFork, run: show("fork") },
    newRoom: { label: "New room", keys: ["Shift+n"], icon: Plus, run: show("new room") },
    settings: { label: "Room settings", keys: ["Shift+r"], icon: Settings2, run: (bench) => bench.session.isOwner ? show("settings")(bench) : bench.session.say("Only the room's owner has its settings.") },
    help: { label: "Help", keys: ["?"], icon: CircleHelp, run: show("help") },
  },
} satisfies Record<string, Record<string, Command>>;

const { Draw, Select, Look, Time, Learn, Room } = GROUPS;
const ALL = { ...Draw, ...Select, ...Look, ...Time, ...Learn, ...Room };
export type CommandName = keyof typeof ALL;
export const COMMANDS: Record<CommandName, Command> = ALL;

export function perform(bench: Workbench, command: Command, key = ""): void {
  Promise.resolve(command.run(bench, key)).catch(bench.session.complain);
}

export function shownKey({ shown, keys }: Command): string {
  return shown ?? keys[0]!.replace(/\b[a-z]$/, (letter) => letter.toUpperCase()).replace(/\b\+/g, " ");
}

/** `offered` are the commands that this page has. */
export function handleKey(event: KeyboardEvent, bench: Workbench, offered: Command[]): void {
  const target = event.target as Element;
  const name = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // A sign may need Shift or AltGr on one keyboard and not on another.
  const isSign = /^[^a-z]$/.test(name) && (!event.ctrlKey || event.altKey) && !event.metaKey;
  const held = isSign
    ? []
    : [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  const key = [...held.filter(Boolean), name].join("+");
  const command = offered.find(({ keys }) => keys.includes(key));
  const isTheBrowsers =
    command === COMMANDS.paste ||
    (command === COMMANDS.copy && !getSelection()?.isCollapsed) ||
    target.matches("input:not([type=range], [type=radio]), textarea, select") ||
    document.querySelector("dialog[open]");
  if (!command || isTheBrowsers || (command.onBoard && !target.matches("canvas, body"))) return;
  event.preventDefault();
  perform(bench, command, key);
}
