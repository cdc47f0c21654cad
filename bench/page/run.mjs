// Times the page in Chromium at 1920 × 1080, with no GPU, and then watches a running room's memory.

import { readFileSync } from "node:fs";
import { basename } from "node:path";

import { launch, Visitor } from "../../crates/server/web/tests/browsers.js";
import { startServer, stopAll } from "../../crates/server/web/tests/servers.js";

const [pattern, minutes] = process.argv.slice(2);
const [server, browser] = [await startServer(), await launch()];
const ada = await Visitor.of(browser, { viewport: { width: 1920, height: 1080 } });
const { page } = ada;

async function enter(room) {
  await ada.visit(
    `${server.url}/rooms/${(await server.post("rooms", room, (await server.post("players", {})).token)).id}`,
  );
  await page.waitForTimeout(500);
}

/** Drags the board round in a circle, one move in each animation frame. */
async function pan(label) {
  await ada.keys("h");
  await page.mouse.move(960, 500);
  await page.mouse.down();
  const rate = await page.evaluate(async () => {
    const began = performance.now();
    for (let frame = 0; frame < 240; frame++) {
      const at = { clientX: 960 + 400 * Math.sin(frame / 25), clientY: 200 + 300 * Math.cos(frame / 25) };
      document
        .querySelector("canvas")
        .dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, ...at }));
      await new Promise(requestAnimationFrame);
    }
    return 240_000 / (performance.now() - began);
  });
  await page.mouse.up();
  console.log(`panning ${label}: ${rate.toFixed(0)} frames a second`);
}

await ada.visit(server.url);
const bytes = await page.evaluate(() =>
  performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0),
);
console.log(`first load: ${(bytes / 1000).toFixed(0)} KB`);

const dropped = await ada.drop([basename(pattern), readFileSync(pattern)]);
await page.waitForURL(/rooms/, { waitUntil: "commit" });
await page.waitForFunction(() => {
  const canvas = document.querySelector(".scale") && document.querySelector("canvas");
  return canvas && new Set(canvas.getContext("2d").getImageData(0, 400, canvas.width, 1).data).size > 8;
});
console.log(`${basename(pattern)} on screen: ${(performance.now() - dropped).toFixed(0)} ms after the drop`);
await pan("all of it");
await ada.keys(..."++++++");
await pan("it 64 times nearer");

await enter({ rule: "Life:T256,256", soup: 0.35, speed: 10 });
await ada.keys("+", "+");
await pan("a running soup at 12 pixels a cell");
await enter({ rule: "Life:T2048,2048", soup: 0.35, speed: 10 });
await ada.keys("+");
await pan("a running soup at a pixel a cell");

await enter({ paused: true });
await page.evaluate(() => {
  const pixel = () =>
    `${document.querySelector("canvas").getContext("2d").getImageData(970, 480, 1, 1).data}`;
  const before = pixel();
  globalThis.isDrawn = new Promise((resolve) =>
    addEventListener("pointerdown", () => requestAnimationFrame(() => resolve(pixel() !== before))),
  );
});
await page.mouse.click(970, 480 + (await page.locator("canvas").boundingBox()).y);
console.log(`a drawn cell is in the next frame: ${await page.evaluate(() => globalThis.isDrawn)}`);

await enter({ rule: "B1357/S1357:T127,127", soup: 0.35, speed: 20 });
await ada.keys("g");
const devtools = await page.context().newCDPSession(page);
for (let minute = 1; minute <= minutes; minute++) {
  await page.waitForTimeout(60_000);
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await devtools.send("Runtime.getHeapUsage");
  const resident = /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, "utf8"))[1];
  console.log(
    `minute ${minute}: the tab's heap ${((usedSize + backingStorageSize) / 1e6).toFixed(1)} MB, the server ${(resident / 1e3).toFixed(1)} MB`,
  );
}
await browser.close();
await stopAll();
