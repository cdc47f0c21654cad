import { useEffect, useState } from "react";

import { sentence } from "../net/api";

/** Asks once, and again for each new `key`. It gives neither an answer nor an error until there is one. */
export function useAnswer<T>(ask: () => Promise<T>, key: unknown = null): { answer?: T; error?: string } {
  const [outcome, setOutcome] = useState<{ answer?: T; error?: string }>({});
  useEffect(() => {
    let isWanted = true;
    ask().then(
      (answer) => isWanted && setOutcome({ answer }),
      (cause) => isWanted && setOutcome({ error: sentence(cause) }),
    );
    return () => void (isWanted = false);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- `ask` is a new function at each render
  }, [key]);
  return outcome;
}
