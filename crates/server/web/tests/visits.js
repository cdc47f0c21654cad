// A browser for each test, and the steps that many of them start with.

import { afterEach, beforeEach, expect } from "vitest";

import { launch, Visitor } from "./browsers";
import { stopAll } from "./servers";

export let browser;
let visitors;
beforeEach(async () => {
  [browser, visitors] = [await launch(), []];
});
afterEach(async () => {
  await browser.close();
  await stopAll();
  expect(visitors.flatMap((visitor) => visitor.faults)).toEqual([]);
});

export async function visitor(url, options) {
  visitors.push(await Visitor.of(browser, options));
  await visitors.at(-1).visit(url);
  return visitors.at(-1);
}

export async function rleOf(server, room) {
  const text = await (await fetch(`${server.url}/api/rooms/${room}/pattern`)).text();
  return text.trim().split("\n").at(-1);
}

/** Makes a paused room through the dialog, and gives its id. */
export async function makeRoom(player, board, rule = "Life") {
  await player.press("New room");
  await player.page.getByLabel("Rule", { exact: true }).fill(rule);
  await player.page.getByLabel("Title").fill("Ours");
  await player.page.getByRole("combobox", { name: "Board" }).selectOption(board);
  await player.page.getByLabel("Start paused").check();
  await player.press("Create");
  await player.shows("h1", "Ours");
  await player.shows("#tick", "Paused");
  return player.page.url().split("/").at(-1);
}
