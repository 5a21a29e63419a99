import assert from "node:assert/strict";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { AUTO_APPROVE, openShop, seatPerson, shop, SHOP, shopConfig } from "../support/agent.js";
import { replaceFile, scratch, until } from "../support/app.js";

const withItem = (expression, text = SHOP) => text.replace("UPPER(TRIM([Item]))", expression);

test("a save changes only the edited bytes, through a link, and leaves nothing else in the folder", async (t) => {
  const text = `\uFEFF${SHOP.replaceAll("\n", "\r\n")}`;
  const config = shopConfig({ "real.json": text }).replace("bxp-cli.json", "link.json");
  symlinkSync("real.json", config);
  chmodSync(config, 0o640);
  const { agent, folder, read, setItem } = await openShop(t, { config, env: AUTO_APPROVE });
  const before = readdirSync(folder);
  await setItem("[Item]");
  assert.deepEqual(await agent.call("save"), { saved: true });
  assert.equal(read("real.json"), withItem("[Item]", text));
  assert.deepEqual(readdirSync(folder), before);
  assert.ok(lstatSync(config).isSymbolicLink());
  assert.equal(statSync(config).mode & 0o777, 0o640);
});

test("a save that fails keeps the draft and the file", async (t) => {
  const { agent, config, read, draft, setItem } = await openShop(t, { env: AUTO_APPROVE });
  await setItem("[Item]");
  chmodSync(config, 0o444);
  assert.match((await agent.call("save")).error, /read-only/);
  assert.deepEqual([read(), await draft()], [SHOP, withItem("[Item]")]);
  assert.ok((await agent.call("get_state")).diagnostics.some((line) => line.startsWith("save: ")));
});

test("the last ten versions are kept, and one can be restored", async (t) => {
  const { app, agent, draft, setItem } = await openShop(t, { env: AUTO_APPROVE });
  for (let number = 1; number <= 12; number++) {
    await setItem(`'v${number}'`);
    await agent.call("save");
  }
  const { versions } = await app.command("get_overview");
  assert.equal(versions.length, 10);
  await app.command("restore_version", { id: versions.at(-1) });
  assert.equal(await draft(), withItem("'v2'"));
  await agent.call("undo");
  assert.equal(await draft(), withItem("'v12'"));
});

test("a change on disk is followed when there are no edits, and never overwritten unasked", async (t) => {
  const { app, agent, config, read, draft, setItem } = await openShop(t, { env: AUTO_APPROVE });
  replaceFile(config, withItem("'theirs'"));
  await until(async () => (await draft()) === withItem("'theirs'"));

  replaceFile(config, withItem("'just now'"));
  await agent.call("dry_run");
  assert.equal((await agent.call("get_row_detail", { file_row: 1 })).outputs[0][1], "just now");

  await setItem("'ours'");
  replaceFile(config, withItem("'theirs again'"));
  assert.match((await agent.call("save")).error, /changed on disk/);
  await until(async () => (await agent.call("get_state")).changedOnDisk);
  assert.deepEqual([read(), await draft()], [withItem("'theirs again'"), withItem("'ours'")]);

  const [question] = await (await seatPerson(app)).answer(app.command("save"), true);
  assert.match(question.detail.Diff, /^-.*theirs again/m);
  assert.equal(read(), withItem("'ours'"));
  await app.command("restore_version", { id: (await app.command("get_overview")).versions[0] });
  assert.equal(await draft(), withItem("'theirs again'"));
});

test("a draft survives kill -9, and its offer does not block an agent", async (t) => {
  const first = await openShop(t);
  await first.setItem("'unsaved'");
  await first.app.stop("SIGKILL");

  const again = { config: first.config, home: first.app.home };
  const second = await openShop(t, again);
  assert.equal(await second.draft(), SHOP);
  await second.setItem("'meanwhile'");
  await second.app.command("reset");
  await second.app.command("recover_draft", { recover: true });
  assert.deepEqual([second.read(), await second.draft()], [SHOP, withItem("'unsaved'")]);
  assert.equal(await second.app.stop("SIGTERM"), 0);

  const third = await openShop(t, again);
  assert.equal((await third.app.command("get_overview")).recovered.text, withItem("'unsaved'"));
  await third.app.command("recover_draft", { recover: false });
  assert.equal((await third.app.command("get_overview")).recovered, null);
});

