// A virtual X display for the app's real window.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";

import { launch, until } from "./app.js";

/** The `skip` option of a test that needs the window. */
export const withoutWindow =
  (process.platform !== "linux" || Boolean(process.env.BXP_WINDOWLESS)) && "needs the window, under Xvfb";

/** Starts Xvfb, until the test `t` ends. Start the app with its `env`, and `args: ["--port", "0"]`. */
export async function startDisplay(t) {
  const server = launch("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]);
  t.after(() => server.stop());
  const number = Number(await once(server.child.stdout, "data"));
  const env = { DISPLAY: `:${number}` };
  const options = { env: { ...process.env, ...env }, encoding: "utf8" };
  const xdotool = (...args) => spawnSync("xdotool", args.map(String), options).stdout.trim();
  const visible = () => xdotool("search", "--onlyvisible", "--class", "bxp-gui").split("\n").map(Number);
  return {
    env,
    xdotool,
    /** Waits for the app's window to have this title, and gives its id. */
    window: (title) => until(() => visible().find((id) => xdotool("getwindowname", id) === title), title),
    pressClose: (window) => sendDeleteWindow(number, window),
  };
}

/** What a window manager does for the close button, in the X protocol. There is no window manager here. */
async function sendDeleteWindow(display, window) {
  const socket = connect(`/tmp/.X11-unix/X${display}`);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  let unread = Buffer.alloc(0);
  socket.on("data", (chunk) => (unread = Buffer.concat([unread, chunk])));
  const read = async (length) => {
    await until(() => unread.length >= length);
    const bytes = unread.subarray(0, length);
    unread = unread.subarray(length);
    return bytes;
  };
  const [INTERN_ATOM, SEND_EVENT, CLIENT_MESSAGE] = [16, 25, 33];
  const atom = async (name) => {
    const padded = name.padEnd(Math.ceil(name.length / 4) * 4);
    socket.write(Buffer.concat([words(INTERN_ATOM | ((2 + padded.length / 4) << 16), name.length), Buffer.from(padded)]));
    return (await read(32)).readUInt32LE(8);
  };
  socket.write(Buffer.from([0x6c, 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
  await read((await read(8)).readUInt16LE(6) * 4);
  const message = [CLIENT_MESSAGE | (32 << 8), window, await atom("WM_PROTOCOLS"), await atom("WM_DELETE_WINDOW"), 0, 0, 0, 0];
  socket.write(words(SEND_EVENT | (11 << 16), window, 0, ...message));
  // The answer to one more request shows that the event has gone out.
  await atom("WM_NAME");
  socket.destroy();
}
