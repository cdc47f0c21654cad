// The shared board's benchmarks, on Linux. `bench/run serve` builds what they need and runs this.

import { execFileSync, spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import {
  startProcess,
  startRedis,
  startServer,
  stopAll,
  until,
} from "../../crates/server/web/tests/servers.js";

const PLAYERS = 5000;
const SECONDS = 10;
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const say = (name, figures) => console.log(`${name.padEnd(34)} ${figures}`);

/** A process's user and system time, with all its threads. Linux counts it in hundredths. */
function secondsUsed({ child }) {
  const fields = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

function peakKilobytes({ child }) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]);
}

async function startWorld(store) {
  const redis = store === "Redis" ? await startRedis() : null;
  const limits = ["--max-guests", `${2 * PLAYERS}`, "--max-sockets", `${PLAYERS}`];
  const server = await startServer(limits, redis ? { REDIS_URL: redis.url } : {});
  const { token } = await server.post("players", {});
  const makeRoom = async (settings) => (await server.post("rooms", settings, token)).id;
  return {
    server,
    redis,
    token,
    makeRoom,
    used: () => secondsUsed(server) + (redis ? secondsUsed(redis) : 0),
  };
}

/** Runs the load generator. `readings` are what `read` gave when the measuring began and when it ended. */
async function load(server, tokens, settings, read) {
  const file = join(server.folder, "tokens");
  writeFileSync(file, tokens.join("\n"));
  const all = JSON.stringify({
    port: server.port,
    tokens: file,
    seconds: SECONDS,
    edits_per_second: 0,
    ...settings,
  });
  const generator = spawn(join(dirname(process.env.LIFELOOM), "examples/crowd"), [all], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const readings = [];
  for await (const line of createInterface(generator.stdout)) {
    if (line.startsWith("{")) return { ...JSON.parse(line), readings };
    readings.push(await read());
  }
  throw new Error("the load generator failed");
}

// Under B1357/S1357 a soup stays half full, and a quarter of all cells are born in each generation.

async function crowd(store) {
  const { server, makeRoom, used } = await startWorld(store);
  const room = await makeRoom({ rule: "B1357/S1357:P40,20", speed: 10, soup: 0.5 });
  const tokens = [];
  while (tokens.length < PLAYERS) tokens.push((await server.post("players", {})).token);
  const [view, idle] = [{ left: -20, top: -10, width: 40, height: 20 }, peakKilobytes(server)];
  const ours = await load(server, tokens, { room, view, edits_per_second: 200 }, used);
  const kilobytes = (peakKilobytes(server) - idle) / PLAYERS;
  say(
    `${PLAYERS} players, ${store}`,
    `an edit is seen by all in ${ours.median_ms.toFixed(0)} ms (median), ${ours.p99_ms.toFixed(0)} ms (99%); ${kilobytes.toFixed(0)} KB a player`,
  );
  await until(async () => (await server.metric("sockets")) === 0);
  const quiet = await load(server, tokens, { room, view }, used);
  await stopAll();

  const [rate, bytes] = [quiet.frames / PLAYERS / SECONDS, Math.round(quiet.bytes / quiet.frames)];
  const peer = await startProcess((port) => [
    process.execPath,
    beside("broadcast.mjs"),
    ...[port, PLAYERS, rate, bytes].map(String),
  ]);
  const node = await load(peer, tokens, { room, view }, () => secondsUsed(peer));
  const [mine, busy, theirs] = [quiet, ours, node].map(
    ({ readings, frames }) => ((readings[1] - readings[0]) * 1e6) / frames,
  );
  const compared = (micros) => `${micros.toFixed(1)} µs (${(theirs / micros).toFixed(1)} ×)`;
  say(
    `  a frame of ${bytes} B`,
    `Node's socket.io ${theirs.toFixed(1)} µs; ours ${compared(mine)}, and with the edits ${compared(busy)}`,
  );
}

async function largeRoom(side, rule) {
  const { server, token, makeRoom, used } = await startWorld("Redis");
  const room = await makeRoom({ rule: `${rule}:P${side},${side}`, speed: 60, soup: 0.5 });
  const view = { left: -side / 2, top: -side / 2, width: side, height: side };
  const read = async () => ({ used: used(), ...(await server.room(room)) });
  const {
    frames,
    bytes,
    readings: [first, last],
  } = await load(server, [token], { room, view }, read);
  const rates = `${((last.generation - first.generation) / SECONDS).toFixed(1)} generations and ${(frames / SECONDS).toFixed(1)} frames a second`;
  const cost = `${(bytes / frames / 1024).toFixed(0)} KB a frame, ${((last.population * 100) / side ** 2).toFixed(0)}% live at the end, ${(((last.used - first.used) * 100) / SECONDS).toFixed(0)}% of a core`;
  say(`${side} × ${side}, ${rule}`, `${rates}; ${cost}`);
}

/** Both run the first generations of a half-full board, with colours. Ours counts the server and Redis together. */
async function plainDesign() {
  const { server, redis, makeRoom, used } = await startWorld("Redis");
  const room = await makeRoom({ rule: "B3/S23:P512,512", speed: 60, soup: 0.5 });
  const before = used();
  await sleep(5000);
  const generations = Number((await server.room(room)).generation);
  const ours = (used() - before) / generations;

  const cli = (...words) => execFileSync("redis-cli", ["-p", `${redis.port}`, ...words]);
  const tick = (times, step) =>
    cli("-r", `${times}`, "eval", readFileSync(beside("plain.lua"), "utf8"), "1", "plain", "512", step);
  tick(1, "fill");
  const filled = secondsUsed(redis);
  tick(generations, "step");
  const plain = (secondsUsed(redis) - filled) / generations;
  say(
    "a tick of 512 × 512",
    `${(ours * 1000).toFixed(2)} ms; a Lua loop over every cell ${(plain * 1000).toFixed(0)} ms; ${(plain / ours).toFixed(0)} ×`,
  );
}

const groups = {
  crowd: [() => crowd("redb"), () => crowd("Redis")],
  large: [2048, 512].flatMap((side) => ["B1357/S1357", "B3/S23"].map((rule) => () => largeRoom(side, rule))),
  plain: [plainDesign],
};
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}`);
for (const group of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups)) {
  for (const benchmark of groups[group]) await benchmark().finally(stopAll);
}