test("a recovered draft does not overwrite what was saved after it, nor is a running app's draft offered", async (t) => {
  const first = await openShop(t);
  await first.setItem("'unsaved'");
  const second = await openShop(t, { config: first.config, home: first.app.home, env: AUTO_APPROVE });
  assert.equal((await second.app.command("get_overview")).recovered, null);
  await first.app.stop("SIGKILL");
  await second.setItem("'newer'");
  await second.agent.call("save");
  await second.app.command("recover_draft", { recover: true });
  assert.match((await second.agent.call("save")).error, /changed on disk/);
});

test("an edit from a stale page follows its node, and lands only if that is unchanged", async (t) => {
  const { app, agent, setItem } = await openShop(t);
  const stale = { "bxp-revision": (await app.command("get_overview")).revision };
  await setItem("[Item]");
  await agent.call("insert_node", { path: shop("row_rules"), index: 0, value: { when: "[Kind] = 'sale'", rows: [] } });
  await app.command("add_comment", { path: shop("data_dir"), text: "Now the second comment.", above: true });
  for (const [name, values] of [
    ["edit_node", { path: shop("input_schema", "$item"), value: "'lost update'" }],
    ["edit_node", { path: shop("$comm_2"), value: "another comment" }],
    ["replace_text", { text: SHOP }],
  ]) {
    await assert.rejects(app.command(name, values, stale), /has changed since/);
  }
  assert.ok((await app.command("edit_node", { path: shop("input_schema", "$qty"), value: "1" }, stale)).edited);
  await app.command("edit_node", { path: shop("row_rules", "0", "when"), value: "1 = 1" }, stale);
  await app.command("delete_node", { path: shop("row_rules", "1") }, stale);
  await assert.rejects(app.command("delete_node", { path: shop("row_rules", "1") }, stale), /has changed since/);
  const rules = (await agent.call("get_state", { path: shop("row_rules") })).node;
  assert.deepEqual(rules.map(({ when }) => when), ["[Kind] = 'sale'", "1 = 1"]);

  const otherConfig = { "bxp-revision": (await app.command("get_overview")).revision };
  await app.command("reset");
  await app.command("open_config", { path: shopConfig() });
  await assert.rejects(app.command("edit_node", { path: shop("data_dir"), value: "x" }, otherConfig), /has changed since/);
});

test("findings follow each edit, those of the file system too", async (t) => {
  const { app, agent, folder } = await openShop(t);
  const { errorsAtPath } = await agent.call("edit_node", { path: shop("data_dir"), value: "new/in" });
  assert.match(Object.values(errorsAtPath)[0], /no folder/);
  assert.match((await agent.call("get_state")).diagnostics[0], /^\[error\] conversion_templates\.shop\.data_dir: /);
  await (await seatPerson(app)).answer(app.command("create_directory", { path: "new/in" }), true);
  assert.ok(existsSync(join(folder, "new/in")));
  const state = await agent.call("get_state");
  assert.equal(state.hasErrors, false);
  assert.match(state.diagnostics[0], /^\[warn\] {2}conversion_templates\.shop\.data_dir: /);
});

test("New and Save As lose nothing unasked", async (t) => {
  const { app, agent, config, read, setItem } = await openShop(t);
  const person = await seatPerson(app);
  const elsewhere = scratch({ "taken.json": "theirs" });
  const [taken, free] = [join(elsewhere, "taken.json"), join(elsewhere, "free.json")];
  await setItem("[Item]");
  await assert.rejects(app.command("new_config", { path: taken }), /exists already/);
  await assert.rejects(person.answer(app.command("new_config", { path: free }), false), /cancelled/);
  await assert.rejects(person.answer(app.command("save_as", { path: taken }), false), /cancelled/);
  assert.deepEqual([readdirSync(elsewhere), readFileSync(taken, "utf8")], [["taken.json"], "theirs"]);

  await app.command("save_as", { path: free });
  assert.deepEqual([read(), readFileSync(free, "utf8")], [SHOP, withItem("[Item]")]);
  await app.command("new_config", { path: join(elsewhere, "new.json") });
  assert.deepEqual((await agent.call("get_state", { path: [] })).node, { conversion_templates: {} });
  await app.command("open_config", { path: config });
  assert.equal((await app.command("get_overview")).recovered, null);
});
