import type { Problem, Stored } from "../protocol";
import { Refusal } from "./api";

/** The server remembers an id for an hour, so a request that is given up sooner never lands twice. */
const GIVE_UP_MS = 10 * 60_000;
const RETRY_MS = 700;

/** Tries once, under this id. */
export type Send = (id: string) => Promise<Stored | Problem>;

/** Sends requests in order, and each again and again under one id, until it is stored or refused for good. */
export class Outbox {
  private last: Promise<unknown> = Promise.resolve();

  /** Gives the request's position in the room's log, or throws a `Refusal`. */
  post(send: Send, onDelay: (cause: Refusal) => void): Promise<bigint> {
    const id = crypto.getRandomValues(new BigUint64Array(1)).join("");
    const deadline = Date.now() + GIVE_UP_MS;
    const stored = this.last.then(async () => {
      let refusal = Refusal.unreachable();
      while (Date.now() < deadline) {
        try {
          const answer = await send(id);
          if ("position" in answer) return BigInt(answer.position);
          refusal = Refusal.of(answer);
        } catch (error) {
          refusal = error instanceof Refusal ? error : Refusal.unreachable();
        }
        // A token that has expired is renewed when the socket connects again.
        if (!refusal.isPassing && refusal.status !== 401) break;
        onDelay(refusal);
        await new Promise((resolve) => setTimeout(resolve, refusal.retryAfterMs ?? RETRY_MS));
      }
      throw refusal;
    });
    this.last = stored.catch(() => null);
    return stored;
  }
}
