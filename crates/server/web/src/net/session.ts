import { io, type Socket } from "socket.io-client";

import { type Area, type Cell, type Offset, spelt, type Way } from "../board/shapes";
import type {
  Action,
  Cursor,
  Edit,
  Extract,
  People,
  Problem,
  Profile,
  RoomInfo,
  RoomState,
  Stored,
  View,
} from "../protocol";
import { noteVisit } from "../recent";
import { Signal } from "../signal";
import { fetched, Refusal, request, sentence } from "./api";
import { Frame } from "./frame";
import type { Identity } from "./identity";
import { Outbox, type Send } from "./outbox";

const ANSWER_TIMEOUT_MS = 8000;
const REJOIN_MS = 2000;
const UNDO_DEPTH = 1000;
const RENEW_MS = 86_400_000;

export type Connection = "connecting" | "live" | "reconnecting" | "closed";

/** The player's own cells, shown until a frame has them. */
export interface Mark {
  cells: Cell[];
  /** 0 erases. */
  state: number;
  /** Once it is stored. */
  position?: bigint;
}

/** One player in one room: all that the server says, and all that the player asks. */
export class Session {
  readonly connection = new Signal<Connection>("connecting");
  /** What is wrong with the connection or the server, while something is. */
  readonly trouble = new Signal<string | null>(null);
  readonly info = new Signal<RoomInfo | null>(null);
  readonly frame = new Signal<Frame | null>(null);
  readonly people = new Signal<People>({ count: 0, players: [] });
  readonly cursors = new Signal<Cursor[]>([]);
  readonly marks = new Signal<Mark[]>([]);
  /** The generation that this player is looking at, unless it is the present. */
  readonly past = new Signal<bigint | null>(null);
  /** Something to tell the player once. */
  readonly toast = new Signal<{ text: string } | null>(null);

  /** Whether anyone has been seen to draw in this generation. */
  isDrawnOn = false;

  private readonly socket: Socket;
  private readonly outbox = new Outbox();
  /** The position of each of the player's edits and of each undo, the latest last. It is null for one that was refused. */
  private readonly done: Promise<bigint | null>[] = [];
  private undone: Promise<bigint | null>[] = [];
  private view: View | null = null;
  private rejoining: number | undefined;

  constructor(
    readonly identity: Identity,
    readonly room: string,
    readonly isEmbedded = false,
  ) {
    const onlyPolling = new URLSearchParams(location.search).get("transport") === "polling";
    this.socket = io({
      autoConnect: false,
      // WebSocket comes first because, unlike polling, it needs no sticky sessions.
      transports: onlyPolling ? ["polling"] : ["websocket", "polling"],
      tryAllTransports: true,
      reconnectionDelay: 500,
      auth: (give) => give({ token: this.identity.guest.get()?.token, room }),
    });
    this.listen();
    this.past.subscribe(() => this.view && this.watch(this.view));
    void this.join();
    setInterval(() => void this.identity.renew().catch(() => null), RENEW_MS);
    addEventListener("hashchange", () => this.claim());
    addEventListener("beforeunload", (event) => {
      if (this.marks.get().some((mark) => mark.position === undefined)) event.preventDefault();
    });
  }

  get isOwner(): boolean {
    return this.info.get()?.owners.includes(this.identity.guest.get()?.player.id ?? "") ?? false;
  }

  /** Says whether the player can change cells now. If not, they are told why. `own` is a reason of the caller's. */
  mayEdit(own: string | null = null): boolean {
    const [trouble, header] = [this.trouble.get(), this.frame.get()?.header];
    const obstacle = [
      this.info.get()?.view_only && !this.isOwner && "This room is view-only. Fork it to draw on a copy.",
      trouble && `Nothing can be drawn just now. ${trouble}`,
      header?.generation !== header?.latest && "This is the past. Go back to now to draw.",
      own,
    ].find(Boolean);
    if (obstacle) this.say(obstacle);
    return !obstacle;
  }

  /** As it is on the screen. */
  seenState(cell: Cell): number {
    const mark = this.marks
      .get()
      .findLast(({ cells }) => cells.some(([x, y]) => x === cell[0] && y === cell[1]));
    return mark?.state ?? this.frame.get()?.stateAt(cell) ?? 0;
  }

