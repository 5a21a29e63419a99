// The registrations and the session of docs/ai-workflow.md.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import { binary, scratch, startApp } from "../support/app.js";
import { bridge, pipe, request, result } from "../support/stdio.js";
import { blocks, codeSpans, prose, read } from "./pages.js";
import { brokerFiles } from "./shell.js";

const PAGE = "docs/ai-workflow.md";

test("each host's registration starts the two servers", () => {
  const hosts = [
    [...blocks(PAGE, "sh")[0].matchAll(/^claude mcp add --scope user \S+ -- (.*)/gm)].map((match) => match[1].split(" ")),
    ...blocks(PAGE, "json").map((text) => {
      const { mcpServers, servers = mcpServers } = JSON.parse(text);
      return Object.values(servers).map(({ command, args = [] }) => [command, ...args]);
    }),
    [...blocks(PAGE, "toml")[0].matchAll(/^command = (.*)\n(?:args = (.*))?/gm)].map(([, command, args = "[]"]) => [
      JSON.parse(command),
      ...JSON.parse(args),
    ]),
  ];
  const tools = ([program, ...args]) =>
    pipe([request(1, "tools/list")], { command: binary(basename(program)), args, env: { HOME: scratch() } })[0].result.tools;
  for (const servers of hosts) {
    const names = servers.flatMap(tools).map(({ name }) => name);
    assert.ok(names.includes("bxp_simulate") && names.includes("query"), JSON.stringify(servers));
  }
});

test("the session with the bridge edits the config and saves it", async (t) => {
  const config = join(scratch(brokerFiles({ id: "shop" })), "bxp-cli.json");
  const app = await startApp({ config, env: { BXP_GUI_MCP_AUTO_APPROVE: "1" } });
  t.after(() => app.stop());
  for (const step of blocks(PAGE, "text")[0].split(/\n(?=\w)/)) {
    const [, tool, values] = step.match(/^(\w+) +(\{.*\})/s);
    const { isError, content } = result(tool, JSON.parse(values), bridge(app.home));
    assert.ok(!isError, content[0].text);
  }
  assert.match(readFileSync(config, "utf8"), /\$qty: "MONEY\(\[Qty\]\)"/);
});

test("the tools and arguments that assistants are told of exist", () => {
  const references = ["mcp-tools", "config"].map((name) => read(`docs/reference/${name}.md`)).join("");
  const names = [PAGE, "AGENTS.md"].flatMap((page) => codeSpans(prose(page))).flatMap((span) => span.match(/^[a-z]+(_[a-z]+)+(?=$|:)/)?.[0] ?? []);
  assert.ok(names.includes("bxp_simulate"));
  assert.deepEqual(names.filter((name) => !references.includes(`\`${name}\``)), []);
});
