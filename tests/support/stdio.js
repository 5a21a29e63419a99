// The stdio servers, driven line by line or with an official MCP client.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline";

import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { asAgent, newClient } from "./agent.js";
import { binary, launch, until } from "./app.js";

export const AUTHORING = { command: binary("bxp-mcp"), args: [], env: {} };

/** The bridge to the apps of `home`. Hosts strip the rest of the environment. */
export const bridge = (home) => ({ command: binary("bxp-gui"), args: ["--mcp"], env: { HOME: home } });

export const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });

export const toolCall = (id, name, values, _meta) => request(id, "tools/call", { name, arguments: values, _meta });

export const cancellation = (requestId) => request(undefined, "notifications/cancelled", { requestId });

export const asLine = (message) => `${typeof message === "string" ? message : JSON.stringify(message)}\n`;

/** Sends messages, or raw input, closes stdin, and gives all that came out. The exit must be clean. */
export function pipe(input, { command, args, ...options } = AUTHORING) {
  const text = Array.isArray(input) ? input.map(asLine).join("") : input;
  const { status, stdout, stderr } = spawnSync(command, args, { ...options, input: text, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return stdout.split("\n").slice(0, -1).map((line) => JSON.parse(line));
}

/** One tool's whole result, from a process of its own. */
export const result = (name, values, server) => pipe([toolCall(1, name, values)], server)[0].result;

/** One tool's JSON. */
export function answer(name, values, server) {
  const { content, structuredContent, isError } = result(name, values, server);
  assert.equal(isError, false, content[0].text);
  assert.equal(content.length, 1);
  assert.deepEqual(structuredContent, JSON.parse(content[0].text));
  return structuredContent;
}

/** The text of a call that has to be a bad one. */
export function badCall(name, values, server) {
  const { content, structuredContent, isError } = result(name, values, server);
  assert.deepEqual({ structuredContent, isError }, { structuredContent: undefined, isError: true }, content[0].text);
  assert.match(content[0].text, /^error: /);
  return content[0].text;
}

/** A server whose stdin stays open. `received` grows as it answers. */
export function converse(t, { command, args, env } = AUTHORING) {
  const running = launch(command, args, { env });
  t.after(() => running.stop());
  const received = [];
  createInterface({ input: running.child.stdout }).on("line", (line) => received.push(JSON.parse(line)));
  return {
    ...running,
    received,
    send: (...messages) => running.child.stdin.write(messages.map(asLine).join("")),
    answerTo: (id) => until(() => received.find((message) => message.id === id), `the answer to ${id}`),
  };
}

export async function connectStdio(t, server, revision, options) {
  const client = newClient(revision, options);
  t.after(() => client.close());
  return asAgent(client, new StdioClientTransport(server));
}

/** `query` and `act` take a command, its arguments and an app. */
export async function connectBridge(t, home, revision, options) {
  const agent = await connectStdio(t, bridge(home), revision, options);
  const forward = (tool) => (command, values, app) => agent.call(tool, { command, arguments: values, app });
  return { ...agent, query: forward("query"), act: forward("act") };
}