  readonly complain = (error: unknown): void => this.say(sentence(error));

  say(text: string): void {
    this.toast.set({ text });
  }

  watch(place: View): void {
    const view = { ...place, generation: this.past.get()?.toString() };
    if (JSON.stringify({ ...view, serial: 0 }) === JSON.stringify({ ...this.view, serial: 0 })) return;
    this.view = { ...view, serial: (this.view?.serial ?? 0) + 1 };
    if (this.socket.connected) this.socket.emit("view", this.view);
  }

  /** Shows others the player's cursor, at an offset from a cell. */
  point(from: Cell, at: Offset | null): void {
    if (this.socket.connected && !this.isEmbedded) this.socket.emit("cursor", { from: spelt(from), at });
  }

  draw(cells: Cell[], state: number): void {
    // Numbers are shorter than strings, and a long stroke has to fit in one message.
    const listed = cells.map((cell) =>
      cell.every((at) => Number.isSafeInteger(Number(at))) ? (cell.map(Number) as Offset) : spelt(cell),
    );
    void this.edit(state > 0 ? { alive: listed, state } : { dead: listed }, { cells, state });
  }

  /** Says whether it was stored. If not, the player is told why. */
  async edit(edit: Partial<Edit>, mark?: Mark): Promise<boolean> {
    return (await this.record((id) => this.ask("edit", { ...edit, id }), mark)) !== null;
  }

  /** Adds the cells of a file, from this corner. `shown` are those that are known already. */
  paste(file: File, corner: Cell, { mirrored, turns }: Way, shown: Cell[]): void {
    const [left, top] = spelt(corner);
    const query = (id: string): URLSearchParams =>
      new URLSearchParams({ id, left, top, mirrored: `${mirrored}`, turns: `${turns}` });
    const send: Send = (id) =>
      request<Stored>(`rooms/${this.room}/pastes?${query(id)}`, [file], this.identity.guest.get()?.token);
    void this.record(send, { cells: shown, state: 1 });
  }

  undo(): void {
    this.takeBack(this.done, this.undone, "There is no edit of yours to undo.");
  }

  redo(): void {
    this.takeBack(this.undone, this.done, "There is nothing to redo.");
  }

  /** Asks about an area, or else all cells, in the generation that is on the screen. */
  study<T>(
    what: "identity" | "trace" | "forecast" | "link",
    area: Area | null,
    more: Extract = {},
  ): Promise<T> {
    return request<T>(this.pathOf(what, area, more));
  }

  download(area: Area | null, more: Extract): Promise<Blob> {
    return fetched(this.pathOf("pattern", area, more));
  }

  /** Throws a `Refusal` if it is not done. */
  async attempt(action: Action): Promise<void> {
    await this.outbox.post(
      (id) => this.ask("act", { ...action, id }),
      (cause) => this.say(`Not done yet: ${cause.message}.`),
    );
  }

  /** Like `attempt`, but a refusal is shown. */
  readonly act = (action: Action): void => {
    this.attempt(action).catch(this.complain);
  };

  state(): Promise<RoomState> {
    return request<RoomState>(`rooms/${this.room}`);
  }

  /** A socket keeps the looks that it connected with, so it connects again. */
  async changeProfile(profile: Profile): Promise<void> {
    await this.identity.renew(profile);
    this.socket.disconnect().connect();
  }

  private pathOf(what: string, area: Area | null, more: Extract): string {
    const extract = {
      area: area && [area.left, area.top, area.right, area.bottom].join(),
      generation: this.past.get(),
      ...more,
    };
    const given = Object.entries(extract).flatMap(([name, value]) =>
      value === null || value === undefined ? [] : [[name, `${value}`]],
    );
    return `rooms/${this.room}/${what}?${new URLSearchParams(given)}`;
  }

  /** Sends an edit that can be undone. */
  private record(send: Send, mark?: Mark): Promise<bigint | null> {
    const stored = this.store(send, mark);
    if (this.done.push(stored) > UNDO_DEPTH) void this.done.shift();
    this.undone = [];
    return stored;
  }

