// The protocol, as the stock socket.io-client speaks it, with the page's own reader of frames.

import { once } from "node:events";
import { io } from "socket.io-client";
import { afterEach, describe, expect, test } from "vitest";

import { Frame } from "../src/net/frame";
import { startRedis, startServer, stopAll, until } from "./servers";

const WHOLE = { left: -20, top: -10, width: 40, height: 20 };
const sockets = [];

afterEach(async () => {
  sockets.splice(0).forEach((socket) => socket.close());
  await stopAll();
});

/** A socket, with the latest of each event in `heard`. */
function open(server, auth, transport = "websocket") {
  const socket = io(server.url, { auth, transports: [transport], forceNew: true, reconnection: false });
  const client = {
    socket,
    heard: {},
    frames: 0,
    receipts: [],
    isSlow: false,
    ask: socket.emitWithAck.bind(socket),
  };
  socket.onAny((event, value, confirm) => {
    client.heard[event] = event === "frame" ? new Frame(value) : value;
    client.frames += event === "frame" ? 1 : 0;
    if (client.isSlow && confirm) client.receipts.push(confirm);
    else confirm?.();
  });
  sockets.push(socket);
  return client;
}

async function join(server, room, transport, guest) {
  const { token, player } = guest ?? (await server.post("players", {}));
  const client = open(server, { token, room }, transport);
  await until(() => client.heard.room);
  return Object.assign(client, { player, token });
}

async function own(server, settings, transport) {
  const guest = await server.post("players", {});
  return join(server, (await server.post("rooms", settings, guest.token)).id, transport, guest);
}

function frameAt(client, { position }) {
  return until(() => Number(client.heard.frame?.header.position) >= Number(position) && client.heard.frame);
}

/** The frame's pixels that are not empty, by "x,y" of their top left cell, as "#rrggbbaa". */
function pixelsOf(frame) {
  const [width, height] = frame.extent();
  const [image, side, pixels] = [new Uint32Array(width * height), 2 ** frame.header.shrink, {}];
  frame.paint(image, width, 0);
  image.forEach((pixel, at) => {
    const place = `${Number(frame.corner[0]) + (at % width) * side},${Number(frame.corner[1]) + Math.floor(at / width) * side}`;
    if (pixel) pixels[place] = `#${Buffer.from(image.buffer, 4 * at, 4).toString("hex")}`;
  });
  return pixels;
}

describe.each(["websocket", "polling"])("over %s", (transport) => {
  test("players see each other's cells, and a newborn has the mean of their colours", async () => {
    const server = await startServer();
    const ada = await own(server, { rule: "B3/S23:P40,20", paused: true }, transport);
    const bob = await join(
      server,
      ada.heard.room.id,
      transport,
      await server.post("players", { colour: "#0000ff" }),
    );
    const cat = await join(
      server,
      ada.heard.room.id,
      transport,
      await server.post("players", { colour: "#ff3000" }),
    );
    ada.socket.emit("view", WHOLE);
    await bob.ask("edit", {
      id: 1,
      alive: [
        [-1, 0],
        [0, 0],
      ],
    });
    const edit = { id: 1, alive: [[1, 0]] };
    const stored = await cat.ask("edit", edit);
    expect(pixelsOf(await frameAt(ada, stored))).toEqual({
      "-1,0": "#0000ffff",
      "0,0": "#0000ffff",
      "1,0": "#ff3000ff",
    });

    const stepped = await frameAt(ada, await ada.ask("act", { id: 1, action: "step" }));
    expect(pixelsOf(stepped)).toEqual({ "0,-1": "#5510aaff", "0,0": "#0000ffff", "0,1": "#5510aaff" });
    expect(stepped.header).toMatchObject({ generation: "1", population: "3", next_tick_ms: null });
    expect(await cat.ask("edit", edit)).toEqual(stored);
    expect(await cat.ask("act", { id: 2, action: "clear" })).toMatchObject({ status: 403 });
    expect(await cat.ask("edit", "nonsense")).toMatchObject({ status: 422 });
  });

  test("a large board comes without colours, and shaded when it is shrunk", async () => {
    const ada = await own(
      await startServer(),
      { rule: "B3/S23:T2048,2048", soup: 1, paused: true },
      transport,
    );
    ada.socket.emit("view", { serial: 1, left: -1024, top: -1024, width: 2048, height: 2048 });
    const whole = await frameAt(ada, await ada.ask("edit", { id: 1, dead: [[-1, 31]] }));
    expect([
      whole.header.pixels,
      whole.tiles.length,
      whole.stateAt([-1n, 31n]) > 0,
      whole.stateAt([-1n, 30n]) > 0,
    ]).toEqual(["plain", 4096, false, true]);

    ada.socket.emit("view", { serial: 2, left: "0", top: "0", width: 64, height: 64, shrink: 9 });
    await until(() => ada.heard.frame.header.shrink === 9);
    expect(Object.keys(pixelsOf(ada.heard.frame))).toEqual(["0,0", "512,0", "0,512", "512,512"]);
    for (const bad of [
      { width: 4097, height: 1 },
      { width: 2049, height: 2048 },
      { shrink: 49 },
      { left: "-9223372036854775808" },
    ]) {
      expect(await ada.ask("view", { ...WHOLE, ...bad })).toMatchObject({ status: 422 });
    }
  });

  test("a message that is too large closes the socket, and is not stored", async () => {
    const server = await startServer();
    const ada = await own(server, { paused: true }, transport);
    ada.socket.emit("edit", { id: "large", alive: Array(9999).fill([10 ** 15, 10 ** 15]) });
    await once(ada.socket, "disconnect");
    expect((await server.room(ada.heard.room.id)).population).toBe("0");
  });

  test("SIGTERM closes sockets in the way that makes clients reconnect", async () => {
    const server = await startServer();
    const closed = once((await join(server, "main", transport)).socket, "disconnect");
    expect(await server.kill("SIGTERM")).toBe(0);
    expect((await closed)[0]).toMatch(/^transport/);
  });
});

