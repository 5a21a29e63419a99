// An agent on `/mcp` with the official MCP client, and a person who answers its requests.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

import { scratch, startApp, until } from "./app.js";

export const REVISIONS = ["2025-06-18", "2025-11-25", "2026-07-28"];

export function newClient(revision = "2025-11-25", options = {}) {
  const era = revision < "2026" ? { supportedProtocolVersions: [revision] } : { versionNegotiation: { mode: { pin: revision } } };
  return new Client({ name: "bxp-tests", version: "1" }, { ...era, ...options });
}

export function connectAgent(app, { revision, token } = {}) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return asAgent(newClient(revision), new StreamableHTTPClientTransport(new URL(`${app.url}/mcp`), { requestInit: { headers } }));
}

/** `call` gives a tool's JSON, `fail` the sentence of a call that has to be an error. */
export async function asAgent(client, transport) {
  await client.connect(transport);
  // The client checks each answer against the output schema that it has seen.
  const { tools } = await client.listTools();
  return {
    client,
    transport,
    tools,
    async call(name, values = {}, options = undefined) {
      const result = await client.callTool({ name, arguments: values }, options);
      const { text } = result.content.at(-1);
      assert.ok(!result.isError, text);
      assert.deepEqual(result.structuredContent, JSON.parse(text));
      return result.structuredContent;
    },
    async fail(name, values = {}) {
      const result = await client.callTool({ name, arguments: values });
      assert.equal(result.isError, true, result.content[0].text);
      return result.content[0].text;
    },
  };
}

/** Keeps a page's event stream open, so that there is somebody to ask. */
export async function seatPerson(app) {
  const leaving = new AbortController();
  const stream = await fetch(`${app.url}/events`, { headers: { cookie: app.cookie }, signal: leaving.signal });
  assert.equal(stream.status, 200);
  stream.body.pipeTo(new WritableStream()).catch(() => {});
  const questions = async () => (await app.command("get_overview")).questions;
  const question = (earlier) => until(async () => (await questions()).find(({ id }) => id !== earlier?.id), "a question");
  return {
    questions,
    /** Waits for a question other than `earlier`. */
    question,
    /** Answers the question that `request` raises. Gives the question, and the request's result. */
    async answer(request, allow) {
      const reply = async () => {
        const asked = await question();
        await app.command("approve", { id: asked.id, allow });
        return asked;
      };
      // The request may be refused before the reply is acknowledged, so both are awaited from the start.
      const [asked, result] = await Promise.allSettled([reply(), request]);
      for (const { status, reason } of [asked, result]) if (status === "rejected") throw reason;
      return [asked.value, result.value];
    },
    leave: () => leaving.abort(),
  };
}

export const SHOP = `// The shop's orders.
{
  conversion_templates: {
    shop: {
      data_dir: 'in', // exports land here
      file_pattern_in: ".csv",
      file_pattern_out: ".csvx",
      description: "Orders",
      input_schema: {
        $item: "UPPER(TRIM([Item]))",
        $qty:  "ABS([Qty]) * 2",
      },
      row_rules: [
        // Sales come first.
        { when: "[Kind] = 'sale'", rows: [{ $action: "'SELL'" }] },
        { when: "[Kind] = 'fee'", rows: [] },
      ],
      output_schema: { action: "$action", item: "$item", qty: "$qty" },
    },
  },
}
`;

export const ORDERS = "Kind,Item,Qty\nsale,pen,-2\nfee,ink,7\nsale,ink,many\ngift,cap,1\n";

/** The path of a node in the shop's template. */
export const shop = (...path) => ["conversion_templates", "shop", ...path];

export const AUTO_APPROVE = { BXP_GUI_MCP_AUTO_APPROVE: "1" };

export function shopConfig(files = {}) {
  return join(scratch({ "bxp-cli.json": SHOP, "in/orders.csv": ORDERS, ...files }), "bxp-cli.json");
}

/** An app on the shop's config, with an agent that has the token. Both end with the test `t`. */
export async function openShop(t, { files, config = shopConfig(files), revision, ...options } = {}) {
  const app = await startApp({ config, ...options });
  t.after(() => app.stop());
  const agent = await connectAgent(app, { revision, token: app.token });
  t.after(() => agent.client.close());
  const folder = dirname(config);
  const read = (name = "bxp-cli.json") => readFileSync(join(folder, name), "utf8");
  const draft = async () => (await agent.call("get_state", { text: true })).text;
  const setItem = (value) => agent.call("edit_node", { path: shop("input_schema", "$item"), value });
  return { app, agent, config, folder, read, draft, setItem };
}
