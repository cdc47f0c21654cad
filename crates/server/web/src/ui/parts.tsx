// Small pieces that several views share.

import { type LucideIcon, X } from "lucide-react";
import {
  type ComponentProps,
  type ReactElement,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";

import { sentence } from "../net/api";
import type { Session } from "../net/session";

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  /** The key that does the same. */
  shortcut?: string;
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  children,
  ...rest
}: IconButtonProps): ReactElement {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" className="quiet" aria-label={label} title={title} {...rest}>
      <Icon size={19} aria-hidden />
      {children}
    </button>
  );
}

interface DialogProps {
  title: string;
  close: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** It is open for as long as it is rendered. The browser keeps the focus inside, and gives it back. */
export function Dialog({ title, close, wide, children }: DialogProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-focus]")?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={wide ? "wide" : ""}
      aria-labelledby={heading}
      onClose={close}
      closedby="any"
    >
      <header>
        <h2 id={heading}>{title}</h2>
        <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </header>
      <div className="content" tabIndex={0}>
        {children}
      </div>
    </dialog>
  );
}

interface FormProps {
  /** If it throws, the form shows why. */
  submit: (field: (name: string) => string) => Promise<void>;
  children: ReactNode;
}

export function Form({ submit, children }: FormProps): ReactElement {
  const [error, setError] = useState<string | null>(null);
  const [isBusy, setBusy] = useState(false);
  return (
    <form
      aria-busy={isBusy}
      onSubmit={(event) => {
        event.preventDefault();
        if (isBusy) return;
        const data = new FormData(event.currentTarget, event.nativeEvent.submitter);
        setBusy(true);
        submit((name) => ((data.get(name) as string | null) ?? "").trim())
          .then(() => null, sentence)
          .then(setError)
          .finally(() => setBusy(false))
          .catch(reportError);
      }}
    >
      {children}
      <Problem text={error} />
    </form>
  );
}

export function Problem({ text }: { text?: string | null }): ReactNode {
  return (
    text && (
      <p className="error" role="alert">
        {text}
      </p>
    )
  );
}

/** For when a dialog has put something in the player's hand. It waits for the dialog to go. */
export function focusBoard(): void {
  requestAnimationFrame(() => document.querySelector("canvas")?.focus());
}

export function Swatch({ colour }: { colour: string }): ReactElement {
  return <span className="swatch" style={{ background: colour }} />;
}

const SPEEDS = [0.1, 0.5, 1, 2, 5, 10, 20, 30, 60, 1000, 1e6, 1e9];

export function SpeedField({ speed, ...rest }: { speed: number } & ComponentProps<"select">): ReactElement {
  return (
    <label>
      Speed
      <select name="speed" defaultValue={speed} {...rest}>
        {[...new Set([...SPEEDS, speed])]
          .sort((a, b) => a - b)
          .map((choice) => (
            <option key={choice} value={choice}>
              {choice < 1
                ? `every ${+(1 / choice).toFixed(2)} seconds`
                : `${choice.toLocaleString("en")} a second`}
            </option>
          ))}
      </select>
    </label>
  );
}

/** `law` may have a board after its colon, which is left out. */
export function RuleField({ law }: { law: string }): ReactElement {
  return (
    <label>
      Rule
      <input
        name="rule"
        defaultValue={law.split(":")[0]}
        list="rules"
        required
        spellCheck={false}
        autoComplete="off"
      />
      <datalist id="rules">
        {[
          "Life",
          "HighLife",
          "Day & Night",
          "Seeds",
          "Maze",
          "Replicator",
          "Just Friends",
          "B2/S34H",
          "Brian's Brain",
          "Star Wars",
          "WireWorld",
          "Langtons-Ant",
          "LifeHistory",
          "Bosco's Rule",
        ].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </label>
  );
}

/** Changes the room's rule. */
export function RuleForm({ session, law }: { session: Session; law: string }): ReactElement {
  return (
    <Form submit={(field) => session.attempt({ action: "rule", rule: field("rule") })}>
      <div className="row">
        <RuleField key={law} law={law} />
        <button>Change</button>
      </div>
    </Form>
  );
}
