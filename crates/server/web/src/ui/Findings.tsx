// What the server finds out about the selection, or else about the whole pattern.

import { type ReactElement, useState } from "react";

import { extentOf, type Offset } from "../board/shapes";
import type { Film, Finding } from "../protocol";
import type { Workbench } from "../workbench";
import { useAnswer } from "./answer";
import { Dialog, Problem } from "./parts";
import { outline } from "./Thumbnail";

interface Props {
  bench: Workbench;
  close: () => void;
}

function subject({ selector }: Workbench): string {
  return selector.area.get() ? "the selection" : "the whole pattern";
}

export function Identify({ bench, close }: Props): ReactElement {
  const { answer, error } = useAnswer(() =>
    bench.session.study<Finding>("identity", bench.selector.area.get()),
  );
  const facts = answer && [
    ["kind", answer.kind],
    ...(answer.name ? [["name", answer.name]] : []),
    ...answer.facts,
  ];
  return (
    <Dialog title={`What ${subject(bench)} is`} close={close}>
      <Problem text={error} />
      <table className="facts" aria-live="polite">
        <tbody>
          {facts?.map(([label, text], index) => (
            <tr key={index}>
              {label ? <th scope="row">{label}</th> : <td />}
              <td>{text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {!facts && !error && <p className="hint">Running it, for up to five seconds…</p>}
    </Dialog>
  );
}

export function Trace({ bench, close }: Props): ReactElement {
  const [steps, setSteps] = useState(4);
  const { answer, error } = useAnswer(
    () => bench.session.study<Film>("trace", bench.selector.area.get(), { steps }),
    steps,
  );
  const [left, top, width, height] = extentOf(answer?.frames.flat() ?? []);
  return (
    <Dialog title={`Trace of ${subject(bench)}`} close={close} wide>
      <label>
        Generations
        <select value={steps} onChange={(event) => setSteps(Number(event.target.value))}>
          {[2, 4, 8, 15, 30, 60].map((count) => (
            <option key={count}>{count}</option>
          ))}
        </select>
      </label>
      <Problem text={error} />
      {answer && <p>{returning(answer)} A hollow cell is newly born.</p>}
      <ol className="trace" tabIndex={0} aria-label="Generations">
        {answer?.frames.map((cells, step) => {
          const before = new Set((answer.frames[step - 1] ?? cells).map(String));
          const isOld = (cell: Offset): boolean => before.has(String(cell));
          const [old, born] = [cells.filter(isOld), cells.filter((cell) => !isOld(cell))];
          return (
            <li key={step}>
              <svg
                className="thumbnail"
                viewBox={`${left - 0.5} ${top - 0.5} ${width + 1} ${height + 1}`}
                aria-hidden
              >
                <path d={outline(old)} />
                <path d={outline(born)} className="born" />
              </svg>
              <strong>{step === 0 ? "Now" : `After ${step}`}</strong>
              <small>
                {step === 0
                  ? `${cells.length} live`
                  : `${born.length} born, ${before.size - old.length} died`}
              </small>
            </li>
          );
        })}
      </ol>
    </Dialog>
  );
}

function returning({ recurrence }: Film): string {
  if (!recurrence) return "The shape does not return in this time.";
  const [after, dx, dy] = recurrence;
  const moves = [
    dx && `${Math.abs(dx)} ${dx > 0 ? "right" : "left"}`,
    dy && `${Math.abs(dy)} ${dy > 0 ? "down" : "up"}`,
  ];
  return `The shape returns after ${after}, ${moves.filter(Boolean).join(" and ") || "in the same place"}.`;
}
