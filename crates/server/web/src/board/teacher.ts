// The teaching view. The server says what is about to happen, so no rule is applied here.

import { Refusal } from "../net/api";
import type { Session } from "../net/session";
import type { Forecast, Prospect } from "../protocol";
import { Signal } from "../signal";
import type { Editor } from "./editor";
import { type Area, areaFrom, type Cell, shifted } from "./shapes";
import type { Viewer } from "./viewer";

/** A forecast is of a square of this side around the middle, which moves in steps of `STRIDE`. */
const SIDE = 192n;
const STRIDE = 32n;

/** A lesson on so few cells starts by zooming in on them, if they are smaller than this. */
const FEW_CELLS = 100;
const READABLE_SCALE = 20;

export interface Lesson {
  /** The frames that it fits have this [`momentOf`]. */
  moment: string;
  /** By x and y, joined with a comma. */
  cells: Map<string, Prospect & { cell: Cell }>;
}

export interface Quiz {
  /** The cells that the learner expects to change. */
  guesses: Map<string, Cell>;
  isChecked: boolean;
}

export function changes({ now, next }: Prospect): boolean {
  return now > 0 !== next > 0;
}

export class Teacher {
  readonly isOn = new Signal(false);
  readonly quiz = new Signal<Quiz | null>(null);
  /** Null while none fits what is shown. */
  readonly lesson = new Signal<Lesson | null>(null);
  private asked = "";
  private isAsking = false;

  constructor(
    private readonly session: Session,
    private readonly viewer: Viewer,
    private readonly editor: Editor,
  ) {
    for (const source of [this.isOn, session.frame, viewer.camera]) source.subscribe(() => this.refresh());
    editor.tool.subscribe(() => editor.tool.get() !== "guess" && this.endQuiz());
  }

  toggle(): void {
    this.endQuiz();
    this.isOn.set(!this.isOn.get());
    if (!this.isOn.get()) return;
    if (this.editor.tool.get() === "stamp") this.editor.tool.set("hand");
    const population = Number(this.session.frame.get()?.header.population);
    if (this.viewer.camera.get().scale < READABLE_SCALE && population > 0 && population < FEW_CELLS)
      this.viewer.fit(true, true);
  }

  /** The board holds still for the learner, even in a room that runs on. */
  beginQuiz(): void {
    this.editor.tool.set("guess");
    // The class may have moved on during the last quiz.
    const { generation = 0, latest = 0 } = this.session.frame.get()?.header ?? {};
    this.session.past.set(BigInt(this.quiz.get() ? latest : generation));
    this.quiz.set({ guesses: new Map(), isChecked: false });
    this.isOn.set(true);
  }

  guess(cell: Cell): void {
    const guesses = new Map(this.quiz.get()?.guesses);
    if (!guesses.delete(cell.join())) guesses.set(cell.join(), cell);
    if (this.quiz.get()?.isChecked === false) this.quiz.set({ guesses, isChecked: false });
  }

  check(): void {
    const quiz = this.quiz.get();
    if (quiz) this.quiz.set({ ...quiz, isChecked: true });
  }

  endQuiz(): void {
    if (!this.quiz.get()) return;
    this.quiz.set(null);
    this.session.past.set(null);
    if (this.editor.tool.get() === "guess") this.editor.tool.set("pencil");
  }

  /** What there is to say about the quiz, or else about a cell. */
  comment(cell: Cell | null): string {
    const [quiz, lesson] = [this.quiz.get(), this.lesson.get()];
    if (quiz && !quiz.isChecked) return "Mark each cell that will be born or die, and then check.";
    if (quiz && lesson) {
      const changing = [...lesson.cells].filter(([, prospect]) => changes(prospect));
      const right = changing.filter(([key]) => quiz.guesses.has(key)).length;
      const [missed, wrong] = [changing.length - right, quiz.guesses.size - right];
      return missed + wrong === 0
        ? `All ${right} right!`
        : `${right} right (✓), ${missed} missed (+ or −), ${wrong} wrong (✗).`;
    }
    if (!cell || !lesson) return "+ will be born and − will die. Point at a cell to see why.";
    const { now, next, neighbours } = lesson.cells.get(cell.join()) ?? { now: 0, next: 0, neighbours: null };
    const count =
      neighbours === null ? "" : ` with ${neighbours} live neighbour${neighbours === 1 ? "" : "s"}`;
    if (now === 0) return `An empty cell${count}: ${next > 0 ? "it will be born" : "it stays empty"}.`;
    if (now > 1 || next > 1) return `A cell in state ${now}${count}: next it is in state ${next}.`;
    return `A live cell${count}: ${next > 0 ? "it survives" : "it will die"}.`;
  }

  /** The past does not change as the room goes on, but the present does with each edit. */
  private get moment(): string {
    const { generation, latest, position } = this.session.frame.get()?.header ?? {};
    return generation === latest ? `${generation} at ${position}` : `${generation}`;
  }

  private get area(): Area {
    return areaFrom(this.viewer.camera.get().anchor.map((at) => at - (at % STRIDE) - SIDE / 2n) as Cell, [
      SIDE,
      SIDE,
    ]);
  }

  private refresh(): void {
    const { moment, area } = this;
    const [wanted, generation] = [
      this.isOn.get() ? `${moment} ${area.left} ${area.top}` : "",
      this.session.frame.get()?.header.generation,
    ];
    if (!wanted || this.lesson.get()?.moment !== moment) this.lesson.set(null);
    if (this.isAsking || wanted === this.asked) return;
    [this.asked, this.isAsking] = [wanted, wanted !== ""];
    const learn = ({ cells }: Forecast): void => {
      const placed = cells.map((prospect) => ({
        ...prospect,
        cell: shifted([area.left, area.top], prospect.at),
      }));
      if (this.isOn.get() && this.moment === moment)
        this.lesson.set({ moment, cells: new Map(placed.map((it) => [it.cell.join(), it])) });
    };
    const goOn = (): void => {
      this.isAsking = false;
      this.refresh();
    };
    // The room may have left that generation behind, and the next frame asks again.
    const complain = (error: unknown): void => {
      if (!(error instanceof Refusal && error.status === 422)) this.session.complain(error);
    };
    // The pause keeps a fast room from being asked for every generation.
    if (wanted)
      void this.session
        .study<Forecast>("forecast", area, { generation })
        .then(learn, complain)
        .then(() => setTimeout(goOn, 60));
  }
}
