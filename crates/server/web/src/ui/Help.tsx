import type { ReactElement } from "react";

import { type Command, GROUPS, shownKey } from "../commands";
import { Dialog } from "./parts";

export function Help({ rule, close }: { rule: string | undefined; close: () => void }): ReactElement {
  return (
    <Dialog title="How to play" close={close} wide>
      <p>
        In Conway’s Game of Life, at each tick a live cell with two or three live neighbours survives, and an
        empty cell with exactly three is born, in the mean of their colours. All others die. Everyone here
        shares the board.
      </p>
      {rule && rule !== "B3/S23" && (
        <p>
          This room has a rule of its own, {rule}.{" "}
          {/^B\d*\/S/.test(rule) &&
            "The digits after B are the numbers of neighbours with which a cell is born, and those after S the numbers with which it survives."}
        </p>
      )}
      <p>
        Click or drag to draw; start on a live cell to erase. A stroke lands whole when you let go, and
        holding Shift joins several into one. Zoom with the wheel or a pinch, and pan with the right button or
        two fingers.
      </p>
      <p>
        Drop a pattern file on the board to open it, or paste its text. The workbench (W) has everything else.
      </p>
      {Object.entries(GROUPS).map(([group, commands]) => (
        <section key={group}>
          <h3>{group}</h3>
          <dl className="keys">
            {Object.values<Command>(commands).map((command) => (
              <div key={command.label}>
                <dt>
                  <kbd>{shownKey(command)}</kbd>
                </dt>
                <dd>{command.label}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </Dialog>
  );
}
