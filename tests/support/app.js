// Starts the real `bxp-gui` in a scratch home folder.

import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** The path of one of our binaries. */
export const binary = (name) => resolve(root, process.env.BXP_BIN ?? "target/debug", name);

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), "bxp-test-")));
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratchRoot, { recursive: true, force: true, maxRetries: 3 });
});

/** A new folder that holds `files`, given as text by relative path. It is removed when the tests end. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(scratchRoot, "folder-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Replaces a file in one step, so that a program which watches it never finds it half written. */
export function replaceFile(file, text) {
  const whole = join(scratch({ whole: text }), "whole");
  renameSync(whole, file);
}

/** A port that nothing listens on. It lies below those that the system hands out, so no other test can be given it. */
export async function freePort() {
  for (let port = 20_000 + (process.pid % 1000) * 10; ; port += 1) {
    const server = createServer().listen(port, "127.0.0.1");
    if (await once(server, "listening").catch(() => false)) {
      await once(server.close(), "close");
      return port;
    }
  }
}

/** The config of a scratch copy of the bundled example. */
export function exampleConfig() {
  const folder = scratch();
  cpSync(join(root, "server/example"), folder, { recursive: true });
  return join(folder, "bxp-cli.json");
}

export function privateFolder(home) {
  return join(home, process.platform === "darwin" ? "Library/Application Support" : ".local/share", "bxp-gui");
}

/** Where the drafts and versions of `config` are kept. */
export function configStore(home, config) {
  return join(privateFolder(home), "configs", createHash("sha256").update(config).digest("hex").slice(0, 32));
}

/** Polls until `probe` gives something truthy, and gives that. */
export async function until(probe, what = String(probe)) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** Starts a process that cannot outlive the tests. `exited` gives its exit code, or the signal's name. */
export function launch(command, args, options = {}) {
  const child = spawn(command, args, options);
  children.add(child);
  const exited = once(child, "exit").then(([code, signal]) => code ?? signal);
  const stop = (signal = "SIGTERM") => {
    child.kill(signal);
    child.kill("SIGCONT");
    return exited;
  };
  return { child, exited, stop };
}

/** Runs `bxp-gui` with no environment but `home` and `env`. `firstLine` is undefined if it prints none. */
export function launchGui(args, { home, env = {} }) {
  const running = launch(binary("bxp-gui"), args, { env: { PATH: process.env.PATH, HOME: home, ...env } });
  let stderr = "";
  running.child.stderr.on("data", (chunk) => (stderr += chunk));
  const lines = createInterface({ input: running.child.stdout })[Symbol.asyncIterator]();
  return { ...running, firstLine: lines.next().then((line) => line.value), stderr: () => stderr };
}

/** The discovery files in `home`, each with its `file`. */
export function listings(home) {
  const folder = join(privateFolder(home), "apps");
  const files = readdirSync(folder).filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
  return files.flatMap((file) => {
    try {
      return { file, ...JSON.parse(readFileSync(file, "utf8")) };
    } catch (error) {
      // An app that is starting clears what a crashed one left.
      if (error.code === "ENOENT") return [];
      throw error;
    }
  });
}

/**
 * Starts an app and waits until it serves. With `args: ["--port", "0"]` and a `DISPLAY` in `env` it has a
 * window, and then no `link`. Call `stop` when done.
 */
export async function startApp({ config, home = scratch(), env = {}, args = ["--no-open", "--port", "0"], preferences } = {}) {
  mkdirSync(join(privateFolder(home), "apps"), { recursive: true });
  if (preferences) writeFileSync(join(privateFolder(home), "bxp-gui.json"), JSON.stringify(preferences));
  const running = launchGui([...(config ? [config] : []), ...args], { home, env });
  const { child } = running;
  const listing = () => listings(home).find(({ pid }) => pid === child.pid);
  const { file, token } = await until(() => {
    if (child.exitCode !== null) throw new Error(`bxp-gui has ended: ${running.stderr()}`);
    return listing();
  }, "the app to start");
  const key = readFileSync(file.replace(/json$/, "key"), "utf8");
  const app = {
    ...running,
    home,
    config,
    token,
    pid: child.pid,
    /** Single-use: `newLink` gives another. */
    link: env.DISPLAY && !args.includes("--no-open") ? undefined : await running.firstLine,
    /** Without a final slash. It follows the app to a new address. */
    get url() {
      return `http://${listing().address}`;
    },
    /** The `Cookie` header of a browser that has been let in. */
    get cookie() {
      return `bxp-editor-${new URL(app.url).port}=${key}`;
    },
    /** Runs a command as the person. A refusal is thrown. */
    async command(name, values = {}, headers = {}) {
      const response = await fetch(`${app.url}/command/${name}`, {
        method: "POST",
        headers: { "content-type": "application/json", cookie: app.cookie, ...headers },
        body: JSON.stringify(values),
      });
      const answer = await response.json();
      if (!response.ok) throw new Error(answer.error);
      return answer;
    },
    newLink: async () => (await app.command("hand_over", { raise: false })).link,
    health: async () => (await fetch(`${app.url}/health`)).json(),
  };
  return app;
}
