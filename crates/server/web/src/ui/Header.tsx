import { Moon, Sun } from "lucide-react";
import { type ReactElement, useEffect, useRef } from "react";

import glider from "../glider.svg";
import type { Session } from "../net/session";
import { useSignal } from "../signal";
import { theme } from "../theme";
import type { Workbench } from "../workbench";
import { CommandButton } from "./buttons";
import { Swatch } from "./parts";
import { boardName, expiry, grouped, roomName } from "./words";

const CONNECTIONS = {
  connecting: "Connecting",
  live: "Live",
  reconnecting: "Reconnecting",
  closed: "Closed",
  stalled: "Stalled",
};

export function Header({ bench }: { bench: Workbench }): ReactElement {
  const { session } = bench;
  const info = useSignal(session.info);
  const people = useSignal(session.people);
  const me = useSignal(session.identity.guest)?.player;
  const isDark = useSignal(theme) === "dark";
  const facts = info
    ? [info.rule.split(":")[0], boardName(info.board), info.view_only && "view-only", expiry(info)]
    : [];
  return (
    <header className="top">
      <div className="room">
        <a href="/" title="The main board">
          <img src={glider} alt="lifeloom: the main board" width={28} height={28} />
        </a>
        <div>
          <h1>{info ? roomName(info) : "lifeloom"}</h1>
          <p>{facts.filter(Boolean).join(" · ")}</p>
        </div>
      </div>
      <Figures session={session} />
      <nav aria-label="Room">
        <CommandButton bench={bench} name="people" aria-label={undefined}>
          <span className="unseen">People:</span>
          <span className="count">{grouped(people.count)}</span>
          {me && (
            <span className="me">
              <Swatch colour={me.colour} />
              <bdi>{me.name}</bdi>
            </span>
          )}
        </CommandButton>
        <CommandButton bench={bench} name="share" disabled={!info} />
        <CommandButton bench={bench} name="fork" disabled={!info} />
        <CommandButton
          bench={bench}
          name="theme"
          icon={isDark ? Sun : Moon}
          label={isDark ? "Light theme" : "Dark theme"}
        />
        <CommandButton bench={bench} name="help" />
        <CommandButton bench={bench} name="newRoom" className="primary">
          <span className="wordy">New room</span>
        </CommandButton>
      </nav>
    </header>
  );
}

/** On its own, because it changes with every frame. */
function Figures({ session }: { session: Session }): ReactElement {
  const header = useSignal(session.frame)?.header;
  const connection = useSignal(session.connection);
  const state = useSignal(session.trouble) && connection === "live" ? "stalled" : connection;
  return (
    <dl className="figures">
      <div>
        <dt>Generation</dt>
        <dd id="generation">{header ? grouped(header.generation) : "–"}</dd>
      </div>
      <div>
        <dt>Population</dt>
        <dd id="population">{header ? grouped(header.population) : "–"}</dd>
      </div>
      <div>
        <dt>Next tick</dt>
        <dd id="tick">{state === "live" ? <NextTick session={session} /> : "–"}</dd>
      </div>
      <div>
        <dt>Connection</dt>
        <dd id="connection" className={state} aria-live="polite">
          {CONNECTIONS[state]}
        </dd>
      </div>
    </dl>
  );
}

function NextTick({ session }: { session: Session }): ReactElement {
  const info = useSignal(session.info);
  if (!info || info.paused) return <>Paused</>;
  if (info.speed > 60) return <>{info.speed.toLocaleString("en", { notation: "compact" })} gen/s</>;
  return info.speed > 2 ? (
    <>{Math.round(1000 / info.speed)} ms</>
  ) : (
    <Countdown session={session} interval={1000 / info.speed} />
  );
}

function Countdown({ session, interval }: { session: Session; interval: number }): ReactElement {
  const text = useRef<HTMLSpanElement>(null);
  const ring = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    const timer = setInterval(() => {
      const frame = session.frame.get();
      const left = Math.max(
        0,
        frame ? frame.arrived + (frame.header.next_tick_ms ?? 0) - performance.now() : 0,
      );
      text.current!.textContent = `${(left / 1000).toFixed(1)} s`;
      ring.current!.style.setProperty("--done", `${1 - left / interval}turn`);
    }, 50);
    return () => clearInterval(timer);
  }, [session, interval]);
  return (
    <>
      <span ref={ring} className="ring" />
      <span ref={text} />
    </>
  );
}
