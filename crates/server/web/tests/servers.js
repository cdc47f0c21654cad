// Real processes on loopback, for the tests and the benchmarks.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../../..", import.meta.url));
export const binary = process.env.LIFELOOM ?? join(root, "target/debug/lifeloom");
const running = new Set();

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Gives the first result that is true. The deadline is only there so that a failure ends. */
export async function until(check) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`waited in vain for ${check}`);
}

function isListening(port) {
  return new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(socket.destroy() && true));
    socket.on("error", () => resolve(false));
  });
}

/** `prepare` gets the port and a folder, and gives the command line. */
export async function startProcess(prepare, env = {}, port = undefined) {
  const [folder, listens] = [mkdtempSync(join(tmpdir(), "lifeloom-")), port ?? (await freePort())];
  const [command, ...args] = prepare(listens, folder);
  const service = {
    port: listens,
    folder,
    url: `http://127.0.0.1:${listens}`,
    async revive() {
      const PATH = `${process.env.PATH}:/usr/sbin`;
      service.child = spawn(command, args, {
        cwd: folder,
        env: { PATH, ...env },
        stdio: ["ignore", "ignore", "pipe"],
      });
      service.exited = once(service.child, "exit");
      let errors = "";
      service.child.stderr.on("data", (text) => {
        errors = (errors + text).slice(-2000);
        if (errors.includes("panicked")) throw new Error(errors);
      });
      await once(service.child, "spawn");
      await until(() =>
        service.child.exitCode === null ? isListening(listens) : Promise.reject(new Error(errors)),
      );
    },
    /** Gives the exit status. */
    async kill(signal = "SIGKILL") {
      service.child.kill(signal);
      return (await service.exited)[0];
    },
  };
  running.add(service);
  await service.revive();
  return service;
}

export async function stopAll() {
  for (const service of [...running].reverse()) {
    await service.kill("SIGTERM");
    rmSync(service.folder, { recursive: true, force: true });
  }
  running.clear();
}

export async function startServer(args = [], env = {}) {
  const server = await startProcess((port) => [binary, "serve", "--port", `${port}`, ...args], env);
  server.post = async (path, body, token) => {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const response = await fetch(`${server.url}/api/${path}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  server.room = async (room) => (await fetch(`${server.url}/api/rooms/${room}`)).json();
  server.metric = async (name) => {
    const text = await (await fetch(`${server.url}/metrics`)).text();
    return Number(new RegExp(`^lifeloom_${name} (.*)`, "m").exec(text)[1]);
  };
  await server.metric("rooms");
  return server;
}

export async function startRedis(options = ["--appendonly", "yes", "--appendfsync", "always"]) {
  const redis = await startProcess((port) => [
    "redis-server",
    "--bind",
    "127.0.0.1",
    "--port",
    `${port}`,
    "--save",
    "",
    ...options,
  ]);
  return Object.assign(redis, { url: `redis://127.0.0.1:${redis.port}` });
}

/** `deploy/nginx.conf`, with only its addresses and the places of its files changed. */
export function startNginx([first, second]) {
  return startProcess((port, folder) => {
    const places = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
      (kind) => `${kind}_temp_path ${folder}/${kind};`,
    );
    const settings = readFileSync(join(root, "deploy/nginx.conf"), "utf8")
      .replace("web1:5000", `127.0.0.1:${first.port}`)
      .replace("web2:5000", `127.0.0.1:${second.port}`)
      .replace("listen 8080", `listen 127.0.0.1:${port}`)
      .replace("/dev/stdout", `${folder}/access.log`)
      .replace("http {", `http { ${places.join(" ")}`);
    writeFileSync(join(folder, "nginx.conf"), settings);
    const alone = `daemon off; master_process off; pid ${folder}/pid;`;
    return ["nginx", "-e", "stderr", "-c", join(folder, "nginx.conf"), "-g", alone];
  });
}
