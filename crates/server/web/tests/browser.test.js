// The page in a real browser, on real servers.

import { execFileSync } from "node:child_process";
import { createServer } from "vite";
import { expect, test } from "vitest";

import { binary, freePort, startNginx, startRedis, startServer, until } from "./servers";
import { browser, makeRoom, rleOf, visitor } from "./visits";

test("two browsers on two instances behind nginx, one by long polling, see each other through failures", async () => {
  const redis = await startRedis();
  const start = () => startServer(["--proxies", "1"], { REDIS_URL: redis.url });
  const servers = [await start(), await start()];
  const { url } = await startNginx(servers);
  // A route is a random cookie, so each browser is given one that is known to lead to its instance.
  const visitOn = async (server, path) => {
    const route = await until(async () => {
      const cookie = (await fetch(url)).headers.get("Set-Cookie").split(";")[0];
      const before = await server.metric("edit_seconds_count");
      const { token } = await server.post("players", {});
      const headers = { cookie, Authorization: `Bearer ${token}` };
      await fetch(`${url}/api/rooms/main/edits`, { method: "POST", headers, body: '{"id": 1}' });
      return (await server.metric("edit_seconds_count")) > before && cookie.split("=");
    });
    const cookie = { name: route[0], value: route[1], domain: "127.0.0.1", path: "/" };
    return visitor(url + path, { storageState: { cookies: [cookie] } });
  };
  const [ada, bob] = [await visitOn(servers[0], "/"), await visitOn(servers[1], "/?transport=polling")];
  expect(await Promise.all(servers.map((server) => server.metric("sockets")))).toEqual([1, 1]);
  const bobsPlayer = await bob.player();
  let [polls, webSockets] = [0, 0];
  bob.page.on("request", (request) => (polls += request.url().includes("transport=polling&") ? 1 : 0));
  bob.page.on("websocket", () => webSockets++);
  expect((await fetch(`${url}/metrics`)).status).toBe(404);

  // On an empty board, blocks last as it ticks.
  const dead = Array.from({ length: 800 }, (_, cell) => [(cell % 40) - 20, Math.floor(cell / 40) - 10]);
  await servers[0].post("rooms/main/edits", { id: 1, dead }, (await servers[0].post("players", {})).token);
  for (const player of [ada, bob]) await player.shows("#population", "0");
  const block = (player, x) => player.drag([x, 9], [x + 1, 9], [x + 1, 8], [x, 8]);
  await block(ada, -19);
  await bob.sees([-19, 8], (await ada.player()).colour);
  await block(bob, 7);
  await ada.sees([8, 9], bobsPlayer.colour);
  await ada.shows(".count", "2");

  await redis.kill();
  for (const player of [ada, bob]) await player.shows("#connection", "Stalled");
  await block(ada, -15);
  await ada.shows(".messages p", /Nothing can be drawn/);
  await redis.revive();
  for (const player of [ada, bob]) await player.shows("#connection", "Live");

  // Bob draws while he has no server at all, and both end up on the one that comes back.
  await Promise.all(servers.map((server) => server.kill()));
  await bob.shows("#connection", "Reconnecting");
  await block(bob, -6);
  await servers[1].revive();
  await ada.sees([-6, 8], bobsPlayer.colour);
  await ada.sees([-15, 9], "#edf0f6");
  await bob.visit(bob.page.url());
  expect([polls > 0, webSockets, await bob.player()]).toEqual([true, 0, bobsPlayer]);
}, 180_000);

test("an owner draws, erases, stamps, steps, rewinds, and keeps order", async () => {
  const server = await startServer();
  const ada = await visitor(server.url);
  const room = await makeRoom(ada, "Infinite");
  await ada.drag([0, 0], [3, 0]);
  await ada.shows("#population", "4");
  await ada.drag([3, 0]);
  await ada.shows("#population", "3");
  await ada.press("Step on");
  await ada.sees([1, -1], (await ada.player()).colour);
  await ada.press("Step back");
  await ada.shows("#generation", "0");
  await ada.press("Room settings");
  await ada.press("Clear the board");
  await ada.press("Press again to clear it for everyone");
  await ada.page.getByLabel("View-only").check();
  await ada.press("Close");

  await ada.press("Stamps");
  await ada.page.getByRole("button", { name: /^glider/ }).click();
  await ada.press("Rotate");
  await ada.drag([5, 5]);
  await ada.shows("#population", "5");
  expect(await rleOf(server, room)).toBe("o$obo$2o!");

  const bob = await visitor(ada.page.url());
  await bob.drag([0, 0]);
  await bob.shows(".messages p", /view-only/);
  await bob.page.getByRole("button", { name: /^People/ }).click();
  await bob.page.getByLabel("Your name").fill("<img src=x onerror=alert(1)>");
  await bob.press("Save");
  await ada.page.getByRole("button", { name: /^People/ }).click();
  await ada.shows(".people bdi", /^<img src=x/);
  await ada.press("Shut out");
  await bob.shows("#connection", "Closed");
  await bob.shows(".warning", /shut you out/);
  await ada.press("Let in");
  await bob.shows("#connection", "Live");
});

