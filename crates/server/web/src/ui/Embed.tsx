import type { ReactElement } from "react";

import { COMMANDS } from "../commands";
import { useSignal } from "../signal";
import type { Workbench } from "../workbench";
import { Board } from "./Board";
import { CommandButton, RunButton } from "./buttons";
import { grouped } from "./words";

const LOOKING = [COMMANDS.cursor, COMMANDS.zoomIn, COMMANDS.zoomOut, COMMANDS.fit];
const RUNNING = [...LOOKING, COMMANDS.run];

/**
 * The page inside another site's. That site could trick a player into clicking, so nothing here changes a room, but for
 * pausing one that is this page's own.
 */
export function Embed({ bench, isOwn }: { bench: Workbench; isOwn: boolean }): ReactElement {
  const { room, frame } = bench.session;
  const generation = useSignal(frame)?.header.generation;
  return (
    <div className="work embed">
      <h1 className="unseen">A live pattern of the Game of Life</h1>
      <Board
        bench={bench}
        commands={isOwn ? RUNNING : LOOKING}
        label="The board, view-only. Arrow keys pan, and + and - zoom."
      >
        <div role="group" aria-label="View">
          {isOwn && <RunButton bench={bench} />}
          <span id="generation">{generation && grouped(generation)}</span>
          <CommandButton bench={bench} name="zoomOut" />
          <CommandButton bench={bench} name="zoomIn" />
          <CommandButton bench={bench} name="fit" />
          <a href={isOwn ? `/open${location.hash}` : `/rooms/${room}`} target="_blank">
            Open
          </a>
        </div>
      </Board>
    </div>
  );
}
