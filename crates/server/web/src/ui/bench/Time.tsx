import type { ReactElement } from "react";

import { useSignal } from "../../signal";
import type { Workbench } from "../../workbench";
import { Commands } from "../buttons";
import { Form } from "../parts";
import { grouped } from "../words";
import { Plot } from "./Plot";

/** The most places that the timeline's handle has. */
const STOPS = 2000n;

export function Time({ bench }: { bench: Workbench }): ReactElement {
  const { session, clock } = bench;
  const [follow, doubling, past] = [
    useSignal(bench.viewer.isFollowing),
    useSignal(clock.isDoubling),
    useSignal(session.past),
  ];
  const jump = async (field: (name: string) => string): Promise<void> => {
    await session.attempt({ action: "jump", generation: field("generation") });
    session.past.set(null);
    (document.activeElement as HTMLElement).blur();
  };
  return (
    <>
      <Timeline bench={bench} />
      {past !== null && <Commands bench={bench} names={session.isOwner ? ["now", "rewind"] : ["now"]} />}
      <Commands
        bench={bench}
        names={
          session.isOwner
            ? ["slower", "faster", "doubling", "follow"]
            : ["stepBack", "stepOn", "follow", "fork"]
        }
        pressed={{ follow, doubling }}
      />
      {session.isOwner ? (
        <Form submit={jump}>
          <div className="row">
            <label>
              Go to generation
              <input name="generation" placeholder="1000, 1e9 or 2^40" required autoComplete="off" />
            </label>
            <button>Go</button>
          </div>
        </Form>
      ) : (
        <p className="hint">
          Only the owner can change the speed or jump ahead. Fork the room to have your own.
        </p>
      )}
      <Plot clock={clock} />
    </>
  );
}

function Timeline({ bench }: { bench: Workbench }): ReactElement {
  const header = useSignal(bench.session.frame)?.header;
  const [earliest, latest] = [BigInt(header?.earliest ?? 0), BigInt(header?.latest ?? 0)];
  const [span, shown] = [latest - earliest, useSignal(bench.session.past) ?? latest];
  const stops = span < STOPS ? span : STOPS;
  return (
    <label>
      Timeline, from {grouped(earliest)} to {grouped(latest)}
      <input
        type="range"
        max={`${stops}`}
        value={`${span && ((shown - earliest) * stops + span - 1n) / span}`}
        disabled={span === 0n}
        aria-valuetext={`generation ${shown}`}
        onChange={(event) => bench.clock.lookAt(earliest + (BigInt(event.target.value) * span) / stops)}
      />
    </label>
  );
}
