// The scenarios of the official MCP conformance suite that apply to a server with only tools.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

import { root, scratch, startApp } from "../support/app.js";

const SCENARIOS = [
  "server-initialize",
  "server-session-lifecycle",
  "ping",
  "tools-list",
  "dns-rebinding-protection",
  "server-stateless",
  "caching",
  "http-header-validation",
];

const folder = join(root, "tests/mcp/conformance");
const tool = (name) => join(folder, "node_modules/.bin", name);

for (const scenario of SCENARIOS) {
  test(scenario, async (t) => {
    const app = await startApp();
    t.after(() => app.stop());
    const args = [tool("conformance"), "server", "--url", `${app.url}/mcp`, "--scenario", scenario];
    args.push("--expected-failures", join(folder, "not-applicable.yml"));
    const { status, stdout, stderr } = spawnSync(tool("node"), args, { cwd: scratch(), encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /Passed: [1-9]\d*\//);
  });
}
