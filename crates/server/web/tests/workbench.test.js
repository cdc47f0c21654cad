// Each part of the workbench, in a real browser.

import { readFileSync } from "node:fs";
import axe from "axe-core";
import { expect, test } from "vitest";

import { startProcess, startServer, binary, until } from "./servers";
import { rleOf, visitor } from "./visits";

const GLIDER = "bo$2bo$3o!";
const GUN = readFileSync(new URL("../../../../examples/gun.rle", import.meta.url), "utf8");
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"], reducedMotion: "reduce" };

/** The owner of a paused room with this pattern in it. */
async function opened(pattern, options = CLIPBOARD) {
  const server = await startServer();
  const ada = await visitor(server.url, options);
  await ada.drop(["mine.rle", pattern]);
  await ada.shows("h1", "mine.rle");
  await ada.shows("#population", /\d/);
  const has = (rle) => expect.poll(() => rleOf(server, ada.room)).toBe(rle);
  return { server, ada, has };
}

async function download(player, format) {
  await player.keys("Control+s");
  await player.page.getByLabel("Format").selectOption(format);
  const [file] = await Promise.all([player.page.waitForEvent("download"), player.press("Save")]);
  return readFileSync(await file.path(), "latin1");
}

test("a bad file changes nothing, a pattern brings its rule file, and each format comes back out", async () => {
  const { ada } = await opened(GLIDER);
  const room = ada.room;
  await ada.drop(["bad.rle", "x = 3, y = 3\nbo$\n2b?o!"]);
  await ada.shows(".messages p", /^bad.rle:3:3: '\?' has no meaning/);
  expect(ada.room).toBe(room);
  const starts = {
    rle: "#",
    mc: "[M2]",
    cells: "!Name",
    lif: "#Life",
    png: "\x89PNG",
    svg: "<svg",
    gif: "GIF89",
  };
  for (const [format, start] of Object.entries(starts))
    expect((await download(ada, format)).slice(0, start.length)).toBe(start);

  const table = "@RULE Spark\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010002\n";
  await ada.drop(["Spark.rule", table], ["a.rle", "x = 1, y = 1, rule = Spark:T9,9\nA!"]);
  await ada.shows(".room p", /Spark · 9 × 9 torus/);
  await ada.keys(".");
  await ada.shows("#population", "5");
  expect(await download(ada, "rle")).toContain(table);
});

test("a selection is turned, moved, copied, cut, pasted, filled and cleared, and each is undone", async () => {
  const { server, ada, has } = await opened(GLIDER);
  await ada.keys("v");
  await ada.drag([0, 0], [2, 2]);
  for (const [key, rle] of [
    ["r", "o$obo$2o!"],
    ["m", "2bo$obo$b2o!"],
    ["Shift+M", "b2o$obo$2bo!"],
    ["Control+z", "2bo$obo$b2o!"],
  ]) {
    await ada.keys(key);
    await has(rle);
  }
  await ada.keys("Control+z", "Control+z");
  await has(GLIDER);
  await ada.drag([1, 1], [6, 3]);
  await ada.keys("Alt+ArrowRight");
  await expect
    .poll(async () => (await server.room(ada.room)).bounds)
    .toEqual({ left: "6", top: "2", right: "8", bottom: "4" });

  await ada.keys("Control+x");
  await ada.shows("#population", "0");
  expect(await ada.page.evaluate(() => navigator.clipboard.readText())).toContain(`rule = B3/S23\n${GLIDER}`);
  await ada.keys("Control+v");
  await ada.shows(".stamping span", "Pasted cells");
  await ada.keys("r", "m");
  await ada.drag([-5, -5]);
  await has("2bo$obo$b2o!");

  await ada.keys("v");
  await ada.drag([0, 0], [9, 5]);
  await ada.keys("x", "Shift+Delete");
  await expect.poll(async () => Number((await server.room(ada.room)).bounds?.top)).toBeGreaterThanOrEqual(0);
  await ada.keys("Delete");
  await ada.shows("#population", "0");
  await ada.keys("Control+z", "Control+z", "Control+z");
  await has("2bo$obo$b2o!");
});

