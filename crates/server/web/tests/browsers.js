// Chromium, and what a player does in it.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

import { until } from "./servers.js";

export function launch() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** One visitor, with their own cookies and storage. `faults` collects the page's uncaught errors. */
export class Visitor {
  faults = [];

  static async of(browser, options = {}) {
    const visitor = new Visitor();
    visitor.page = await (
      await browser.newContext({ viewport: { width: 1280, height: 760 }, ...options })
    ).newPage();
    visitor.page.on("pageerror", (error) => visitor.faults.push(error.message));
    visitor.page.on(
      "console",
      (message) => /Content Security Policy/.test(message.text()) && visitor.faults.push(message.text()),
    );
    return visitor;
  }

  async visit(url) {
    await this.page.goto(url);
    await this.shows("#connection", "Live");
    await this.shows("#generation", /\d/);
  }

  shows(selector, text) {
    return this.page
      .locator(selector, { hasText: typeof text === "string" ? new RegExp(`^${text}$`) : text })
      .waitFor();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Where the middle of a cell is on the page, found from the coordinates that the page shows. */
  async spotOf([x, y]) {
    const cellAt = async (left, top) => {
      await this.page.mouse.move(left, top);
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
      return (await this.page.locator(".place").textContent()).split(", ").map(Number);
    };
    const [first, last] = [await cellAt(100, 200), await cellAt(900, 200)];
    const side = 800 / (last[0] - first[0]);
    let spot = [100 + (x - first[0]) * side, 200 + (y - first[1]) * side];
    await until(async () => {
      const [low, high] = [
        await cellAt(spot[0] - side / 4, spot[1] - side / 4),
        await cellAt(spot[0] + side / 4, spot[1] + side / 4),
      ];
      spot = [x, y].map((wanted, axis) => spot[axis] + ((2 * wanted - low[axis] - high[axis]) * side) / 4);
      return `${[low, high]}` === `${[x, y, x, y]}`;
    });
    await this.page.mouse.move(0, 0);
    return spot;
  }

  async drag(...cells) {
    const spots = [];
    for (const cell of cells) spots.push(await this.spotOf(cell));
    await this.page.mouse.move(...spots[0]);
    await this.page.mouse.down();
    for (const spot of spots) await this.page.mouse.move(...spot);
    await this.page.mouse.up();
    // Others would see the cursor over the cells.
    await this.page.mouse.move(0, 0);
  }

  /** Waits until the canvas has this "#rrggbb" in a cell. */
  async sees(cell, colour) {
    const spot = await this.spotOf(cell);
    const read = (canvas, [x, y]) => [
      ...canvas.getContext("2d").getImageData(x, y - canvas.getBoundingClientRect().top, 1, 1).data,
    ];
    await until(
      async () =>
        `#${Buffer.from(await this.page.locator("canvas").evaluate(read, spot)).toString("hex")}` ===
        `${colour}ff`,
    );
  }

  /** Drops files on the page. Each is a name and its text or bytes. */
  async drop(...files) {
    const encoded = files.map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const data = new DataTransfer();
      for (const [name, text] of files)
        data.items.add(new File([Uint8Array.from(atob(text), (mark) => mark.charCodeAt(0))], name));
      return data;
    }, encoded);
    const dropped = performance.now();
    await this.page.dispatchEvent("canvas", "drop", { dataTransfer });
    return dropped;
  }

  get room() {
    return new URL(this.page.url()).pathname.split("/").at(-1);
  }

  player() {
    return this.page.evaluate(() => JSON.parse(localStorage.getItem("lifeloom.1.guest")).player);
  }
}
