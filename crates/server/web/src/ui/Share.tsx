import { type ReactElement, useRef, useState } from "react";

import type { Link, RoomInfo } from "../protocol";
import type { Workbench } from "../workbench";
import { useAnswer } from "./answer";
import { Dialog } from "./parts";
import { expiry } from "./words";

export function Share({
  bench,
  info,
  close,
}: {
  bench: Workbench;
  info: RoomInfo;
  close: () => void;
}): ReactElement {
  const [area, { origin }] = [bench.selector.area.get(), location];
  const { answer, error } = useAnswer(() => bench.session.study<Link>("link", area));
  const hash = answer && `#p=${answer.link}&v=${bench.viewer.sight}`;
  // A blog gives away the room's name, which lets its readers draw unless the room is view-only or open to all anyway.
  const embedded =
    info.view_only || info.id === "main"
      ? `/embed/${info.id}#v=${bench.viewer.sight}`
      : hash && `/embed${hash}`;
  return (
    <Dialog title="Share" close={close}>
      <Copyable
        label={`This room: anyone with the link can ${info.view_only ? "watch" : "draw here"}`}
        text={origin + (info.id === "main" ? "/" : `/rooms/${info.id}`)}
      />
      <p className="hint">This room is {expiry(info) ?? "kept for good"}.</p>
      {hash && (
        <Copyable
          label={`${area ? "The selection" : "These cells"} in a link that never expires`}
          text={`${origin}/open${hash}`}
        />
      )}
      {error && <p className="hint">{error}</p>}
      {embedded && (
        <Copyable
          label="A view-only page for a blog"
          text={`<iframe src="${origin}${embedded}" width="600" height="400" title="Game of Life"></iframe>`}
        />
      )}
      {!info.view_only && info.id !== "main" && (
        <p className="hint">To embed this very room, live, make it view-only first.</p>
      )}
      <button type="button" onClick={() => bench.dialog.set("download")}>
        Download a file, a PNG or a GIF
      </button>
    </Dialog>
  );
}

function Copyable({ label, text }: { label: string; text: string }): ReactElement {
  const field = useRef<HTMLInputElement>(null);
  const [isCopied, setCopied] = useState(false);
  // Only a secure page has a clipboard. Elsewhere the text is left selected.
  const copy = (): void => {
    field.current?.select();
    if (isSecureContext)
      navigator.clipboard.writeText(text).then(
        () => setCopied(true),
        () => setCopied(false),
      );
  };
  return (
    <div className="row">
      <label>
        {label}
        <input ref={field} value={text} readOnly data-focus onFocus={(event) => event.target.select()} />
      </label>
      <button type="button" onClick={copy}>
        {isCopied ? "Copied" : isSecureContext ? "Copy" : "Select"}
      </button>
    </div>
  );
}
