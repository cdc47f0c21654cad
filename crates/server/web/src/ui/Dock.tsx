import {
  Eraser,
  FlipVertical2,
  Hand,
  Maximize,
  Pause,
  Pencil,
  Play,
  RotateCw,
  Settings2,
  Stamp,
  StepBack,
  StepForward,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import type { ReactElement, Ref } from "react";

import type { Editor, Tool } from "../board/editor";
import { type Panel, pauseOrRun, stepBack } from "../board/keys";
import { mirrored, turned } from "../board/shapes";
import { useSignal } from "../signal";
import { IconButton } from "./parts";
import { Thumbnail } from "./Stamps";
import { States } from "./States";

interface Props {
  editor: Editor;
  open: (panel: Panel) => void;
  ref: Ref<HTMLDivElement>;
}

/** The tools, which lie over the bottom of the board. */
export function Dock({ editor, open, ref }: Props): ReactElement {
  const { session } = editor;
  const tool = useSignal(editor.tool);
  const stamp = useSignal(editor.stamp);
  const info = useSignal(session.info);
  const choice = (it: Tool) => ({ "aria-pressed": tool === it, onClick: () => editor.tool.set(it) });
  return (
    <div className="dock" ref={ref}>
      {tool === "stamp" && (
        <div role="group" aria-label="Stamp" className="stamping">
          <span>{stamp?.name}</span>
          <IconButton
            icon={RotateCw}
            label="Rotate"
            shortcut="R"
            onClick={() => editor.reshapeStamp(turned)}
          />
          <IconButton
            icon={FlipVertical2}
            label="Mirror"
            shortcut="M"
            onClick={() => editor.reshapeStamp(mirrored)}
          />
          {stamp && <Thumbnail cells={stamp.cells} />}
        </div>
      )}
      {info && info.states.length > 0 && <States editor={editor} states={info.states} />}
      <div role="group" aria-label="Tools">
        <IconButton icon={Pencil} label="Draw" shortcut="D" {...choice("pencil")} />
        <IconButton icon={Eraser} label="Erase" shortcut="E" {...choice("eraser")} />
        <IconButton
          icon={Stamp}
          label="Stamps"
          shortcut="S"
          {...choice("stamp")}
          onClick={() => open("stamps")}
        />
        <IconButton icon={Hand} label="Pan" shortcut="H" {...choice("hand")} />
        <hr />
        <IconButton icon={ZoomOut} label="Zoom out" shortcut="-" onClick={() => editor.zoom(1 / 1.5)} />
        <IconButton icon={ZoomIn} label="Zoom in" shortcut="+" onClick={() => editor.zoom(1.5)} />
        <IconButton icon={Maximize} label="Fit" shortcut="F" onClick={editor.fit} />
      </div>
      {info && session.isOwner && (
        <div role="group" aria-label="Owner's controls">
          <IconButton icon={StepBack} label="Step back" shortcut="," onClick={() => stepBack(editor)} />
          <IconButton
            icon={info.paused ? Play : Pause}
            label={info.paused ? "Run" : "Pause"}
            shortcut="P"
            onClick={() => pauseOrRun(editor)}
          />
          <IconButton
            icon={StepForward}
            label="Step on"
            shortcut="."
            onClick={() => session.act({ action: "step" })}
          />
          <IconButton icon={Settings2} label="Room settings" onClick={() => open("settings")} />
        </div>
      )}
    </div>
  );
}
