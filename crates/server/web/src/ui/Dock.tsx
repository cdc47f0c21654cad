import type { ReactElement } from "react";

import type { Stamp } from "../board/editor";
import { open } from "../board/exchange";
import { sizeOf } from "../board/shapes";
import type { CommandName } from "../commands";
import { useSignal } from "../signal";
import type { Workbench } from "../workbench";
import { CommandButton, RunButton } from "./buttons";
import { States } from "./States";
import { Thumbnail } from "./Thumbnail";
import { grouped } from "./words";

export function Dock({ bench }: { bench: Workbench }): ReactElement {
  const { session, editor } = bench;
  const [tool, stamp, area] = [
    useSignal(editor.tool),
    useSignal(editor.stamp),
    useSignal(bench.selector.area),
  ];
  const [info, isTeaching, tab] = [
    useSignal(session.info),
    useSignal(bench.teacher.isOn),
    useSignal(bench.tab),
  ];
  const buttons = (...names: CommandName[]): ReactElement[] =>
    names.map((name) => <CommandButton key={name} bench={bench} name={name} />);
  return (
    <>
      <div className="extras">
        {isTeaching && <Teaching bench={bench} />}
        {tool === "stamp" && stamp && <Stamping bench={bench} stamp={stamp} />}
        {tool !== "stamp" && area && (
          <div role="group" aria-label="Selection" className="selection">
            <span>
              {sizeOf(area)
                .map((side) => grouped(`${side}`))
                .join(" × ")}
            </span>
            {buttons("copy", "rotate", "mirror", "clear", "identify", "letGo")}
          </div>
        )}
      </div>
      {info && info.states.length > 0 && <States editor={editor} states={info.states} />}
      <div role="group" aria-label="Tools">
        {(["pencil", "eraser", "stamp", "hand"] as const).map((name) => (
          <CommandButton key={name} bench={bench} name={name} aria-pressed={tool === name} />
        ))}
        <hr />
        <span className="unless-touch">{buttons("zoomOut", "zoomIn")}</span>
        {buttons("fit")}
        <CommandButton bench={bench} name="workbench" aria-expanded={tab !== null} />
      </div>
      {info && session.isOwner && (
        <div role="group" aria-label="Owner's controls">
          {buttons("stepBack")}
          <RunButton bench={bench} />
          {buttons("stepOn", "settings")}
        </div>
      )}
    </>
  );
}

function Stamping({ bench, stamp }: { bench: Workbench; stamp: Stamp }): ReactElement {
  const { source, name, cells } = stamp;
  const rule = useSignal(bench.session.info)?.rule.split(":")[0];
  return (
    <div role="group" aria-label="Stamp" className="stamping">
      <span>{name}</span>
      <CommandButton bench={bench} name="rotate" />
      <CommandButton bench={bench} name="mirror" />
      {cells.length > 0 && <Thumbnail cells={cells} />}
      {source && (
        <button type="button" onClick={() => open(bench, [source.file])}>
          {source.rule === rule ? "Open as a room" : `Open under its own rule, ${source.rule.slice(0, 24)}`}
        </button>
      )}
      <CommandButton bench={bench} name="letGo" />
    </div>
  );
}

function Teaching({ bench }: { bench: Workbench }): ReactElement {
  const { teacher, editor } = bench;
  const [quiz, aim, { scale }] = [
    useSignal(teacher.quiz),
    useSignal(editor.aim),
    useSignal(bench.viewer.camera),
  ];
  useSignal(teacher.lesson);
  return (
    <div role="group" aria-label="Lesson" className="lesson">
      <span aria-live="polite">{scale < 4 ? "Zoom in to see the counters." : teacher.comment(aim)}</span>
      <CommandButton bench={bench} name={quiz && !quiz.isChecked ? "check" : "quiz"} isWordy />
      <CommandButton
        bench={bench}
        name="letGo"
        label="End the lesson"
        shortcut="L"
        aria-keyshortcuts="l"
        onClick={() => teacher.toggle()}
      />
    </div>
  );
}
