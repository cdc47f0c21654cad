import type { ReactElement } from "react";

import type { RoomInfo } from "../../protocol";
import { useSignal } from "../../signal";
import type { Tab, Workbench } from "../../workbench";
import { CommandButton, Commands } from "../buttons";
import { Plot } from "./Plot";
import { RuleEditor } from "./RuleEditor";
import { Time } from "./Time";
import { X } from "lucide-react";

const TABS: Tab[] = ["Edit", "Time", "Learn", "Rule"];

/** The side panel, which has all that the first screen leaves out. */
export function Panel({ bench, tab, info }: { bench: Workbench; tab: Tab; info: RoomInfo }): ReactElement {
  const [tool, teach] = [useSignal(bench.editor.tool), useSignal(bench.teacher.isOn)];
  return (
    <aside aria-label="Workbench">
      <div className="tabs" role="group" aria-label="Parts of the workbench">
        {TABS.map((name) => (
          <button
            key={name}
            type="button"
            className="quiet"
            aria-pressed={name === tab}
            onClick={() => bench.tab.set(name)}
          >
            {name}
          </button>
        ))}
        <CommandButton bench={bench} name="workbench" icon={X} label="Close the workbench" />
      </div>
      <div className="content">
        {tab === "Edit" && (
          <>
            <Commands
              bench={bench}
              names={["select", "selectAll", "undo", "redo", "paste", "open", "download"]}
              pressed={{ select: tool === "select" }}
            />
            <h2>With the selection</h2>
            <Commands
              bench={bench}
              names={["copy", "cut", "rotate", "mirror", "flip", "fill", "clear", "crop"]}
            />
            <p className="hint">
              Drag a selection to move it. What you copy is RLE, which Golly and forums take.
            </p>
          </>
        )}
        {tab === "Time" && <Time bench={bench} />}
        {tab === "Learn" && (
          <>
            <Plot clock={bench.clock} />
            <h2>The next generation</h2>
            <Commands bench={bench} names={["teach", "quiz"]} pressed={{ teach }} />
            <h2>The selection, or else all cells</h2>
            <Commands bench={bench} names={["identify", "trace"]} />
          </>
        )}
        {tab === "Rule" && <RuleEditor key={info.fates?.length} bench={bench} info={info} />}
      </div>
    </aside>
  );
}
