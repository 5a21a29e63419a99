import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { AUTO_APPROVE, openShop, REVISIONS, seatPerson, shop, SHOP } from "../support/agent.js";
import { until } from "../support/app.js";

const requests = (config) => [
  ["save", "saved", {}],
  ["full_run", "ran", {}],
  ["delete_node", "deleted", { path: shop("description") }],
  ["exit", "exiting", {}],
  ["reload", "reloaded", {}],
  ["open_config", "opened", { path: config }],
];

test("nothing destructive happens without the person's Allow", async (t) => {
  const { app, agent, config, folder, read, draft, setItem } = await openShop(t);
  await setItem("[Item]");
  const edited = await draft();
  for (const [tool, verb, values] of requests(config)) {
    const answer = await agent.call(tool, values);
    assert.deepEqual([answer[verb], answer.rejected], [false, true]);
    assert.match(answer.reason, /nobody to ask/);
  }
  const person = await seatPerson(app);
  for (const [tool, verb, values] of requests(config)) {
    const [, { configPath, loadedWithErrors, ...answer }] = await person.answer(agent.call(tool, values), false);
    assert.deepEqual(answer, { [verb]: false, rejected: true });
    assert.ok(!loadedWithErrors && (configPath ?? config) === config);
  }
  assert.deepEqual([read(), await draft()], [SHOP, edited]);
  assert.ok(!existsSync(join(folder, "in/orders.csvx")));
  assert.equal((await app.command("get_overview")).activity[1].outcome, "rejected");
});

test("a change to the draft withdraws the question and asks again", async (t) => {
  const { app, agent, read, setItem } = await openShop(t);
  const person = await seatPerson(app);
  await setItem("'first'");
  const saving = agent.call("save");
  const first = await person.question();
  await setItem("'second'");
  const second = await person.question(first);
  assert.match(second.detail.Diff, /'second'/);
  await assert.rejects(app.command("approve", { id: first.id, allow: true }), /no longer open/);
  assert.equal(read(), SHOP);
  await app.command("approve", { id: second.id, allow: true });
  assert.deepEqual(await saving, { saved: true });
  assert.equal(read(), SHOP.replace("UPPER(TRIM([Item]))", "'second'"));
});

test("a full run asks again when it would write other files than were shown", async (t) => {
  const { app, agent, folder } = await openShop(t, { files: { "in/orders.csvx": "earlier" } });
  const person = await seatPerson(app);
  const running = agent.call("full_run");
  const first = await person.question();
  assert.deepEqual(first.detail.Files, [{ path: join(folder, "in/orders.csvx"), action: "replace" }]);
  writeFileSync(join(folder, "in/more.csv"), "Kind,Item,Qty\n");
  await app.command("approve", { id: first.id, allow: true });
  const [second, answer] = await person.answer(running, false);
  assert.equal(second.detail.Files.length, 2);
  assert.ok(answer.rejected);
});

for (const revision of REVISIONS) {
  test(`a waiting call reports progress, and cancelling it closes the dialog, in ${revision}`, async (t) => {
    const { app, agent } = await openShop(t, { revision });
    const person = await seatPerson(app);
    const [cancel, messages] = [new AbortController(), []];
    const leaving = agent.call("exit", {}, { signal: cancel.signal, onprogress: ({ message }) => messages.push(message) });
    await until(() => messages.includes("waiting for the person's approval"));
    cancel.abort();
    await assert.rejects(leaving);
    await until(async () => (await person.questions()).length === 0);
    assert.equal((await agent.call("get_state")).isDirty, false);
  });
}

test("at most eight requests wait, and they are rejected when the last page closes", async (t) => {
  const { app, agent } = await openShop(t);
  const person = await seatPerson(app);
  const waiting = Array.from({ length: 8 }, () => agent.call("exit"));
  await until(async () => (await person.questions()).length === 8);
  assert.match((await agent.call("exit")).reason, /too many/);
  person.leave();
  for (const { reason } of await Promise.all(waiting)) assert.match(reason, /nobody to ask/);
});

test("auto-approve is on only when asked for, and the environment wins over the preference", async (t) => {
  const preferences = { "bxp-gui.mcpAutoApprove": true };
  for (const [options, expected] of [
    [{ preferences }, true],
    [{ preferences, env: { BXP_GUI_MCP_AUTO_APPROVE: "0" } }, false],
    [{ env: { BXP_GUI_MCP_AUTO_APPROVE: "false" } }, false],
    [{ env: AUTO_APPROVE }, true],
  ]) {
    const { agent } = await openShop(t, options);
    assert.equal((await agent.call("get_state")).autoApprove, expected);
    assert.equal((await agent.call("delete_node", { path: shop("description") })).deleted, expected);
  }
});
