import { Clock } from "./board/clock";
import { Editor } from "./board/editor";
import { Selector } from "./board/selector";
import { Teacher } from "./board/teacher";
import { Viewer } from "./board/viewer";
import type { Session } from "./net/session";
import { Signal } from "./signal";

export type DialogName =
  | "stamps"
  | "people"
  | "share"
  | "new room"
  | "fork"
  | "settings"
  | "help"
  | "open"
  | "download"
  | "identify"
  | "trace"
  | "copied";
export type Tab = "Edit" | "Time" | "Learn" | "Rule";

/** All that a player has in a room. The parts that change are signals, which React and the painter listen to. */
export class Workbench {
  readonly viewer: Viewer;
  readonly editor: Editor;
  readonly selector: Selector;
  readonly teacher: Teacher;
  readonly clock: Clock;
  readonly dialog = new Signal<DialogName | null>(null);
  /** The side panel, unless it is closed. */
  readonly tab = new Signal<Tab | null>(null);
  /** The RLE that was last copied. */
  readonly copied = new Signal("");
  /** What a screen reader is to say of the keyboard's cursor. */
  readonly spoken = new Signal("");

  constructor(
    readonly session: Session,
    sight: string | null,
  ) {
    this.viewer = new Viewer(session, sight);
    this.editor = new Editor(session, this.viewer);
    if (session.isEmbedded) this.editor.tool.set("hand");
    this.selector = new Selector(session);
    this.teacher = new Teacher(session, this.viewer, this.editor);
    this.clock = new Clock(session);
  }
}
