import type { ReactElement } from "react";

import { SHORTCUTS } from "../board/keys";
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
      <dl className="keys">
        {SHORTCUTS.map(({ keys, label, does }) => (
          <div key={does}>
            <dt>
              <kbd>{label ?? keys[0]}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
