import { type ReactElement, type ReactNode, useEffect, useRef } from "react";

import { Painter } from "../board/painter";
import { followPointers } from "../board/pointers";
import { type Command, handleKey } from "../commands";
import { useSignal } from "../signal";
import type { Workbench } from "../workbench";
import { Messages } from "./Messages";

interface Props {
  bench: Workbench;
  /** Those that have their keys on this page. */
  commands: Command[];
  label: string;
  /** The tools, which lie over the bottom of the board. */
  children: ReactNode;
}

export function Board({ bench, commands, label, children }: Props): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const dock = useRef<HTMLDivElement>(null);
  const tool = useSignal(bench.editor.tool);
  useEffect(() => {
    const [board, tools, ending] = [canvas.current!, dock.current!, new AbortController()];
    const stopPainting = new Painter(board, bench).start();
    const sizes = new ResizeObserver(() => {
      const { width, height } = board.getBoundingClientRect();
      bench.viewer.resize([width, height], tools.offsetHeight);
    });
    [board, tools].forEach((element) => sizes.observe(element));
    followPointers(board, bench, ending.signal);
    addEventListener("keydown", (event) => handleKey(event, bench, commands), { signal: ending.signal });
    return () => {
      stopPainting();
      sizes.disconnect();
      ending.abort();
    };
  }, [bench, commands]);
  return (
    <main>
      <canvas ref={canvas} className={tool} tabIndex={0} role="application" aria-label={label} />
      <Whereabouts bench={bench} />
      <Messages bench={bench} />
      <div className="dock" ref={dock}>
        {children}
      </div>
    </main>
  );
}

/** On its own, because it changes with every move of the mouse. */
function Whereabouts({ bench }: { bench: Workbench }): ReactElement {
  const aim = useSignal(bench.editor.aim);
  const { scale } = useSignal(bench.viewer.camera);
  const cells = (1 / scale).toLocaleString("en", { notation: "compact", maximumSignificantDigits: 2 });
  return (
    <p className="whereabouts">
      {scale < 1 && <span className="scale">{cells} cells a pixel</span>}
      {aim && <span className="place">{aim.join(", ")}</span>}
      <span className="unseen" aria-live="polite">
        {useSignal(bench.spoken)}
      </span>
    </p>
  );
}
