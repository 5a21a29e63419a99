// What real hosts need of the servers: typed arguments, short answers, quick calls, prompts and resources.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openShop, REVISIONS, seatPerson, shop, SHOP } from "../support/agent.js";
import { listings, root, scratch, until } from "../support/app.js";
import { answer, AUTHORING, bridge, connectBridge, connectStdio, result } from "../support/stdio.js";

const IMPATIENT = { env: { BXP_GUI_MCP_WAIT_SECONDS: "1" } };

test("a value declares its types, and one of the wrong shape is declined", async (t) => {
  const { agent, draft } = await openShop(t);
  for (const tool of agent.tools) {
    for (const [name, schema] of Object.entries(tool.inputSchema.properties)) assert.ok(schema.type, `${tool.name} ${name}`);
  }
  const rule = { when: "[Kind] = 'gift'", skip: "free" };
  const quoted = await agent.call("insert_node", { path: shop("row_rules"), value: JSON.stringify(rule) });
  assert.equal(quoted.inserted, false);
  assert.match(quoted.reason, /row_rules\.2 is object; pass the JSON itself/);
  assert.equal((await agent.call("edit_node", { path: shop("row_rules"), value: "[]" })).edited, false);
  assert.equal((await agent.call("insert_node", { path: shop(), key: "csv_header_line", value: "2" })).inserted, false);
  assert.equal(await draft(), SHOP);
  assert.equal((await agent.call("insert_node", { path: shop("row_rules"), value: rule })).inserted, true);
  const faulty = await agent.call("insert_node", { path: shop("input_schema"), key: "$x", value: "UPER([Item])" });
  assert.match(Object.values(faulty.errorsAtPath).join(), /UPPER/);
});

test("a save that is allowed late is made, and the next answer tells of it once", async (t) => {
  const { app, agent, read, setItem } = await openShop(t, IMPATIENT);
  const [person, { act, query }] = await Promise.all([seatPerson(app), connectBridge(t, app.home), setItem("'late'")]);
  for (const { saved, pending } of [await act("save"), await act("save")]) assert.deepEqual([saved, pending], [false, true]);
  const [question, ...others] = await person.questions();
  assert.deepEqual([others, read()], [[], SHOP]);
  await app.command("approve", { id: question.id, allow: true });
  const notices = await until(async () => (await query("get_state")).answeredLate);
  assert.deepEqual(notices, ['the pending `save` has ended: {"saved":true}']);
  assert.match(read(), /'late'/);
  assert.equal((await agent.call("get_state")).answeredLate, undefined);
});

test("repeating a pending call gives the person's answer, and asks no second time", async (t) => {
  const { app, agent, read, setItem } = await openShop(t, IMPATIENT);
  const [person] = await Promise.all([seatPerson(app), setItem("'late'")]);
  assert.equal((await agent.call("save")).pending, true);
  await app.command("approve", { id: (await person.question()).id, allow: false });
  assert.deepEqual([await agent.call("save"), read()], [{ saved: false, rejected: true }, SHOP]);
});

test("a simulation has its verdict first, and with the recommended arguments it stays short", () => {
  const schema = { $date: "'2024-01-02'", $type: "'buy'", $symbol: "[Ticker]", $quantity: "1", $amount: "-11", $fee: "1", $currency: "'EUR'" };
  const config = JSON.stringify({ conversion_templates: { t: { target: "wealthfolio", file_pattern_in: ".csv", input_schema: schema } } });
  const csv = `Ticker\n${Array.from({ length: 500 }, (_, index) => `T${index}\n`).join("")}`;
  const short = answer("bxp_simulate", { config, template: "t", csv, echo: false, limit: 10 });
  assert.deepEqual(Object.keys(short).slice(0, 5), ["ok", "template", "exit_code", "status", "diagnostics"]);
  const [{ holdings, omitted, sums }] = short.totals;
  assert.deepEqual([holdings.length, omitted.holdings, sums], [10, 490, { "buy EUR": { rows: 500, $amount: "-5500", $fee: "500" } }]);
  assert.ok(JSON.stringify(short).length < 10_000);
});

test("every topic that the description recommends is short enough for any host", () => {
  for (const topic of ["guide", "targets", "index"]) assert.ok(result("bxp_docs", { topic }).content[0].text.length < 12_000, topic);
  assert.match(result("bxp_docs").content[0].text.slice(-200), /ask for its parts by `topic`/);
});

for (const [name, server, tool] of [["bxp-mcp", AUTHORING, /bxp_simulate/], ["the bridge", bridge(scratch()), /set_source/]]) {
  for (const revision of REVISIONS) {
    test(`${name} offers the workflows and the manual, ${revision}`, async (t) => {
      const { client } = await connectStdio(t, server, revision);
      const { prompts } = await client.listPrompts();
      assert.deepEqual(prompts.map((prompt) => prompt.name), ["new_source", "wrong_value", "monthly_import"]);
      const { messages: [{ content }] } = await client.getPrompt({ name: "new_source", arguments: { details: "It is in EUR." } });
      assert.match(content.text, tool);
      assert.match(content.text, /It is in EUR\.$/);
      const { uri } = (await client.listResources()).resources.find(({ title }) => title === "The book");
      assert.equal((await client.readResource({ uri })).contents[0].text, readFileSync(join(root, "docs/book.md"), "utf8"));
      await assert.rejects(client.readResource({ uri: "bxp://manual/../README.md" }));
    });
  }
}

test("the bridge starts an app, in which an agent starts a config once that is allowed", async (t) => {
  const home = scratch();
  const { call, fail } = await connectStdio(t, { ...bridge(home), env: { HOME: home, BXP_GUI_MCP_PORT: "0" } });
  assert.match(await fail("query", { command: "start_app" }), /use act/);
  const started = await call("act", { command: "start_app" });
  const [{ id, pid }] = listings(home);
  t.after(() => process.kill(pid));
  assert.deepEqual([started.started, started.id, /key=/.test(JSON.stringify(started))], [true, id, false]);
  assert.equal((await call("act", { command: "start_app" })).started, false);
  assert.match((await call("query", { command: "docs" })).guide, /input_schema/);

  const { app, agent } = await openShop(t);
  const [person, path] = [await seatPerson(app), join(scratch(), "new.json")];
  assert.equal((await person.answer(agent.call("new_config", { path }), false))[1].rejected, true);
  assert.ok(!existsSync(path));
  assert.deepEqual((await person.answer(agent.call("new_config", { path }), true))[1], { created: true, configPath: path });
  assert.equal((await agent.call("get_state")).configPath, path);
});
