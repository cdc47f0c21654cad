import type { Board, Edges, RoomInfo } from "../protocol";

export function grouped(count: string | number | bigint): string {
  return BigInt(count).toLocaleString("en");
}

const EDGES: Record<Edges, string> = {
  dead: "",
  torus: " torus",
  klein_bottle: " Klein bottle",
  cross_surface: " cross-surface",
  sphere: " sphere",
};

export function boardName({ width, height, edges }: Board): string {
  if (width === null && height === null) return "infinite";
  return `${width ?? "∞"} × ${height ?? "∞"}${EDGES[edges]}`;
}

export function roomName({ id, title }: Pick<RoomInfo, "id" | "title">): string {
  return title ?? (id === "main" ? "Main board" : "Untitled room");
}

/** When a room expires, unless it is kept for ever. */
export function expiry({ lifetime_seconds: seconds }: RoomInfo): string | null {
  const days = Math.round((seconds ?? 0) / 86_400);
  return seconds === null ? null : `kept ${days === 1 ? "a day" : `${days} days`} after its last visit`;
}