test("undo takes back only one's own cells that are still as they were left", async () => {
  const { ada, has } = await opened("o!");
  const bob = await visitor(ada.page.url());
  await ada.drag([1, 0], [4, 0]);
  await bob.shows("#population", "5");
  await bob.drag([2, 0]);
  await bob.drag([5, 0]);
  await has("2ob3o!");
  await ada.keys("Control+z");
  await has("o4bo!");
  await ada.keys("Control+y");
  await has("2ob3o!");
});

test("past 2^53, a drawn cell is the one that was pointed at", async () => {
  const far = 2n ** 56n + 1n;
  const { server, ada } = await opened(`#CXRLE Pos=${far},${-far}\nx = 1, y = 1\no!`);
  await until(async () => {
    await ada.keys("ArrowRight");
    return (await ada.page.locator(".place").textContent()).length > 30;
  });
  await ada.keys("ArrowUp", "Enter");
  await ada.shows("#population", "2");
  const { right, top } = (await server.room(ada.room)).bounds;
  expect(await ada.page.locator(".place").textContent()).toBe(`${right}, ${top}`);
  expect(BigInt(top)).toBe(-far - 1n);
});

test("a visitor scrubs alone, and the owner jumps, follows, rewinds and doubles", async () => {
  const { server, ada } = await opened(GLIDER);
  await ada.keys(..."........");
  const bob = await visitor(ada.page.url());
  await bob.shows("#generation", "8");
  await bob.keys("g");
  await bob.page.getByRole("slider").fill("3");
  await bob.shows("#generation", "3");
  await bob.keys(",");
  await bob.shows("#generation", "2");
  expect((await server.room(ada.room)).generation).toBe("8");
  await bob.keys("End");

  await ada.keys("g", "a");
  await ada.page.getByLabel("Go to generation").fill("2^40");
  await ada.press("Go");
  await bob.shows("#generation", "1,099,511,627,776");
  await until(async () => {
    await ada.page.mouse.move(400 + Math.random(), 300);
    return /^2748779069\d\d, /.test(await ada.page.locator(".place").textContent());
  });
  await ada.page.getByRole("slider").fill("0");
  await ada.shows("#generation", "0");
  await ada.press("Rewind to here");
  await bob.shows("#generation", "0");
  await ada.press("Keep doubling");
  await expect
    .poll(async () => (await server.room(ada.room)).speed, { timeout: 20_000 })
    .toBeGreaterThanOrEqual(40);
  await ada.shows(".plot figcaption", /^Population 5, in generations 0 to/);
});

test("a long jump shows its progress, holds up no other room, and is cancelled", async () => {
  const { server, ada } = await opened("x = 3, y = 3, rule = Replicator:T999,999\n2o$b2o$bo!");
  await ada.keys("g");
  await ada.page.getByLabel("Go to generation").fill("1e12");
  await ada.press("Go");
  await ada.shows(".doing label", /1,000,000,000,000: at [1-9]/);
  const { generation } = await server.room("main");
  await expect
    .poll(async () => (await server.room("main")).generation, { timeout: 20_000 })
    .not.toBe(generation);
  await ada.press("Cancel the jump");
  await expect.poll(() => server.room(ada.room)).toMatchObject({ jump: null, generation: "0" });
});

test("a learner sees fates, predicts, identifies, traces and edits the rule", async () => {
  const { ada } = await opened(GLIDER);
  await ada.keys("l");
  for (const [cell, says] of [
    [[1, 0], "A live cell with 1 live neighbour: it will die."],
    [[0, 1], "An empty cell with 3 live neighbours: it will be born."],
  ]) {
    await ada.page.mouse.move(...(await ada.spotOf(cell)));
    await ada.shows(".lesson > span", says);
  }
  await ada.press("Predict");
  for (const cell of [
    [1, 0],
    [0, 1],
    [0, 2],
    [2, 2],
  ])
    await ada.drag(cell);
  await ada.press("Check");
  await ada.shows(".lesson > span", /^3 right.*1 missed.*1 wrong/);
  await ada.keys("l", "Control+a", "i");
  await ada.shows(".facts td", "c/4 diagonal");
  await ada.keys("Escape", "t");
  await ada.shows("dialog p", /returns after 4, 1 right and 1 down/);
  expect(await ada.page.locator(".trace li").count()).toBe(5);
  await ada.keys("Escape", "b");
  await ada.page.getByLabel("6 is flipping").click();
  await ada.shows(".room p", /^B36\/S23/);
});

