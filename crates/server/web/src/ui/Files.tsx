// The dialogs that take patterns in and hand them out.

import { type ReactElement, useState } from "react";

import { fileOfText, pickUp, save } from "../board/exchange";
import { openFiles } from "../net/rooms";
import type { RoomInfo } from "../protocol";
import type { Workbench } from "../workbench";
import { Dialog, focusBoard, Form } from "./parts";
import { roomName } from "./words";

interface Props {
  bench: Workbench;
  close: () => void;
}

const FORMATS = {
  rle: "RLE",
  mc: "Macrocell, for any size",
  cells: "Plaintext",
  lif: "Life 1.06",
  png: "PNG picture",
  svg: "SVG picture",
  gif: "GIF animation",
};

export function Open({ bench, close }: Props): ReactElement {
  const [files, setFiles] = useState<File[]>([]);
  const submit = async (field: (name: string) => string): Promise<void> => {
    const given = [...files, ...(field("text") ? [fileOfText(field("text"))] : [])];
    if (given.length === 0) throw new Error("choose a file, or paste a pattern's text");
    if (field("where") === "room" || given.length > 1) return openFiles(bench.session.identity, given);
    await pickUp(bench, given[0]!);
    close();
    focusBoard();
  };
  return (
    <Dialog title="Open a pattern" close={close}>
      <Form submit={submit}>
        <label>
          A file, with its .rule file if it needs one
          <input
            type="file"
            multiple
            data-focus
            onChange={(event) => setFiles([...(event.target.files ?? [])])}
          />
        </label>
        <label>
          Or its text
          <textarea name="text" rows={5} spellCheck={false} placeholder="bo$2bo$3o!" />
        </label>
        <p className="hint">
          RLE, macrocell, plaintext, Life 1.05 or 1.06, or MCell. You can also drop or paste it on the board.
        </p>
        <div className="row">
          <button className="primary" name="where" value="room">
            Open in a new room
          </button>
          <button>Paste here</button>
        </div>
      </Form>
    </Dialog>
  );
}

export function Download({ bench, info, close }: Props & { info: RoomInfo }): ReactElement {
  const [format, setFormat] = useState("rle");
  const area = bench.selector.area.get();
  const submit = async (field: (name: string) => string): Promise<void> => {
    const file = await bench.session.download(area, {
      format,
      steps: format === "gif" ? Number(field("steps")) : undefined,
    });
    save(file, `${roomName(info).replace(/(\.\w{2,5})+$/, "")}.${format}`);
    close();
  };
  return (
    <Dialog title={area ? "Download the selection" : "Download the pattern"} close={close}>
      <Form submit={submit}>
        <div className="row">
          <label className="broad">
            Format
            <select value={format} data-focus onChange={(event) => setFormat(event.target.value)}>
              {Object.entries(FORMATS).map(([ending, name]) => (
                <option key={ending} value={ending}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          {format === "gif" && (
            <label>
              Generations
              <input name="steps" type="number" min={1} max={300} defaultValue={60} required />
            </label>
          )}
        </div>
        <button className="primary">Save</button>
      </Form>
    </Dialog>
  );
}

/** For a browser that does not let the page write to the clipboard. */
export function Copied({ bench, close }: Props): ReactElement {
  return (
    <Dialog title="Copy" close={close}>
      <label>
        This page may not use the clipboard, so copy this yourself
        <textarea
          rows={8}
          readOnly
          data-focus
          value={bench.copied.get()}
          onFocus={(event) => event.target.select()}
        />
      </label>
    </Dialog>
  );
}