test("a socket needs a good token, a room that exists, and a place under its address's limit", async () => {
  const server = await startServer(["--max-sockets", "1"]);
  const { token } = await server.post("players", {});
  const refusal = async (auth) => (await once(open(server, auth).socket, "connect_error"))[0].message;
  expect(await refusal(undefined)).toMatch(/^401 /);
  expect(await refusal({ token: `${token}x` })).toMatch(/^401 /);
  expect(await refusal({ token, room: "nowhere" })).toMatch(/^404 /);
  const first = await join(server);
  expect(await refusal({ token })).toMatch(/^429 /);
  first.socket.close();
  await until(async () => (await server.metric("sockets")) === 0);
  await join(server);
});

test("a slow client is sent little, and then skips to the newest frame", async () => {
  const server = await startServer();
  const fast = await own(server, { speed: 60 });
  const slow = Object.assign(await join(server, fast.heard.room.id), { isSlow: true });
  [fast, slow].forEach(({ socket }) => socket.emit("view", WHOLE));
  await until(() => fast.frames > 100);
  const paused = await fast.ask("act", { id: 1, action: "pause" });
  slow.receipts.forEach((confirm) => confirm());
  await frameAt(slow, paused);
  expect(slow.frames).toBeLessThan(36);
});

test("a socket that floods is closed", async () => {
  const server = await startServer();
  const [ada, bob] = [await join(server), await join(server)];
  await until(() => {
    for (let count = 0; count < 500; count++) ada.socket.emit("cursor", { at: [0, 0] });
    return !ada.socket.connected;
  });
  expect(await bob.ask("edit", { id: 1 })).toHaveProperty("position");
});

test("people and cursors cross instances, and one who is shut out has to leave", async () => {
  const env = { REDIS_URL: (await startRedis()).url };
  const [one, other] = [await startServer([], env), await startServer([], env)];
  const ada = await own(one, {});
  const bob = await join(other, ada.heard.room.id);
  bob.socket.emit("cursor", { at: [1.5, -2] });
  await until(() => ada.heard.people?.count === 2 && ada.heard.cursors?.length === 1);
  expect(ada.heard.people.players).toEqual([ada.player, bob.player]);
  expect(ada.heard.cursors).toEqual([{ player: bob.player, from: ["0", "0"], at: [1.5, -2] }]);

  await ada.ask("act", { id: 1, action: "shut_out", player: bob.player });
  await until(() => !bob.socket.connected && ada.heard.people.count === 1 && ada.heard.cursors.length === 0);
  expect(bob.heard.dismissed).toMatchObject({ status: 403 });
  const again = open(one, { token: bob.token, room: ada.heard.room.id });
  expect((await once(again.socket, "connect_error"))[0].message).toMatch(/^403 /);
});
