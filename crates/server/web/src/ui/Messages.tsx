import { type ReactElement, useEffect } from "react";

import { useSignal } from "../signal";
import type { Workbench } from "../workbench";
import { CommandButton } from "./buttons";
import { grouped } from "./words";

const TOAST_MS = 4000;
const READING_MS_PER_CHARACTER = 60;

/** What lies over the top of the board: what is wrong for as long as it is, and what has just happened. */
export function Messages({ bench }: { bench: Workbench }): ReactElement {
  const { session } = bench;
  const trouble = useSignal(session.trouble);
  const { notice, jump } = useSignal(session.info) ?? {};
  const [past, quiz] = [useSignal(session.past), useSignal(bench.teacher.quiz)];
  const isClosed = useSignal(session.connection) === "closed";
  const toast = useSignal(session.toast);
  useEffect(() => {
    const timer = setTimeout(
      () => session.toast.set(null),
      TOAST_MS + READING_MS_PER_CHARACTER * (toast?.text.length ?? 0),
    );
    return () => clearTimeout(timer);
  }, [session, toast]);
  return (
    <div className="messages" role="status">
      {trouble && (
        <p className="warning">
          {trouble} {isClosed && session.room !== "main" && <a href="/">Go to the main board</a>}
        </p>
      )}
      {notice && <p className="warning">The server paused this room: {notice}.</p>}
      {jump && (
        <p className="doing">
          <label>
            Going to generation {grouped(jump.goal)}: at {grouped(jump.reached)}
            <progress value={jump.reached} max={jump.goal} />
          </label>
          {session.isOwner && <CommandButton bench={bench} name="cancelJump" isWordy />}
        </p>
      )}
      {past !== null && !quiz && (
        <p className="doing">
          Only you are looking back. <CommandButton bench={bench} name="now" isWordy />
        </p>
      )}
      {toast && <p>{toast.text}</p>}
    </div>
  );
}
