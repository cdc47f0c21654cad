import type { Problem } from "../protocol";

/** A request that the server did not do. The status is 0 if it was not reached. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly retryAfterMs: number | null = null,
  ) {
    super(message);
  }

  static of(problem: Problem): Refusal {
    return new Refusal(problem.status, problem.error, problem.retry_after_ms);
  }

  static unreachable(): Refusal {
    return new Refusal(0, "the server cannot be reached");
  }

  /** Whether the same request may work later. */
  get isPassing(): boolean {
    return this.status === 0 || this.status === 429 || this.status > 500;
  }
}

/** A GET or, with a body or files, a POST. It throws only a `Refusal`. */
export async function fetched(path: string, body?: object | File[], token?: string): Promise<Blob> {
  const form = new FormData();
  if (Array.isArray(body)) body.forEach((file: File) => form.append("file", file));
  const post = body && {
    method: "POST",
    headers: token ? { Authorization: `Bearer ${token}` } : undefined,
    body: Array.isArray(body) ? form : JSON.stringify(body),
  };
  let problem: Problem;
  try {
    const response = await fetch(`/api/${path}`, { ...post, signal: AbortSignal.timeout(30_000) });
    if (response.ok) return await response.blob();
    problem = (await response.json()) as Problem;
  } catch {
    throw Refusal.unreachable();
  }
  throw Refusal.of(problem);
}

/** The same, for an answer in JSON. */
export async function request<T>(path: string, body?: object | File[], token?: string): Promise<T> {
  return JSON.parse(await (await fetched(path, body, token)).text()) as T;
}

/** An error's message as a sentence. */
export function sentence(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  // A file's name keeps its letter case.
  const start = /^[^;]*?:\d+:/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
  return /[.?]$/.test(start) ? start : `${start}.`;
}
