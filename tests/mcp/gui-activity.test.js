// What the app keeps of agents' calls: the log, their questions, and no more.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { AUTO_APPROVE, connectAgent, openShop, REVISIONS, seatPerson, SHOP, shop } from "../support/agent.js";
import { until } from "../support/app.js";

const lastLogged = async (app) => {
  const [{ tool, outcome, reason, autoApproved }] = (await app.command("get_overview")).activity;
  return `${tool} ${outcome}${autoApproved ? " (auto)" : ""}: ${reason}`;
};

/** Minutes of work on any machine. */
const SLOW = { "bxp-cli.json": SHOP.replace("ABS([Qty]) * 2", "LEN(REPLACE(LPAD([Qty], 100000, 'x'), 'x', 'yz'))") };
const longOrders = (rows) => `Kind,Item,Qty\n${`sale,${"x".repeat(4000)},1\n`.repeat(rows)}`;
const untilRunning = (app) => until(async () => (await app.command("get_state")).status === "running");

test("the log says how each run ended, and why", async (t) => {
  const { app, agent } = await openShop(t, { env: AUTO_APPROVE, files: { "bad/a.csv": "Other\n1\n" } });
  await agent.call("full_run");
  assert.match(await lastLogged(app), /^full_run ok \(auto\): with warnings: .*many/);
  await agent.call("edit_node", { path: shop("data_dir"), value: "bad" });
  assert.equal(await lastLogged(app), "edit_node ok: ");
  await agent.call("dry_run");
  assert.match(await lastLogged(app), /^dry_run error: .*a\.csv/);
});

test("a cancelled run, and one that never started, are not logged as ok", async (t) => {
  const { app, agent } = await openShop(t, { files: { ...SLOW, "in/orders.csv": longOrders(20_000) } });
  const running = agent.call("dry_run");
  await untilRunning(app);
  await agent.call("dry_run");
  assert.equal(await lastLogged(app), "dry_run blocked: another run was under way");
  await app.command("cancel_run");
  await running;
  assert.equal(await lastLogged(app), "dry_run cancelled: the run was stopped");
});

test("get_row_detail during another's run waits for that run", async (t) => {
  const { app, agent } = await openShop(t, { files: { ...SLOW, "in/orders.csv": longOrders(20_000) } });
  await app.command("start_run", { full: false });
  const early = await agent.call("get_row_detail", { file_row: 20_000 });
  assert.match(early.reason, /a run is under way/);
  const waiting = agent.call("get_row_detail", { file_row: 1 });
  await agent.call("get_state");
  await app.command("cancel_run");
  const { found, fileFailed } = await waiting;
  assert.deepEqual([found, fileFailed], [true, true]);
});

for (const revision of REVISIONS) {
  test(`a question goes when its agent does (${revision})`, async (t) => {
    const { app, read, setItem } = await openShop(t);
    const person = await seatPerson(app);
    t.after(person.leave);
    await setItem("[Item]");
    const leaving = await connectAgent(app, { revision });
    leaving.call("save").catch(() => {});
    await person.question();
    // This drops the connection, and says nothing to the app.
    await leaving.transport.close();
    await until(async () => (await person.questions()).length === 0, "the question to go");
    await until(async () => (await lastLogged(app)).startsWith("save cancelled: the agent"), "the log's entry");
    assert.equal(read(), SHOP);
  });
}

test("answers are not kept once they have been sent", { skip: process.platform !== "linux" }, async (t) => {
  const { app, agent } = await openShop(t, { files: { "bxp-cli.json": `${SHOP}// ${"x".repeat(200_000)}\n` } });
  const megabytes = () => Number(readFileSync(`/proc/${app.pid}/status`, "utf8").match(/RssAnon:\s*(\d+)/)[1]) / 1024;
  const ask = async (times) => {
    for (let count = 0; count < times; count += 1) await agent.call("get_state", { text: true });
  };
  await ask(10);
  const before = megabytes();
  // These answers come to 40 MB.
  await ask(100);
  assert.ok(megabytes() - before < 15, `${before} MB grew to ${megabytes()} MB`);
});
