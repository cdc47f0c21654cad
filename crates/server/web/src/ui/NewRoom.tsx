import { type ReactElement, useState } from "react";

import { enter, makeRoom, openFiles } from "../net/rooms";
import type { Session } from "../net/session";
import { limits, type NewRoom as Request, type RoomInfo } from "../protocol";
import { recentRooms } from "../recent";
import { Dialog, Form, RuleField, SpeedField } from "./parts";
import { roomName } from "./words";

/** By the letter that a rule gives each after its colon. */
const BOARDS = {
  P: "Dead edges",
  T: "Torus",
  K: "Klein bottle",
  C: "Cross-surface",
  S: "Sphere",
  "": "Infinite",
};
const SOUP_SHARE = 0.35;

interface Props {
  session: Session;
  /** The room to fork. */
  source: RoomInfo | null;
  close: () => void;
}

export function NewRoom({ session, source, close }: Props): ReactElement {
  const [edges, setEdges] = useState(source ? (source.rule.split(":")[1]?.[0] ?? "") : "T");
  const [files, setFiles] = useState<File[]>([]);
  const submit = async (field: (name: string) => string): Promise<void> => {
    const size = { K: "W*,H", S: "W" }[edges] ?? "W,H";
    const chosen = edges && `:${edges}${size.replace("W", field("width")).replace("H", field("height"))}`;
    // A fork that leaves the board alone keeps its shift too, for which there is no field.
    const [, own] = source?.rule.split(":") ?? [];
    const isKept =
      own?.[0] === edges &&
      [source?.board.width, source?.board.height].join() === [field("width"), field("height")].join();
    const board = isKept ? `:${own}` : chosen;
    const room: Request = {
      title: field("title") || undefined,
      rule: field("rule").includes(":") ? field("rule") : field("rule") + board,
      speed: Number(field("speed")),
      paused: field("paused") !== "",
      fork: source?.id,
      soup: field("soup") ? SOUP_SHARE : undefined,
    };
    if (files.length > 0) await openFiles(session.identity, files, room);
    else enter(await makeRoom(session.identity, room));
  };
  const side = (label: string, cells: number): ReactElement => (
    <label>
      {label}
      <input
        name={label.toLowerCase()}
        type="number"
        min={1}
        max={limits.boardSide}
        defaultValue={cells}
        required
        disabled={!edges || (edges === "S" && label === "Height")}
      />
    </label>
  );
  return (
    <Dialog title={source ? "Fork this room" : "New room"} close={close}>
      <Form submit={submit}>
        <p className="hint">
          {source
            ? "A copy of these cells, in a room that you own."
            : "You own it, and anyone with its link can join."}
        </p>
        <label>
          Title
          <input
            name="title"
            maxLength={limits.nameCharacters}
            placeholder="Optional"
            defaultValue={source?.title ?? ""}
            autoComplete="off"
            data-focus
          />
        </label>
        <div className="row">
          <RuleField law={source?.rule ?? "B3/S23"} />
          <SpeedField speed={source?.speed ?? 10} />
        </div>
        <div className="row">
          <label className="broad">
            Board
            <select value={edges} onChange={(event) => setEdges(event.target.value)}>
              {Object.entries(BOARDS).map(([letter, name]) => (
                <option key={letter} value={letter}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          {side("Width", source?.board.width ?? 96)}
          {side("Height", source?.board.height ?? 54)}
        </div>
        {!source && (
          <label>
            Or open a pattern file, with its own rule and board
            <input type="file" multiple onChange={(event) => setFiles([...(event.target.files ?? [])])} />
          </label>
        )}
        {!source && files.length === 0 && (
          <label className="check">
            <input type="checkbox" name="soup" /> Start with random cells
          </label>
        )}
        <label className="check">
          <input type="checkbox" name="paused" defaultChecked={source?.paused} /> Start paused
        </label>
        <button className="primary">{source ? "Fork" : "Create"}</button>
      </Form>
      {!source && recentRooms().length > 0 && (
        <section>
          <h3>Or go back to</h3>
          <ul className="people">
            {recentRooms().map((room) => (
              <li key={room.id}>
                <a href={`/rooms/${room.id}`}>{roomName(room)}</a>
                <small>{room.rule}</small>
              </li>
            ))}
          </ul>
        </section>
      )}
    </Dialog>
  );
}
