import { type ReactElement, useState } from "react";

import type { Fate, RoomInfo } from "../../protocol";
import type { Workbench } from "../../workbench";
import { Commands } from "../buttons";
import { RuleForm } from "../parts";

const FATES: Record<Fate, string> = {
  deadly: "dies",
  fragile: "stays as it is",
  perfect: "lives",
  flipping: "changes",
};
/** By the number of counts that a cell can have. */
const NEIGHBOURHOODS: Record<number, string> = { 5: "V", 7: "H", 9: "" };

function spelling(fates: Fate[]): string {
  const counts = (...some: Fate[]): string =>
    fates.map((fate, count) => (some.includes(fate) ? count : "")).join("");
  return `B${counts("perfect", "flipping")}/S${counts("perfect", "fragile")}${NEIGHBOURHOODS[fates.length]}`;
}

export function RuleEditor({ bench, info }: { bench: Workbench; info: RoomInfo }): ReactElement {
  const { session } = bench;
  // Until the server has a change, the next one has to build on it.
  const [draft, setDraft] = useState<{ fates: Fate[]; over: RoomInfo } | null>(null);
  const fates = draft?.over === info ? draft.fates : info.fates;
  const choose = (changed: Fate[]): void => {
    setDraft({ fates: changed, over: info });
    session
      .attempt({ action: "rule", rule: spelling(changed) })
      .catch((error) => (setDraft(null), session.complain(error)));
  };
  return (
    <>
      <fieldset disabled={!session.isOwner}>
        <RuleForm session={session} law={info.rule} />
        {fates ? (
          <table className="fates">
            <caption>What each number of live neighbours does to a cell</caption>
            <thead>
              <tr>
                <td />
                {Object.entries(FATES).map(([fate, meaning]) => (
                  <th key={fate} scope="col">
                    {fate}
                    <small>{meaning}</small>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {fates.map((chosen, count) => (
                <tr key={count}>
                  <th scope="row">{count}</th>
                  {(Object.keys(FATES) as Fate[]).map((fate) => (
                    <td key={fate}>
                      <input
                        type="radio"
                        name={`fate ${count}`}
                        aria-label={`${count} is ${fate}`}
                        checked={fate === chosen}
                        onChange={() => choose(fates.with(count, fate))}
                      />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        ) : (
          <p className="hint">
            This rule does more than count live neighbours, so it has no table of counts.
          </p>
        )}
      </fieldset>
      {!session.isOwner && <p className="hint">Only the owner can change the rule.</p>}
      {!session.isOwner && <Commands bench={bench} names={["fork"]} />}
    </>
  );
}
