// `bxp-gui --mcp` against real apps.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { test } from "node:test";

import { openShop, REVISIONS, seatPerson, shop } from "../support/agent.js";
import { listings, scratch, until } from "../support/app.js";
import { bridge, cancellation, connectBridge, converse, request, toolCall } from "../support/stdio.js";

const descriptions = (tools) => Object.fromEntries(tools.map(({ name, description }) => [name, description]));
const EDIT = { path: shop("input_schema", "$item"), value: "LOWER([Item])" };

/** Changes what the app's discovery file says. */
function relist(app, changes) {
  const [{ file, ...listing }] = listings(app.home);
  writeFileSync(file, JSON.stringify({ ...listing, ...changes }));
}

for (const revision of REVISIONS) {
  test(`a lone app is debugged through the bridge, ${revision}`, async (t) => {
    const { app, agent, config, read } = await openShop(t);
    const { call, query, act, fail } = await connectBridge(t, app.home, revision);
    const [found] = (await call("list_apps")).apps;
    assert.deepEqual([`http://${found.address}`, found.pid, found.config_path, found.selected], [app.url, app.pid, config, true]);
    assert.deepEqual(await query("get_state"), await agent.call("get_state"));
    assert.deepEqual((await query("help", { command: "edit_node" })).commands[0].inputSchema.required, ["path", "value"]);

    assert.equal((await act("edit_node", EDIT)).isDirty, true);
    assert.equal((await query("dry_run")).status, "done");
    assert.deepEqual((await query("get_row_detail", { file_row: 1 })).outputs, [["SELL", "pen", "4"]]);
    assert.equal(await fail("act", { command: "set_template", arguments: { template: "x" } }), await agent.fail("set_template", { template: "x" }));

    const person = await seatPerson(app);
    assert.deepEqual((await person.answer(act("save"), false))[1], { saved: false, rejected: true });
    assert.deepEqual((await person.answer(act("save"), true))[1], { saved: true });
    assert.match(read(), /LOWER/);
  });

  test(`an app that starts later is announced, ${revision}`, async (t) => {
    const home = scratch();
    let announced;
    const listChanged = { tools: { debounceMs: 0, onChanged: (_, tools) => (announced = tools) } };
    const { tools, call, fail } = await connectBridge(t, home, revision, { listChanged });
    assert.doesNotMatch(descriptions(tools).act, /edit_node/);
    assert.match((await call("list_apps")).hint, /start one with `.*bxp-gui/);
    assert.match(await fail("screenshot"), /no app is running/);
    await openShop(t, { home });
    assert.match(descriptions(await until(() => announced)).act, /^edit_node\(path, value\): Replaces/m);
  });
}

test("four small tools describe the app's own commands, and query refuses all that write", async (t) => {
  const { app, agent, draft } = await openShop(t);
  const { tools, fail } = await connectBridge(t, app.home);
  const hints = tools.map(({ name, annotations }) => [name, annotations.readOnlyHint, annotations.destructiveHint]);
  assert.deepEqual(hints, [["list_apps", true, false], ["query", true, false], ["act", false, true], ["screenshot", true, false]]);
  assert.ok(Buffer.byteLength(JSON.stringify(tools)) < 6000);
  const before = await draft();
  for (const { name, annotations } of agent.tools) {
    assert.match(descriptions(tools)[annotations.readOnlyHint ? "query" : "act"], new RegExp(`^${name}\\(.*\\): `, "m"));
    if (!annotations.readOnlyHint) assert.match(await fail("query", { command: name, arguments: EDIT }), /use act/);
  }
  assert.equal(await draft(), before);
  assert.match(await fail("query", { command: "get_stat" }), /did you mean get_state/);
  assert.match(await fail("act", { command: "approve", arguments: { id: 1, allow: true } }), /no command "approve"/);
  assert.equal(await fail("act"), "error: missing 'command'");
});

test("of two apps, a call goes only to the one that was picked or named", async (t) => {
  const first = await openShop(t);
  const second = await openShop(t, { home: first.app.home });
  const { call, query, act, fail } = await connectBridge(t, first.app.home);
  const { apps } = await call("list_apps");
  assert.deepEqual(apps.map((it) => [it.config_path, it.selected]), [[second.config, false], [first.config, false]]);
  assert.match(await fail("query", { command: "get_state" }), /several apps/);

  await call("list_apps", { select: apps[1].id });
  await act("edit_node", EDIT);
  assert.deepEqual((await call("list_apps")).apps.map((it) => [it.dirty, it.selected]), [[false, false], [true, true]]);
  for (const name of [apps[0].id, second.app.url, new URL(second.app.url).port, second.app.pid]) {
    assert.equal((await query("get_state", {}, name)).configPath, second.config);
  }

  await first.app.stop("SIGKILL");
  assert.match(await fail("act", { command: "edit_node", arguments: EDIT }), /selected app \w+ is gone/);
  await call("list_apps");
  assert.equal((await query("get_state")).isDirty, false);
});

test("what a crashed app left is ignored and cleared", async (t) => {
  const { app } = await openShop(t);
  const [{ file }] = listings(app.home);
  await app.stop("SIGKILL");
  assert.ok(readFileSync(file));
  const { call } = await connectBridge(t, app.home);
  assert.deepEqual((await call("list_apps")).apps, []);
  assert.deepEqual(readdirSync(dirname(file)), []);
});

test("another program on the listed port is sent no token", async (t) => {
  const heard = [];
  const other = createServer((request, response) => {
    heard.push(JSON.stringify([request.url, request.headers]));
    response.end('{"name":"bxp-gui"}');
  });
  await once(other.listen(0, "127.0.0.1"), "listening");
  t.after(() => other.close());
  const { app } = await openShop(t);
  relist(app, { address: `127.0.0.1:${other.address().port}` });
  const { call, fail } = await connectBridge(t, app.home);
  assert.match(await fail("query", { command: "get_state" }), /another program has its port/);
  assert.match((await call("list_apps")).apps[0].problem, /another program/);
  assert.ok(heard.length > 0 && !heard.join().includes(app.token));
});

test("an app that runs but does not answer is busy", async (t) => {
  const silent = createServer(() => {});
  await once(silent.listen(0, "127.0.0.1"), "listening");
  t.after(() => silent.close().closeAllConnections());
  const { app } = await openShop(t);
  relist(app, { address: `127.0.0.1:${silent.address().port}` });
  const { fail } = await connectBridge(t, app.home);
  assert.match(await fail("query", { command: "get_state" }), /is busy/);
});

test("a wrong token is told as such", async (t) => {
  const { app } = await openShop(t);
  relist(app, { token: "0".repeat(app.token.length) });
  const { fail } = await connectBridge(t, app.home);
  assert.match(await fail("query", { command: "get_state" }), /refused the agent token/);
});

test("an app whose agent server is off says so", async (t) => {
  const { app } = await openShop(t);
  await app.command("set_agent_control", { enabled: false });
  const { fail } = await connectBridge(t, app.home);
  assert.match(await fail("query", { command: "get_state" }), /agent server is off/);
});

test("a stopped app holds up neither the start nor a call, and works again when resumed", async (t) => {
  const { app } = await openShop(t);
  app.child.kill("SIGSTOP");
  const { call, query, fail } = await connectBridge(t, app.home);
  const [refusal, { apps }] = await Promise.all([fail("query", { command: "get_state" }), call("list_apps")]);
  for (const told of [refusal, apps[0].problem]) assert.match(told, /stopped/);
  app.child.kill("SIGCONT");
  assert.equal((await query("get_state")).isDirty, false);
});

for (const [signal, state] of [["SIGSTOP", /stopped/], ["SIGKILL", /is gone/]]) {
  test(`a call that waits for the person ends when the app gets ${signal}`, async (t) => {
    const { app, setItem } = await openShop(t);
    const [person, { fail }] = await Promise.all([seatPerson(app), connectBridge(t, app.home), setItem("1")]);
    const refusal = fail("act", { command: "save" });
    await person.question();
    app.child.kill(signal);
    assert.match(await refusal, state);
    app.child.kill("SIGCONT");
  });
}

test("a waiting act reports progress, holds up no query, and closes its dialog when cancelled", async (t) => {
  const { app, setItem } = await openShop(t);
  const [person] = await Promise.all([seatPerson(app), setItem("1")]);
  const { send, received, answerTo, child, exited } = converse(t, bridge(app.home));
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} };
  send(request("listen", "subscriptions/listen", { _meta, notifications: { toolsListChanged: true } }));
  send(toolCall("save", "act", { command: "save" }, { progressToken: "mine" }));
  await person.question();
  send(toolCall("state", "query", { command: "get_state" }));
  assert.equal((await answerTo("state")).result.structuredContent.isDirty, true);
  await until(() => received.some(({ params }) => params?.progressToken === "mine" && params.progress >= 3));

  send(cancellation("save"));
  await until(async () => (await person.questions()).length === 0);
  child.stdin.end();
  assert.equal(await exited, 0);
  assert.deepEqual(received.flatMap(({ id }) => id ?? []), ["state"]);
});

test("with no view open, a screenshot is an error that says so", async (t) => {
  const { app } = await openShop(t);
  const { fail } = await connectBridge(t, app.home);
  assert.match(await fail("screenshot"), /window|view/i);
});
