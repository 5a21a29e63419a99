import assert from "node:assert/strict";
import { existsSync, linkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { AUTO_APPROVE, connectAgent, openShop, REVISIONS, seatPerson, shop, SHOP, shopConfig } from "../support/agent.js";
import { exampleConfig, scratch, startApp, until } from "../support/app.js";

const FIFTEEN =
  "get_state edit_node save open_config reload dry_run full_run delete_node insert_node rename_key move_node " +
  "set_template get_row_detail get_trace exit";

for (const revision of REVISIONS) {
  test(`an agent debugs, saves and runs a template in ${revision}`, async (t) => {
    const [app, config] = [await startApp(), shopConfig()];
    t.after(() => app.stop());
    assert.equal((await app.health()).agent_connected, false);
    const { client, tools, call } = await connectAgent(app, { revision });
    t.after(() => client.close());
    const person = await seatPerson(app);
    assert.equal(client.getServerVersion().name, "bxp-gui");
    assert.equal(tools.map(({ name }) => name).join(" "), FIFTEEN);
    for (const tool of tools) assert.ok(tool.description && tool.annotations.title && tool.outputSchema, tool.name);

    assert.deepEqual(await call("get_trace"), { trace: null });
    assert.deepEqual(await call("open_config", { path: config }), { opened: true, configPath: config, loadedWithErrors: false });
    const { version, ...health } = await app.health();
    assert.match(version, /^\d+\.\d+\.\d+/);
    assert.deepEqual(health, {
      name: "bxp-gui",
      config_path: config,
      config_loaded: true,
      loaded_with_errors: false,
      dirty: false,
      agent_connected: true,
      auto_approve: false,
    });
    assert.deepEqual(await call("set_template", { template: "shop" }), { activeTemplate: "shop", availableTemplates: ["shop"] });

    assert.deepEqual(await call("dry_run"), { status: "done", exitCode: 2, runError: "bxp-cli exited 2" });
    const { trace } = await call("get_trace");
    const [file] = trace.files;
    assert.deepEqual(file.stats, { rows: 4, written: 2, errors: 1, warnings: 2 });
    assert.deepEqual(file.unmatchedRows, [{ fileRow: 4, line: 5, fields: ["gift", "cap", "1"] }]);
    assert.equal(file.failedRows[0].fileRow, 3);
    assert.match(trace.issues[0], /^warning @ locator 36: NotANumber /);
    const failed = await call("get_row_detail", { file_row: 3, file: "orders.csv" });
    assert.match(failed.warnings.join("\n"), /^NotANumber: .* \(in \$qty\)$/);

    const quantity = shop("input_schema", "$qty");
    const wrong = await call("edit_node", { path: quantity, value: "ABZ([Qty])" });
    assert.match(Object.values(wrong.errorsAtPath)[0], /ABS/);
    assert.equal((await call("save")).validation.errors, 1);
    const value = "IFERROR(ABS([Qty]), 0)";
    assert.deepEqual(await call("edit_node", { path: quantity, value }), { edited: quantity, value, isDirty: true, errorsAtPath: {} });
    const rule = { when: "[Kind] = 'gift'", rows: [{ $action: "'GIVE'" }] };
    assert.ok((await call("insert_node", { path: shop("row_rules"), value: rule })).inserted);
    assert.ok((await call("move_node", { path: shop("row_rules", 2), delta: -1 })).moved);
    const renamed = await call("rename_key", { path: shop("output_schema", "qty"), new_key: "units" });
    assert.deepEqual(renamed, { renamed: true, path: shop("output_schema", "units"), isDirty: true });
    const [, deleted] = await person.answer(call("delete_node", { path: shop("description") }), true);
    assert.deepEqual(deleted, { deleted: true, path: shop("description"), isDirty: true });
    assert.deepEqual((await call("get_state", { path: shop("row_rules", "1") })).node, rule);

    assert.deepEqual(await call("dry_run"), { status: "done", exitCode: 0 });
    const row = await call("get_row_detail", { file_row: 1 });
    assert.deepEqual([row.headers, row.fields, row.line], [["Kind", "Item", "Qty"], ["sale", "pen", "-2"], 2]);
    assert.deepEqual(row.variables[0].calls.map(({ expr, value }) => [expr, value]), [["TRIM([Item])", "pen"], ["UPPER(TRIM([Item]))", "PEN"]]);
    assert.deepEqual(row.variables[2], { name: "$action", kind: "eval", expr: "'SELL'", value: "SELL", origin: "row_rules", ruleIndex: 0 });
    assert.deepEqual(row.rules.map(({ matched }) => matched), [true, false, false]);
    assert.deepEqual(row.outputs, [["SELL", "PEN", "2"]]);
    assert.equal((await call("get_row_detail", { file_row: 2 })).filteredReason, "rule_skip");

    const output = join(dirname(config), "in/orders.csvx");
    assert.ok(!existsSync(output));
    const [diff, saved] = await person.answer(call("save"), true);
    assert.match(diff.detail.Diff, /^\+ +\$qty: {2}"IFERROR/m);
    assert.deepEqual(saved, { saved: true });
    const state = await call("get_state");
    assert.deepEqual([state.isDirty, state.status, state.runMode, state.lastExitCode], [false, "idle", "none", null]);
    const [files, ran] = await person.answer(call("full_run"), true);
    assert.deepEqual(files.detail.Files, [{ path: output, action: "create" }]);
    assert.deepEqual(ran, { status: "done", exitCode: 0 });
    assert.ok(existsSync(output));
    assert.deepEqual(await call("reload"), { reloaded: true, loadedWithErrors: false });

    const { activity } = await app.command("get_overview");
    assert.deepEqual(activity.slice(0, 2).map(({ tool, outcome }) => `${tool} ${outcome}`), ["reload ok", "full_run ok"]);
    assert.ok(activity.some(({ tool, outcome }) => tool === "save" && outcome === "blocked"));
    assert.deepEqual((await person.answer(call("exit"), true))[1], { exiting: true });
    assert.equal(await app.exited, 0);
  });
}

test("an edit that changes nothing says why", async (t) => {
  const { agent, draft } = await openShop(t);
  for (const [tool, verb, values, reason] of [
    ["edit_node", "edited", { path: shop("data_dri"), value: "x" }, /did you mean 'data_dir'/],
    ["edit_node", "edited", { path: shop("data_dir"), value: "in" }, /already/],
    ["insert_node", "inserted", { path: shop(), key: "data_dir", value: "x" }, /already/],
    ["insert_node", "inserted", { path: shop(), value: "x" }, /key/],
    ["insert_node", "inserted", { path: shop(), key: "output_dir", value: "x", index: -1 }, /from 0/],
    ["rename_key", "renamed", { path: shop("row_rules", "0"), new_key: "x" }, /no key/],
    ["move_node", "moved", { path: shop("row_rules", "0"), delta: -1 }, /first/],
    ["move_node", "moved", { path: shop("row_rules", "0"), delta: 2 }, /one place/],
    ["delete_node", "deleted", { path: shop("file_pattern_in") }, /required/],
    ["delete_node", "deleted", { path: shop("nothing") }, /has no/],
  ]) {
    const answer = await agent.call(tool, values);
    assert.deepEqual([answer[verb], answer.rejected, answer.isDirty], [false, undefined, false], tool);
    assert.match(answer.reason, reason);
  }
  assert.deepEqual(await agent.call("save"), { saved: false, reason: "no unsaved changes" });
  assert.equal(await draft(), SHOP);
});

test("a bad call is an error that names the way out", async (t) => {
  const app = await startApp();
  t.after(() => app.stop());
  const { client, call, fail } = await connectAgent(app);
  t.after(() => client.close());
  for (const tool of ["reload", "dry_run", "full_run"]) assert.match(await fail(tool), /open_config/);
  await call("open_config", { path: shopConfig() });
  assert.match(await fail("open_config", { path: "" }), /absolute/);
  assert.match(await fail("edit_node", { path: [], value: 1 }), /empty/);
  assert.match(await fail("edit_node", { path: "a.b", value: 1 }), /array/);
  assert.match(await fail("edit_node", { path: shop("data_dir") }), /value/);
  assert.match(await fail("rename_key", { path: shop(), new_key: "" }), /new_key/);
  assert.match(await fail("move_node", { path: shop(), delta: 0 }), /delta/);
  assert.match(await fail("set_template", { template: "bank" }), /shop/);
  assert.match(await fail("get_row_detail", { file_row: 1 }), /dry_run/);
  await call("dry_run");
  assert.match(await fail("get_row_detail", { file_row: "1" }), /file_row/);
  for (const values of [{ file_row: 0 }, { file_row: 5 }, { file_row: 1, file: "other.csv" }]) {
    assert.equal((await call("get_row_detail", values)).found, false);
  }
});

test("a failed open keeps the open config, unless the file only has a syntax error", async (t) => {
  const { app, agent, config, folder } = await openShop(t, { files: { "broken.json": SHOP.replace("'in',", "'in'") } });
  const missing = await agent.call("open_config", { path: join(folder, "none.json") });
  assert.deepEqual([missing.opened, missing.configPath], [false, config]);
  assert.match(missing.error, /none\.json/);

  const broken = await agent.call("open_config", { path: join(folder, "broken.json") });
  assert.deepEqual([broken.opened, broken.loadedWithErrors], [false, true]);
  assert.match(broken.error, /^JSON5 parse error at \d+:\d+: /);
  const refused = await agent.call("delete_node", { path: shop("description") });
  assert.deepEqual([refused.deleted, refused.validation.errors], [false, 1]);
  assert.match((await agent.call("get_state", { text: true })).text, /exports land here/);
  await app.command("replace_text", { text: SHOP });
  assert.equal((await agent.call("get_state")).loadedWithErrors, false);
});

test("a full run writes nothing while the config has an error, and a dry run shows the sound templates", async (t) => {
  const { agent, folder } = await openShop(t, { env: AUTO_APPROVE });
  await agent.call("insert_node", { path: ["conversion_templates"], key: "half", value: {} });
  assert.equal((await agent.call("full_run")).exitCode, 1);
  assert.ok(!existsSync(join(folder, "in/orders.csvx")));
  assert.equal((await agent.call("dry_run")).exitCode, 1);
  assert.equal((await agent.call("get_trace")).trace.totalRowsTraced, 4);
});

test("row detail says so when the input has changed since the run", async (t) => {
  const { agent, folder } = await openShop(t);
  await agent.call("dry_run");
  writeFileSync(join(folder, "in/orders.csv"), "Kind,Item,Qty\nsale,other,1\n");
  assert.match((await agent.call("get_row_detail", { file_row: 1 })).reason, /changed/);
});

test("the token brings further commands", async (t) => {
  const { agent, draft, setItem } = await openShop(t);
  const { call, fail, tools } = agent;
  assert.equal(tools.map(({ name }) => name).join(" "), `${FIFTEEN} help undo redo validate cancel_run eval reveal screenshot get_output find_rows docs new_config inspect try_file get_book set_source set_tickers name_account`);
  assert.deepEqual(tools.find(({ name }) => name === "dry_run")._meta, { "bxp/effect": "reads", "bxp/timeLimitSeconds": 600 });
  assert.deepEqual((await call("help", { command: "move_node" })).commands[0].inputSchema.required, ["path", "delta"]);

  await setItem("LOWER([Kind])");
  await call("insert_node", { path: shop(), key: "pre_pass", value: { when: "[Kind] = 'fee'", key: "[Item]", values: { fee: "[Qty]" } } });
  const evaluated = await call("eval", { expr: "$item & LOOKUP([Item], 'fee')", file_row: 3 });
  assert.deepEqual([evaluated.ok, evaluated.value, evaluated.inputs], [true, "sale7", { Item: "ink" }]);
  assert.equal((await call("eval", { expr: "ABZ(1)" })).error, "UnknownFunction");
  assert.equal((await call("eval", { expr: "$nothing" })).ok, false);
  assert.equal((await call("eval", { expr: "[Qty] * 1", file_row: 3 })).error, "NotANumber");
  assert.deepEqual(await call("get_trace"), { trace: null });

  await call("undo");
  assert.deepEqual(await call("undo"), { undone: true, isDirty: false, canUndo: false, canRedo: true });
  assert.equal(await draft(), SHOP);
  assert.equal((await call("undo")).undone, false);
  assert.ok((await call("redo")).isDirty);
  await call("rename_key", { path: shop("input_schema", "$item"), new_key: "$thing", update_uses: true });
  assert.equal((await call("validate")).hasErrors, false);
  assert.deepEqual(await call("reveal", { path: shop("row_rules", 0) }), { revealed: true });
  assert.equal((await call("reveal", { path: shop("row_rules", 9) })).revealed, false);
  assert.equal((await call("cancel_run")).cancelled, false);
  assert.match(await fail("screenshot"), /No view is open/);
});

test("twenty agents edit during a run, which keeps to its own draft and can be cancelled", async (t) => {
  const { app, agent, folder } = await openShop(t, { files: { "in/orders.csv": `Kind,Item,Qty\n${"sale,pen,1\n".repeat(50_000)}` } });
  // So many inputs that the run ends only when it is cancelled.
  for (let copy = 0; copy < 5000; copy++) linkSync(join(folder, "in/orders.csv"), join(folder, `in/${copy}.csv`));
  const others = await Promise.all(Array.from({ length: 20 }, (_, index) => connectAgent(app, { revision: REVISIONS[index % 3] })));
  t.after(() => Promise.all(others.map(({ client }) => client.close())));
  const run = agent.call("dry_run", {}, { timeout: 600_000 });
  await until(async () => (await agent.call("get_state")).status === "running");

  const edits = others.map(({ call }, index) => call("insert_node", { path: shop("output_schema"), key: `c${index}`, value: "$item" }));
  for (const { inserted } of await Promise.all(edits)) assert.ok(inserted);
  assert.equal(Object.keys((await agent.call("get_state", { path: shop("output_schema") })).node).length, 23);
  const { outputs } = await until(() => agent.call("get_row_detail", { file_row: 50_000 }).then((row) => row.found && row));
  assert.deepEqual(outputs, [["SELL", "PEN", "2"]]);

  assert.deepEqual(await others[0].call("dry_run"), { status: "running", exitCode: null });
  assert.deepEqual(await agent.call("cancel_run"), { cancelled: true });
  assert.deepEqual(await run, { status: "done", exitCode: 1, runError: "cancelled" });
});

test("the bundled example warns only of the row that it leaves to its reader, and can be copied anywhere", async (t) => {
  const { app, agent } = await openShop(t, { config: exampleConfig() });
  const folder = scratch({ "bxp-cli.examples.json": "mine" });
  const { path } = await app.command("copy_examples", { folder });
  assert.equal(path, join(folder, "bxp-cli.examples-2.json"));
  await agent.call("open_config", { path });
  assert.deepEqual((await agent.call("get_state")).validation.findings, []);
  assert.deepEqual(await agent.call("dry_run"), { status: "done", exitCode: 2, runError: "bxp-cli exited 2" });
  const { trace } = await agent.call("get_trace");
  assert.deepEqual([trace.totalRowsTraced, trace.files.map(({ stats }) => stats.warnings)], [16, [1, 0]]);
});
