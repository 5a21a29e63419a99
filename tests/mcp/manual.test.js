// docs/reference/mcp-tools.md is what the three servers list. `BXP_UPDATE_DOCS=1` writes it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { connectAgent } from "../support/agent.js";
import { root, scratch, startApp } from "../support/app.js";
import { AUTHORING, bridge, pipe, request } from "../support/stdio.js";

const PAGE = join(root, "docs/reference/mcp-tools.md");

const code = (text) => `\`${text}\``;
const cell = (text = "") => text.replaceAll("|", "\\|").replaceAll("\n", " ");

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.items?.properties) return `{ ${Object.keys(schema.items.properties).join(", ")} }[]`;
  return schema.items ? `${typeOf(schema.items)}[]` : [schema.type ?? "any"].flat().join(" or ");
}

const keysOf = (schema) => [...Object.keys(schema.properties ?? {}), ...(schema.anyOf ?? schema.oneOf ?? []).flatMap(keysOf)];

function section({ name, description, inputSchema, outputSchema = {}, annotations, _meta }) {
  const effect = annotations.readOnlyHint ? "Only reads" : annotations.destructiveHint ? "Destructive" : "Edits";
  const seconds = _meta?.["bxp/timeLimitSeconds"];
  const keys = [...new Set(keysOf(outputSchema))];
  const facts = [`${effect}.`, seconds && `Time limit: ${seconds} s.`, keys.length > 0 && `Answer keys: ${keys.map(code).join(", ")}.`];
  const rows = Object.entries(inputSchema.properties ?? {}).map(([key, schema]) => {
    const required = inputSchema.required?.includes(key) ? "yes" : "";
    return `| ${code(key)} | ${typeOf(schema)} | ${required} | ${cell(schema.description)} |`;
  });
  const table = rows.length > 0 && ["| Argument | Type | Required | |", "| --- | --- | --- | --- |", ...rows].join("\n");
  return [`### ${code(name)}`, description.replace(/(?<![`\w])\$\w+/g, code), table, facts.filter(Boolean).join(" ")].filter(Boolean).join("\n\n");
}

test("the tool reference is up to date", async (t) => {
  const app = await startApp();
  t.after(() => app.stop());
  const overHttp = async (token) => {
    const { tools, client } = await connectAgent(app, { token });
    await client.close();
    return tools;
  };
  const overStdio = (server) => pipe([request(1, "tools/list")], server)[0].result.tools;
  const [open, all] = [await overHttp(), await overHttp(app.token)];
  const { prompts } = pipe([request(1, "prompts/list")])[0].result;
  const parts = [
    "# MCP tools",
    "Generated from the servers' own tool lists, which also have the full schemas.\n[Working with an AI assistant](../ai-workflow.md) says how to register and use them.",
    "## `bxp-mcp`",
    ...overStdio(AUTHORING).map(section),
    "## The bridge, `bxp-gui --mcp`",
    "While an app runs, the descriptions of `query` and `act` also list its commands: all the tools of the next two sections.\n`start_app` is the bridge's own command, and starts an app if none is running.",
    ...overStdio(bridge(scratch())).map(section),
    "## The app's `/mcp`",
    ...open.map(section),
    "## With the agent token",
    "These are offered to the bridge, and to a client of `/mcp` that sends the token.",
    ...all.filter(({ name }) => !open.some((tool) => tool.name === name)).map(section),
    "## Prompts",
    "`bxp-mcp` and the bridge both offer these, each for its own tools. The optional argument `details` is added at the end.",
    ["| Prompt | |", "| --- | --- |", ...prompts.map(({ name, description }) => `| ${code(name)} | ${cell(description)} |`)].join("\n"),
  ];
  const text = `${parts.join("\n\n")}\n`;
  if (process.env.BXP_UPDATE_DOCS === "1") writeFileSync(PAGE, text);
  assert.ok(readFileSync(PAGE, "utf8") === text, "write it anew: BXP_UPDATE_DOCS=1 node --test tests/mcp/manual.test.js");
});