test("the keyboard alone claims main, clears it and draws a stroke", async () => {
  const server = await startServer(["--no-clock"]);
  const link = execFileSync(binary, ["owner-link", server.url], { cwd: server.folder, encoding: "utf8" });
  const ada = await visitor(link.trim());
  await ada.shows(".messages p", /You now own/);
  expect(ada.page.url()).toBe(`${server.url}/`);
  await ada.page.getByRole("button", { name: "Room settings" }).press("Enter");
  await ada.page.getByRole("button", { name: "Clear the board" }).press("Enter");
  await ada.keys("Enter", "Escape");
  await ada.shows("#population", "0");

  await until(async () => {
    await ada.keys("Shift+Tab");
    return ada.page.evaluate(() => document.activeElement.matches("canvas"));
  });
  await ada.keys("Space", "ArrowRight", "Space", "ArrowDown", "Space", "Enter", ".");
  await ada.shows("#population", "4");
  await ada.keys("s");
  await ada.page.getByRole("button", { name: /^Gosper/ }).waitFor();
  await ada.keys(..."gosper", "Enter");
  await ada.shows(".stamping span", "Gosper glider gun");
  await ada.keys("?");
  await ada.shows("dialog h2", "How to play");
});

test("a rule's states can be drawn, and have its colours", async () => {
  const server = await startServer();
  const ada = await visitor(server.url);
  const room = await makeRoom(ada, "Infinite", "WireWorld");
  await ada.page.getByRole("button", { name: /^State 3/ }).click();
  await ada.drag([0, 0], [3, 0]);
  await ada.keys("1");
  await ada.drag([0, 0]);
  await ada.keys(".");
  await ada.shows("#generation", "1");
  expect(await rleOf(server, room)).toBe("BA2C!");
  await ada.sees([3, 0], (await server.room(room)).states[3].colour);
});

test("under a hexagonal rule, a stroke straight down the screen is a slanted one in the file", async () => {
  const server = await startServer();
  const ada = await visitor(server.url);
  const room = await makeRoom(ada, "Infinite", "B2/S34H");
  await ada.page.mouse.move(640, 200);
  await ada.page.mouse.down();
  await ada.page.mouse.move(640, 500, { steps: 30 });
  await ada.page.mouse.up();
  await ada.shows("#population", /^[1-9]/);
  const { left, right, top, bottom } = (await server.room(room)).bounds;
  expect(Math.abs(right - left - (bottom - top) / 2)).toBeLessThanOrEqual(1);
});

test("on a phone, a finger draws and a pinch does not", async () => {
  const server = await startServer();
  const ada = await visitor(server.url, {
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    isMobile: true,
  });
  const room = await makeRoom(ada, "Torus");
  const device = await ada.page.context().newCDPSession(ada.page);
  const touch = async (...steps) => {
    for (const [index, xs] of [...steps, []].entries()) {
      const type = index === 0 ? "touchStart" : xs.length > 0 ? "touchMove" : "touchEnd";
      await device.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: xs.map((x, id) => ({ x, y: 400, id })),
      });
    }
  };
  await touch([170, 190], [140, 220], [100, 260]);
  await touch([100], [180], [260]);
  await ada.shows("#population", /^[1-9]/);
  // Without the pinch, a stroke of this length has over 40 cells.
  expect(await rleOf(server, room)).toMatch(/^1?\do!$/);
  expect(
    await ada.page.evaluate(() =>
      Math.max(...[...document.querySelectorAll("button")].map((it) => it.getBoundingClientRect().right)),
    ),
  ).toBeLessThanOrEqual(360);
});

test("Vite serves the page for development, and passes the rest on to the server", async () => {
  process.env.PORT = `${(await startServer()).port}`;
  const vite = await createServer({
    server: { host: "127.0.0.1", port: await freePort() },
    logLevel: "silent",
  });
  try {
    const ada = await visitor((await vite.listen()).resolvedUrls.local[0]);
    expect(await ada.page.locator("h1").textContent()).toBe("Main board");
  } finally {
    await browser.close();
    await vite.close();
  }
});
