import type { ReactElement } from "react";

import type { Editor } from "../board/editor";
import type { CellState } from "../protocol";
import { useSignal } from "../signal";
import { Swatch } from "./parts";

/** Up to this many states each get a button. More get a list. */
const MOST_BUTTONS = 7;

/** Chooses the state to draw in. */
export function States({ editor, states }: { editor: Editor; states: CellState[] }): ReactElement {
  useSignal(editor.chosenState);
  const choose = (state: number): void => {
    editor.chosenState.set(state);
    if (editor.tool.get() !== "stamp") editor.tool.set("pencil");
  };
  const choices = states
    .map(({ colour, name }, state) => ({ state, colour, label: `${state}${name ? `: ${name}` : ""}` }))
    .slice(1);
  return (
    <div role="group" aria-label="State to draw in" className="states">
      {choices.length > MOST_BUTTONS ? (
        <>
          <Swatch colour={states[editor.pen]!.colour} />
          <select
            aria-label="State"
            value={editor.pen}
            onChange={(event) => choose(Number(event.target.value))}
          >
            {choices.map(({ state, label }) => (
              <option key={state} value={state}>
                {label}
              </option>
            ))}
          </select>
        </>
      ) : (
        choices.map(({ state, colour, label }) => (
          <button
            key={state}
            type="button"
            className="quiet"
            aria-label={`State ${label}`}
            title={`State ${label}`}
            aria-keyshortcuts={String(state)}
            aria-pressed={editor.pen === state}
            onClick={() => choose(state)}
          >
            <Swatch colour={colour} />
            {state}
          </button>
        ))
      )}
    </div>
  );
}