  private store(send: Send, mark?: Mark): Promise<bigint | null> {
    if (mark) this.marks.set([...this.marks.get(), mark]);
    return this.outbox
      .post(send, (cause) => this.say(`Not saved yet: ${cause.message}.`))
      .then(
        (position) => {
          if (mark) mark.position = position;
          this.dropMarks();
          return position;
        },
        (error: Refusal) => {
          this.dropMarks(mark);
          this.say(`Not done: ${error.message}.`);
          return null;
        },
      );
  }

  /** Undoing is an edit too, so to redo is to undo that. */
  private takeBack(from: Promise<bigint | null>[], to: Promise<bigint | null>[], lack: string): void {
    if (!this.mayEdit(from.length === 0 ? lack : null)) return;
    const undo = async (edit: Promise<bigint | null>, id: string): Promise<Stored | Problem> => {
      const position = await edit;
      if (position === null) throw new Refusal(422, "that edit was never made");
      return this.ask("edit", { id, undo: `${position}` });
    };
    to.push(this.store(undo.bind(null, from.pop()!)));
  }

  private ask(event: string, message: object): Promise<Stored | Problem> {
    if (!this.socket.connected) return Promise.reject(Refusal.unreachable());
    return this.socket.timeout(ANSWER_TIMEOUT_MS).emitWithAck(event, message) as Promise<Stored | Problem>;
  }

  private listen(): void {
    const { socket } = this;
    socket.on("connect", () => {
      this.connection.set("live");
      if (this.view) socket.emit("view", this.view);
      this.claim();
    });
    socket.on("disconnect", (reason) => {
      if (this.connection.get() !== "closed") this.connection.set("reconnecting");
      if (reason === "io server disconnect") this.rejoinLater();
    });
    socket.on("connect_error", (error) => {
      // While it is active, Socket.IO tries again by itself.
      const [, status, message] = /^(\d{3}) (.*)/.exec(error.message) ?? [];
      if (!socket.active) this.refused(new Refusal(Number(status ?? 0), message ?? error.message));
    });
    socket.on("dismissed", (problem: Problem) => this.refused(Refusal.of(problem)));
    socket.on("room", (info: RoomInfo) => {
      if (!this.isEmbedded) noteVisit(info);
      this.info.set(info);
    });
    socket.on("trouble", (text: string | null) => this.trouble.set(text && sentence(text)));
    socket.on("people", this.people.set);
    socket.on("cursors", this.cursors.set);
    socket.on("frame", (bytes: ArrayBuffer) => {
      const [frame, last] = [new Frame(bytes), this.frame.get()?.header];
      const { generation, population } = frame.header;
      this.isDrawnOn = generation === last?.generation && (this.isDrawnOn || population !== last.population);
      this.frame.set(frame);
      this.dropMarks();
    });
    // A hidden tab gets no animation frames, and so is sent nothing until it is shown again.
    socket.on("receipt", (_: null, confirm: (answer: null) => void) =>
      requestAnimationFrame(() => confirm(null)),
    );
  }

  private async join(): Promise<void> {
    try {
      await this.identity.renew();
      this.socket.connect();
    } catch (error) {
      this.refused(error as Refusal);
    }
  }

  /** Also after a refusal, since an owner can let a player in again. */
  private rejoinLater(): void {
    clearTimeout(this.rejoining);
    const wait = this.connection.get() === "closed" ? 3 * REJOIN_MS : REJOIN_MS;
    this.rejoining = setTimeout(() => void this.join(), wait * (0.5 + Math.random()));
  }

  private refused(refusal: Refusal): void {
    if (refusal.status !== 401) this.trouble.set(sentence(refusal));
    if (refusal.status === 403 || refusal.status === 404) this.connection.set("closed");
    this.rejoinLater();
  }

  /** Takes the key out of an owner's link at once, so that it is not shared along with the address. */
  private claim(): void {
    const key = new URLSearchParams(location.hash.slice(1)).get("owner");
    if (key === null || this.isEmbedded) return;
    history.replaceState(null, "", location.pathname + location.search);
    this.attempt({ action: "claim", key }).then(() => this.say("You now own this room."), this.complain);
  }

  private dropMarks(refused?: Mark): void {
    const shown = BigInt(this.frame.get()?.header.position ?? -1);
    const isNeeded = (mark: Mark): boolean =>
      mark !== refused && !(mark.position !== undefined && mark.position <= shown);
    if (this.marks.get().length > 0) this.marks.set(this.marks.get().filter(isNeeded));
  }
}
