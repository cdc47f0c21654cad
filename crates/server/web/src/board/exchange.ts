// Patterns on their way in and out: files and the clipboard. The server reads and writes them all.

import { request } from "../net/api";
import { openFiles } from "../net/rooms";
import type { Clip } from "../protocol";
import type { Workbench } from "../workbench";

export function fileOfText(text: string): File {
  return new File([text], "pasted text");
}

/** Opens files in a new room, and says so meanwhile. */
export function open({ session }: Workbench, files: File[]): void {
  session.say(`Opening ${files.map((file) => file.name).join(" and ")}…`);
  openFiles(session.identity, files).catch(session.complain);
}

/** Puts a pattern in the player's hand. One that cannot go on this board is opened in a room of its own. */
export async function pickUp(bench: Workbench, file: File): Promise<void> {
  const { name, rule, size, cells } = await request<Clip>("clips", [file]);
  const { board } = bench.session.info.get()!;
  const room = Math.max(board.width ?? Infinity, board.height ?? Infinity);
  if (!size || Math.max(...size) > room) return open(bench, [file]);
  bench.editor.pickUp({ name: name ?? "Pasted cells", cells, size, source: { file, rule } });
}

/** The selection, or else the whole pattern, goes to the system's clipboard as RLE. */
export async function copy({ session, selector, dialog, copied }: Workbench, isCut: boolean): Promise<void> {
  const area = selector.area.get();
  const text = session
    .download(area, { format: "rle" })
    .then((file) => new Blob([file], { type: "text/plain" }));
  // Safari wants the clipboard to be asked at once. A page that is not secure has none, and shows the text.
  const write = async (): Promise<void> =>
    navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
  const isCopied = await write().then(
    () => true,
    () => false,
  );
  copied.set(await (await text).text());
  if (isCopied) session.say(area ? "Copied as RLE." : "Copied the whole pattern as RLE.");
  else dialog.set("copied");
  if (isCut) await selector.apply({ deed: "clear" }, area);
}

/** For a button, which has no paste event. Where the browser will not give the text, the player is asked for it. */
export async function paste(bench: Workbench): Promise<void> {
  const read = async (): Promise<string> => navigator.clipboard.readText();
  const text = await read().catch(() => "");
  if (text) await pickUp(bench, fileOfText(text));
  else bench.dialog.set("open");
}

export function save(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Takes what is dropped or pasted on the page, until `signal` is aborted. */
export function acceptPatterns(bench: Workbench, signal: AbortSignal): void {
  const take = (event: Event, data: DataTransfer | null): void => {
    const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain")];
    if (files.length === 0 && (!text || (event.target as Element).matches("input, textarea"))) return;
    event.preventDefault();
    if (files.length > 0) open(bench, files);
    else pickUp(bench, fileOfText(text!)).catch(bench.session.complain);
  };
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
  addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
}