test("the catalogue's previews move, unless the player prefers stillness", async () => {
  for (const [reducedMotion, pictures] of [
    ["no-preference", 2],
    ["reduce", 1],
  ]) {
    const [ada, seen] = [await visitor((await startServer()).url, { reducedMotion }), new Set()];
    await ada.keys("s");
    await ada.page.getByLabel("Search").fill("blinker");
    for (let looks = 0; looks < 20 || seen.size < pictures; looks++) {
      seen.add(await ada.page.locator(".stamps path").first().getAttribute("d"));
      await ada.page.waitForTimeout(50);
    }
    expect(seen.size).toBe(pictures);
  }
});

test("a link opens the gun on another server, and can be embedded", async () => {
  const { server, ada } = await opened(GUN);
  await ada.press("Share");
  const link = await ada.page.getByLabel("never expires").inputValue();
  const frame = await ada.page.getByLabel("for a blog").inputValue();
  expect(link.length).toBeLessThanOrEqual(280);
  const other = await startServer();
  const bob = await visitor(link.replace(server.url, other.url));
  expect(await rleOf(other, bob.room)).toBe(await rleOf(server, ada.room));
  await bob.shows(".room p", /kept a day/);

  const blog =
    'require("http").createServer((_, answer) => answer.end(`<!doctype html>${process.argv[2]}`)).listen(process.argv[1], "127.0.0.1")';
  await bob.page.goto((await startProcess((port) => [process.execPath, "-e", blog, `${port}`, frame])).url);
  const embedded = bob.page.frameLocator("iframe");
  await embedded.locator("#generation", { hasText: /[1-9]/ }).waitFor();
  expect(await embedded.getByRole("button", { name: "Draw" }).count()).toBe(0);
  expect((await fetch(server.url)).headers.get("Content-Security-Policy")).toContain(
    "frame-ancestors 'none'",
  );
  await bob.page.goto(link.replace(/.{9}&v=.*/, ""));
  await bob.shows(".failure p", /cut short/);
});

test("serve opens a pattern in a room of its own", async () => {
  const server = await startProcess((port) => [
    "sh",
    "-c",
    `exec "$0" serve pulsar --port ${port} > printed`,
    binary,
  ]);
  const ada = await visitor(await until(() => readFileSync(`${server.folder}/printed`, "utf8").trim()));
  await ada.shows("h1", "pulsar");
  expect(await ada.page.locator("#population").textContent()).toBe("48");
});

test.for([
  ["light", 1280],
  ["dark", 390],
])(
  "axe finds nothing serious in the %s theme at %i pixels",
  { timeout: 120_000 },
  async ([colorScheme, width]) => {
    const { ada } = await opened(GLIDER, { colorScheme, viewport: { width, height: 760 }, bypassCSP: true });
    await ada.page.evaluate(axe.source);
    for (const key of [
      "Control+a",
      "w",
      "g",
      "b",
      "q",
      "?",
      "s",
      "o",
      "i",
      "t",
      "Control+s",
      "Shift+S",
      "Shift+P",
      "Shift+N",
      "Shift+R",
    ]) {
      await ada.keys(key);
      await ada.page.waitForTimeout(150);
      const { violations } = await ada.page.evaluate(() => globalThis.axe.run());
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      expect(serious.map(({ id, nodes }) => `${key}: ${id} in ${nodes[0].html}`)).toEqual([]);
      await ada.page.evaluate(() => document.querySelector("dialog")?.close());
    }
  },
);
