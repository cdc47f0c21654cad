import { io, type Socket } from "socket.io-client";

import type { Cell } from "../board/shapes";
import type {
  Action,
  Cursor,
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
import { Refusal, request, sentence } from "./api";
import { Frame } from "./frame";
import { Identity } from "./identity";
import { Outbox } from "./outbox";

const ANSWER_TIMEOUT_MS = 8000;
const REJOIN_MS = 2000;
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
  readonly identity = new Identity();
  readonly connection = new Signal<Connection>("connecting");
  /** What is wrong with the connection or the server, while something is. */
  readonly trouble = new Signal<string | null>(null);
  readonly info = new Signal<RoomInfo | null>(null);
  readonly frame = new Signal<Frame | null>(null);
  readonly people = new Signal<People>({ count: 0, players: [] });
  readonly cursors = new Signal<Cursor[]>([]);
  readonly marks = new Signal<Mark[]>([]);
  /** Something to tell the player once. */
  readonly toast = new Signal<{ text: string } | null>(null);

  /** Whether anyone has been seen to draw in this generation. */
  isDrawnOn = false;

  private readonly socket: Socket;
  private readonly outbox = new Outbox((event, message) => this.ask(event, message));
  private view: View | null = null;
  private rejoining: number | undefined;

  constructor(readonly room: string) {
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

  /** Why the player cannot draw now, if they cannot. */
  get obstacle(): string | null {
    if (this.info.get()?.view_only && !this.isOwner)
      return "This room is view-only. Fork it to draw on a copy.";
    const trouble = this.trouble.get();
    return trouble && `Nothing can be drawn just now. ${trouble}`;
  }

  say(text: string): void {
    this.toast.set({ text });
  }

  watch(view: View): void {
    if (JSON.stringify({ ...view, serial: 0 }) === JSON.stringify({ ...this.view, serial: 0 })) return;
    this.view = { ...view, serial: (this.view?.serial ?? 0) + 1 };
    if (this.socket.connected) this.socket.emit("view", this.view);
  }

  point(at: Cell | null): void {
    if (this.socket.connected) this.socket.emit("cursor", { at });
  }

  draw(cells: Cell[], state: number): void {
    const mark: Mark = { cells, state };
    this.marks.set([...this.marks.get(), mark]);
    const delayed = (cause: Refusal): void => this.say(`Not saved yet: ${cause.message}.`);
    this.outbox.post("edit", state > 0 ? { alive: cells, state } : { dead: cells }, delayed).then(
      (position) => {
        mark.position = position;
        this.dropMarks();
      },
      (error: Refusal) => {
        this.dropMarks(mark);
        this.say(`Not drawn: ${error.message}.`);
      },
    );
  }

  /** Throws a `Refusal` if it is not done. */
  async attempt(action: Action): Promise<void> {
    await this.outbox.post("act", action, (cause) => this.say(`Not done yet: ${cause.message}.`));
  }

  /** Like `attempt`, but a refusal is shown. */
  readonly act = (action: Action): void => {
    this.attempt(action).catch((error) => this.say(sentence(error)));
  };

  state(): Promise<RoomState> {
    return request<RoomState>(`rooms/${this.room}`);
  }

  /** A socket keeps the looks that it connected with, so it connects again. */
  async changeProfile(profile: Profile): Promise<void> {
    await this.identity.renew(profile);
    this.socket.disconnect().connect();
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
      noteVisit(info);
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
    if (key === null) return;
    history.replaceState(null, "", location.pathname + location.search);
    this.attempt({ action: "claim", key }).then(
      () => this.say("You now own this room."),
      (error) => this.say(sentence(error)),
    );
  }

  private dropMarks(refused?: Mark): void {
    const shown = BigInt(this.frame.get()?.header.position ?? -1);
    const isNeeded = (mark: Mark): boolean =>
      mark !== refused && !(mark.position !== undefined && mark.position <= shown);
    if (this.marks.get().length > 0) this.marks.set(this.marks.get().filter(isNeeded));
  }
}
