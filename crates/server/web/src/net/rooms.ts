// Making rooms. A page is one room, so going to another loads the page again.

import { limits, type NewRoom, type RoomState } from "../protocol";
import { Refusal, request } from "./api";
import type { Identity } from "./identity";

export async function makeRoom(identity: Identity, room: NewRoom): Promise<string> {
  return (await request<RoomState>("rooms", room, (await identity.renew()).token)).id;
}

/** A pattern, a rule file, or both. They bring their own rule and board. */
export async function openFiles(
  identity: Identity,
  files: File[],
  room: NewRoom = { paused: true },
): Promise<void> {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > limits.uploadBytes) {
    throw new Refusal(413, `a file has up to ${limits.uploadBytes >> 20} MiB; gzip it`);
  }
  const { name } = files.find((file) => !/\.rule$/i.test(file.name)) ?? files[0]!;
  const title = room.title ?? [...name].slice(0, limits.nameCharacters).join("");
  const query = new URLSearchParams({
    title,
    paused: `${room.paused}`,
    ...(room.speed && { speed: `${room.speed}` }),
  });
  enter((await request<RoomState>(`files?${query}`, files, (await identity.renew()).token)).id);
}

export function enter(room: string): void {
  location.assign(`/rooms/${room}`);
}
