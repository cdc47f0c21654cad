// Buttons for the commands.

import { Pause, Play } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";

import { type CommandName, COMMANDS, perform, shownKey } from "../commands";
import { useSignal } from "../signal";
import type { Workbench } from "../workbench";
import { IconButton } from "./parts";

interface Props extends Partial<ComponentProps<typeof IconButton>> {
  bench: Workbench;
  name: CommandName;
  /** Whether its label is written out. */
  isWordy?: boolean;
}

export function CommandButton({ bench, name, isWordy, children, ...rest }: Props): ReactElement {
  const command = COMMANDS[name];
  const keys = command.keys[0]!.replace("Ctrl", "Control");
  return (
    <IconButton
      icon={command.icon!}
      label={command.label}
      shortcut={shownKey(command)}
      aria-keyshortcuts={keys}
      onClick={() => perform(bench, command)}
      {...rest}
    >
      {isWordy && <span>{command.label}</span>}
      {children}
    </IconButton>
  );
}

/** Several, with their labels written out. Those in `pressed` are switches. */
export function Commands({
  bench,
  names,
  pressed = {},
}: {
  bench: Workbench;
  names: CommandName[];
  pressed?: Partial<Record<CommandName, boolean>>;
}): ReactElement {
  return (
    <div className="commands">
      {names.map((name) => (
        <CommandButton key={name} bench={bench} name={name} isWordy aria-pressed={pressed[name]} />
      ))}
    </div>
  );
}

export function RunButton({ bench }: { bench: Workbench }): ReactElement {
  const isPaused = useSignal(bench.session.info)?.paused;
  return (
    <CommandButton
      bench={bench}
      name="run"
      icon={isPaused ? Play : Pause}
      label={isPaused ? "Run" : "Pause"}
    />
  );
}
