// Starts an unpacked MCP bundle as its manifest says, the way a host does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { scratch } from "../support/app.js";
import { pipe, request } from "../support/stdio.js";

const folder = process.argv[2];
const { command, args } = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")).server.mcp_config;
const server = { command: command.replace("${__dirname}", folder), args, env: { HOME: scratch() } };
const result = (method, params) => pipe([request(1, method, params)], server)[0].result;

assert.deepEqual(result("tools/list").tools.map(({ name }) => name), ["list_apps", "query", "act", "screenshot"]);
assert.match(result("resources/read", { uri: "bxp://manual/book.md" }).contents[0].text, /^# The book/);
