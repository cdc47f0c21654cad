import { type ReactElement, useEffect } from "react";

import { acceptPatterns } from "../board/exchange";
import { COMMANDS } from "../commands";
import { useSignal } from "../signal";
import type { Workbench } from "../workbench";
import { Panel } from "./bench/Panel";
import { Board } from "./Board";
import { Dock } from "./Dock";
import { Copied, Download, Open } from "./Files";
import { Identify, Trace } from "./Findings";
import { Header } from "./Header";
import { Help } from "./Help";
import { NewRoom } from "./NewRoom";
import { People } from "./People";
import { RoomSettings } from "./RoomSettings";
import { Share } from "./Share";
import { Stamps } from "./Stamps";

const ALL_COMMANDS = Object.values(COMMANDS);

export function App({ bench }: { bench: Workbench }): ReactElement {
  const { session } = bench;
  const [dialog, info, tab] = [useSignal(bench.dialog), useSignal(session.info), useSignal(bench.tab)];
  useEffect(() => {
    const ending = new AbortController();
    acceptPatterns(bench, ending.signal);
    return () => ending.abort();
  }, [bench]);

  const close = (): void => bench.dialog.set(null);
  return (
    <>
      <title>{info?.title ? `${info.title} · lifeloom` : "lifeloom"}</title>
      <Header bench={bench} />
      <div className="work">
        <Board
          bench={bench}
          commands={ALL_COMMANDS}
          label="The board. Arrow keys move the cursor, Enter draws, and ? lists all keys."
        >
          <Dock bench={bench} />
        </Board>
        {tab && info && <Panel bench={bench} tab={tab} info={info} />}
      </div>
      {dialog === "help" && <Help rule={info?.rule.split(":")[0]} close={close} />}
      {dialog === "stamps" && <Stamps editor={bench.editor} close={close} />}
      {dialog === "people" && <People session={session} close={close} />}
      {dialog === "open" && <Open bench={bench} close={close} />}
      {dialog === "copied" && <Copied bench={bench} close={close} />}
      {dialog === "identify" && <Identify bench={bench} close={close} />}
      {dialog === "trace" && <Trace bench={bench} close={close} />}
      {dialog === "new room" && <NewRoom session={session} source={null} close={close} />}
      {info && dialog === "download" && <Download bench={bench} info={info} close={close} />}
      {info && dialog === "share" && <Share bench={bench} info={info} close={close} />}
      {info && dialog === "settings" && <RoomSettings session={session} info={info} close={close} />}
      {info && dialog === "fork" && <NewRoom session={session} source={info} close={close} />}
    </>
  );
}
