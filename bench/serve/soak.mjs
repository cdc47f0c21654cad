// Keeps two worlds busy with players who come and go or read slowly, and kills their processes. No acknowledged edit
// may be lost, no socket may be left behind, and the instances have to agree. One instance is spared, to show its memory.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";

import { startRedis, startServer, stopAll, until } from "../../crates/server/web/tests/servers.js";

const { io } = createRequire(new URL("../../crates/server/web/", import.meta.url))("socket.io-client");
const [MINUTES, PLAYERS, KILL_GAP] = [Number(process.argv[2] ?? 30), 30, 20_000];
const end = Date.now() + MINUTES * 60_000;
const below = (limit) => Math.floor(Math.random() * limit);
const pick = (items) => items[below(items.length)];
const counts = { visits: 0, frames: 0, edits: 0, kills: 0 };

/** Asks until some instance answers, as the page does. */
const persist = (world, ...request) =>
  until(() =>
    pick(world.servers)
      .post(...request)
      .catch(() => null),
  );

async function makeWorld(instances, env) {
  const world = { servers: [], acknowledged: [], drawn: 0 };
  while (world.servers.length < instances)
    world.servers.push(await startServer(["--max-guests", "100000"], env));
  world.owner = (await persist(world, "players", {})).token;
  const room = async (settings) => (await persist(world, "rooms", settings, world.owner)).id;
  // Each edit of the ledger draws a cell of its own, which nothing ever changes.
  world.ledger = await room({ paused: true });
  world.busy = await room({ rule: "B1357/S1357:T127,127", soup: 0.5, speed: 10 });
  world.rooms = [
    "main",
    world.ledger,
    world.busy,
    await room({ rule: "Life:T300,300", soup: 0.3, speed: 20 }),
  ];
  return world;
}

async function visit(world) {
  const [{ token }, room] = [await persist(world, "players", {}), pick(world.rooms)];
  const transports = [below(5) ? "websocket" : "polling"];
  const socket = io(pick(world.servers).url, {
    auth: { token, room },
    transports,
    forceNew: true,
    timeout: 5000,
  });
  const habit = pick(["keen", "keen", "gives no receipts", "stops reading"]);
  socket.on("frame", () => counts.frames++);
  socket.on("receipt", (...values) => habit === "keen" && values.at(-1)());
  socket.on("connect", () => {
    socket.emit("view", { left: below(40) - 100, top: -80, width: 200, height: 160 });
    if (habit === "stops reading") socket.io.engine.transport.ws?.pause();
  });
  for (let turns = 1 + below(30); turns > 0 && Date.now() < end; turns--) {
    const number = room === world.ledger && world.drawn++;
    const cell =
      number === false ? [below(40) - 20, below(20) - 10] : [number % 1000, Math.floor(number / 1000)];
    socket.emit("cursor", { at: cell });
    const answer = await socket
      .timeout(2000)
      .emitWithAck("edit", { id: turns, alive: [cell] })
      .catch(() => ({}));
    if (answer.position) counts.edits++;
    if (answer.position && number !== false) world.acknowledged.push(cell.join(" "));
    await sleep(below(1000));
  }
  const wire = socket.io.engine?.transport?.ws;
  if (below(2)) wire?.terminate();
  socket.close();
  wire?.resume();
  counts.visits++;
}

async function check(world) {
  const get = async (server, path) => (await fetch(`${server.url}/api/rooms/${path}`)).text();
  await persist(world, `rooms/${world.busy}/actions`, { id: "last", action: "pause" }, world.owner);
  const boards = new Set();
  for (const server of world.servers) {
    await until(
      async () => (await fetch(`${server.url}/healthz`)).ok && (await server.metric("sockets")) === 0,
    );
    const cells = new Set((await get(server, `${world.ledger}/pattern?format=lif`)).split("\n"));
    assert.deepEqual(
      world.acknowledged.filter((cell) => !cells.has(cell)),
      [],
    );
    boards.add(await get(server, `${world.busy}/pattern`));
  }
  assert.equal(boards.size, 1);
  const { generation } = await world.servers[0].room(world.busy);
  console.log(
    `all ${world.acknowledged.length} edits of the ledger are there; the busy room ran ${generation} generations`,
  );
}

async function every(gap, chore) {
  while (Date.now() + gap <= end + 1000) await sleep(gap).then(chore);
}

const redis = await startRedis();
const worlds = [await makeWorld(2, { REDIS_URL: redis.url }), await makeWorld(1, {})];
const [spared, ...victims] = [...worlds.flatMap((world) => world.servers), redis];
await Promise.all([
  ...Array.from({ length: worlds.length * PLAYERS }, async (_, seat) => {
    while (Date.now() < end) await visit(worlds[seat % worlds.length]);
  }),
  every(KILL_GAP, async () => {
    const victim = pick(victims);
    await victim.kill(pick(["SIGKILL", "SIGKILL", "SIGTERM"]));
    await sleep(below(3000));
    await victim.revive();
    counts.kills++;
  }),
  every(60_000, () => {
    const folder = `/proc/${spared.child.pid}`;
    const megabytes = /RssAnon:\s*(\d+)/.exec(readFileSync(`${folder}/status`, "utf8"))[1] / 1000;
    console.log(
      `${JSON.stringify(counts)} ${megabytes.toFixed(1)} MB, ${readdirSync(`${folder}/fd`).length} files`,
    );
  }),
]);
for (const world of worlds) await check(world);
await stopAll();
process.exit();
