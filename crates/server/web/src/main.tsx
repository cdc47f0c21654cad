import { createRoot } from "react-dom/client";

import { sentence } from "./net/api";
import { Identity } from "./net/identity";
import { makeRoom } from "./net/rooms";
import { Session } from "./net/session";
import { prefersStillness } from "./theme";
import { App } from "./ui/App";
import { Embed } from "./ui/Embed";
import { Workbench } from "./workbench";

const root = createRoot(document.getElementById("root")!);

/** A page is one room: `/`, `/rooms/ID` or `/embed/ID`. For `/open` or `/embed` alone, the link after `#` makes one. */
async function start(): Promise<void> {
  const [, kind, id] = location.pathname.split("/");
  const [identity, hash, isEmbedded] = [
    new Identity(),
    new URLSearchParams(location.hash.slice(1)),
    kind === "embed",
  ];
  const isFromLink = !id && (kind === "open" || isEmbedded);
  const linked = {
    title: "From a link",
    link: hash.get("p") ?? "",
    paused: !isEmbedded || prefersStillness(),
  };
  const room = isFromLink ? await makeRoom(identity, linked) : id || "main";
  if (kind === "open") history.replaceState(null, "", `/rooms/${room}`);
  const bench = new Workbench(new Session(identity, room, isEmbedded), hash.get("v"));
  root.render(isEmbedded ? <Embed bench={bench} isOwn={isFromLink} /> : <App bench={bench} />);
}

start().catch((error) =>
  root.render(
    <main className="failure">
      <h1>This link did not open</h1>
      <p role="alert">{sentence(error)}</p>
      <a href="/" target="_top">
        Go to the main board
      </a>
    </main>,
  ),
);
