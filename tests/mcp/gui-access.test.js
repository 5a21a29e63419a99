import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { AUTO_APPROVE, connectAgent, openShop, ORDERS, seatPerson, shop, SHOP } from "../support/agent.js";
import { privateFolder, scratch, until } from "../support/app.js";

/** Unlike `fetch`, it sends any header as given. */
async function send(url, { body, method = body === undefined ? "GET" : "POST", headers = {} } = {}) {
  const response = await new Promise((resolve, reject) => request(url, { method, headers, agent: false }, resolve).on("error", reject).end(body));
  return { status: response.statusCode, headers: response.headers, text: (await response.toArray()).join("") };
}

const JSON_RPC = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const INITIALIZE = JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bxp-tests", version: "1" } },
});
const PING = JSON.stringify({ jsonrpc: "2.0", id: 2, method: "ping" });
const HTML = { accept: "text/html" };
const FORM = { "content-type": "application/x-www-form-urlencoded" };

const post = (app, body, headers) => send(`${app.url}/mcp`, { body, headers: { ...JSON_RPC, ...headers } });
const initialize = async (app, headers) => (await post(app, INITIALIZE, headers)).status;
const asPerson = async (app, headers) =>
  (await send(`${app.url}/command/get_overview`, { body: "{}", headers: { ...JSON_RPC, ...headers } })).status;
const bearer = (token) => ({ authorization: `Bearer ${token}` });

test("a foreign Host is refused on every route", async (t) => {
  const { app } = await openShop(t);
  for (const host of ["rebound.example", "localhost.rebound.example", "localhost@rebound.example"]) {
    const headers = { host, cookie: app.cookie, ...bearer(app.token) };
    assert.equal(await initialize(app, headers), 403);
    assert.equal(await asPerson(app, headers), 403);
    for (const path of ["/", "/health", "/static/app.css"]) assert.equal((await send(app.url + path, { headers })).status, 403);
  }
  for (const host of ["localhost:1", "[::1]:1"]) assert.equal(await initialize(app, { host }), 200);
});

test("only loopback and web-view origins may be agents, or else those of the allowlist", async (t) => {
  const { app } = await openShop(t);
  const check = async (origin, status) => {
    assert.equal(await initialize(app, { origin }), status, origin);
    for (const path of ["/", "/health"]) assert.equal((await send(app.url + path, { headers: { origin } })).status, status);
  };
  for (const origin of ["http://localhost:3000", "https://127.0.0.1", "http://[::1]:8", "vscode-webview://abc"]) await check(origin, 200);
  for (const origin of ["https://site.example", "HTTP://site.example", "http://localhost.site.example", "null"]) await check(origin, 403);

  await assert.rejects(app.command("set_agent_control", { origins: ["site.example"] }), /not an origin/);
  await app.command("set_agent_control", { origins: ["https://site.example"] });
  await check("https://site.example", 200);
  await check("http://localhost:3000", 403);
  assert.equal(await initialize(app), 200);
  assert.equal(await asPerson(app, { cookie: app.cookie, origin: "https://site.example" }), 403);
});

test("the editor's routes need the editor key and its own origin", async (t) => {
  const { app } = await openShop(t);
  const { cookie } = app;
  assert.equal(await asPerson(app, { cookie, origin: app.url, "sec-fetch-site": "same-origin" }), 200);
  for (const headers of [
    {},
    bearer(app.token),
    { cookie: cookie.replace(/=.*/, `=${app.token}`) },
    { cookie: cookie.replace(/\d+=/, "1=") },
    { cookie, origin: "http://127.0.0.1:1" },
    { cookie, origin: "null" },
    { cookie, "sec-fetch-site": "same-site" },
  ]) {
    assert.equal(await asPerson(app, headers), 403, JSON.stringify(headers));
    assert.equal((await send(`${app.url}/events`, { headers })).status, 403);
  }
  assert.equal(await initialize(app, bearer(cookie.split("=")[1])), 401);
});

test("a link lets one browser in, once", async (t) => {
  const { app, config } = await openShop(t);
  const opened = await send(app.link, { headers: HTML });
  assert.deepEqual(opened.headers["set-cookie"], [`${app.cookie}; Path=/; HttpOnly; SameSite=Lax`]);
  assert.equal((await send(app.link, { headers: HTML })).headers["set-cookie"], undefined);

  const locked = await send(`${app.url}/`, { headers: HTML });
  assert.match(locked.text, /action="?\/knock/);
  assert.ok(!locked.text.includes(config));
  assert.match(locked.headers["content-security-policy"], /^default-src 'self';(?!.*unsafe).*frame-ancestors 'none'/);
  assert.equal(JSON.parse((await send(`${app.url}/`)).text).name, "bxp-gui");
});

test("a browser without the key can ask to be let in, which auto-approve does not answer", async (t) => {
  const { app } = await openShop(t, { env: AUTO_APPROVE });
  const knock = (origin = app.url) => send(`${app.url}/knock`, { body: "code=0042", headers: { ...FORM, origin } });
  assert.match((await knock()).text, /nobody to ask/);
  const person = await seatPerson(app);
  assert.equal((await knock("https://site.example")).status, 403);
  const [question, refused] = await person.answer(knock(), false);
  assert.equal(question.detail.Code, "0042");
  assert.deepEqual([refused.status, refused.headers["set-cookie"]], [403, undefined]);
  const [, admitted] = await person.answer(knock(), true);
  assert.ok(admitted.headers["set-cookie"][0].startsWith(app.cookie));
});

test("no agent reaches the person's commands, and the further ones need the token", async (t) => {
  const { app, agent } = await openShop(t);
  const plain = await connectAgent(app);
  t.after(() => plain.client.close());
  for (const name of ["approve", "set_agent_control", "get_overview", "replace_text", "hand_over", "save_as"]) {
    await assert.rejects(agent.call(name), /There is no command/);
    assert.match(await agent.fail("help", { command: name }), /There is no command/);
  }
  await assert.rejects(plain.call("undo"), /There is no command/);
  assert.equal(await initialize(app, bearer("wrong")), 401);
});

const canSwitchUser = process.platform === "linux" && process.getuid() === 0;

test("another OS user needs the token", { skip: !canSwitchUser && "needs root on Linux" }, async (t) => {
  const { app, config } = await openShop(t);
  const script = `
    process.setuid(65534);
    const [url, init] = JSON.parse(process.argv[1]);
    fetch(url, init).then(async (r) => console.log(JSON.stringify([r.status, await r.text(), r.headers.get("set-cookie")])));`;
  const asOther = (url, init) => JSON.parse(execFileSync(process.execPath, ["-e", script, JSON.stringify([url, { redirect: "manual", ...init }])]));
  const postAs = (path, body, headers) => asOther(app.url + path, { method: "POST", body, headers: { ...JSON_RPC, ...headers } });
  assert.equal(postAs("/mcp", INITIALIZE)[0], 401);
  assert.equal(postAs("/mcp", INITIALIZE, bearer(app.token))[0], 200);
  assert.equal(postAs("/command/get_overview", "{}", { cookie: app.cookie })[0], 403);
  assert.match(postAs("/knock", "code=1", FORM)[1], /only the user/);
  assert.equal(asOther(app.link)[2], null);
  assert.equal(JSON.parse(asOther(`${app.url}/health`)[1]).config_path, undefined);
  assert.equal(JSON.parse(asOther(`${app.url}/health`, { headers: bearer(app.token) })[1]).config_path, config);
});

test("bound beyond loopback, /mcp needs the token and auto-approve is off", async (t) => {
  const { app, agent } = await openShop(t, { env: { ...AUTO_APPROVE, BXP_GUI_MCP_HOST: "0.0.0.0" } });
  assert.equal(await initialize(app), 401);
  const health = await app.health();
  assert.deepEqual([health.config_path, health.auto_approve], [undefined, false]);
  assert.ok((await agent.call("exit")).rejected);
  await assert.rejects(app.command("set_agent_control", { auto_approve: true }), /cannot be on/);
  assert.equal((await send(`${app.url}/health`, { headers: { host: "rebound.example" } })).status, 403);
  assert.equal(await initialize(app, { host: "workstation.example", ...bearer(app.token) }), 200);
});

test("an agent learns nothing of a file that is not a config", async (t) => {
  const files = {
    "keys.json": '{ "hunter2": "hunter2" }',
    "notes.txt": "hunter2\nconversion_templates: are mentioned here",
    "log.jsonl": '{"said":"hunter2 { conversion_templates: {"}\n{}',
  };
  const { agent, folder, read } = await openShop(t, { files, env: AUTO_APPROVE });
  for (const name of Object.keys(files)) {
    for (const [tool, values] of [
      ["open_config", { path: join(folder, name) }],
      ["insert_node", { path: [], key: "conversion_templates", value: {} }],
      ["edit_node", { path: ["hunter1"], value: "" }],
      ["get_state", { text: true }],
      ["get_state", { path: [] }],
      ["validate", {}],
      ["dry_run", {}],
      ["get_trace", {}],
      ["save", {}],
      ["get_state", {}],
    ]) {
      assert.doesNotMatch(JSON.stringify(await agent.client.callTool({ name: tool, arguments: values })), /hunter2/, tool);
    }
    assert.match(await agent.fail("screenshot"), /not a BXP config/);
    assert.equal(read(name), files[name]);
  }
});

test("the private folder is the user's alone, and never a config, an input, a map or an output", async (t) => {
  const { app, agent, folder } = await openShop(t, { env: AUTO_APPROVE });
  const secrets = privateFolder(app.home);
  await agent.call("edit_node", { path: shop("data_dir"), value: "." });
  assert.equal(statSync(secrets).mode & 0o777, 0o700);
  for (const name of readdirSync(secrets, { recursive: true })) {
    const file = statSync(join(secrets, name));
    if (file.isFile()) assert.equal(file.mode & 0o777, 0o600, name);
  }
  const refused = async () => {
    assert.match((await agent.call("full_run")).runError, /private folder/);
    assert.equal((await agent.call("eval", { expr: "1" })).ok, false);
    await app.command("reset");
  };
  symlinkSync(join(secrets, "agent-token"), join(folder, "token.csv"));
  assert.match((await agent.call("open_config", { path: join(folder, "token.csv") })).error, /private folder/);
  await refused();
  await agent.call("edit_node", { path: shop("data_dir"), value: join(secrets, "apps") });
  await refused();
  await agent.call("insert_node", { path: [], key: "maps", value: { keys: "token.csv" } });
  await refused();
  await agent.call("insert_node", { path: shop(), key: "output_dir", value: join(secrets, "new") });
  await refused();
  assert.equal(readFileSync(join(secrets, "agent-token"), "utf8"), app.token);
});

test("reading outside the config's folder by a path that an agent set needs approval", async (t) => {
  const outside = scratch({ "orders.csv": ORDERS, "names.csv": "pen,biro\n" });
  const { app, agent, folder } = await openShop(t, { files: { ".hidden/orders.csv": ORDERS, "in/.netrc": ORDERS } });
  symlinkSync(outside, join(folder, "link"));
  const dataDir = (value) => ["edit_node", { path: shop("data_dir"), value }];
  symlinkSync(join(outside, "orders.csv"), join(folder, "in/linked.txt"));
  const ending = (value) => ["edit_node", { path: shop("file_pattern_in"), value }];
  const maps = ["insert_node", { path: [], key: "maps", value: { names: join(outside, "names.csv") } }];
  for (const edit of [dataDir(outside), dataDir("in/../.."), dataDir("link"), dataDir(".hidden"), ending("rc"), ending(".txt"), maps]) {
    await agent.call(...edit);
    assert.ok((await agent.call("dry_run")).rejected, JSON.stringify(edit));
    assert.match((await agent.call("eval", { expr: "[Item]" })).reason, /outside the config's folder/);
    await agent.call("undo");
  }

  // The person's edits elsewhere, their save and their own run do not vouch for the path.
  await agent.call(...dataDir(outside));
  await app.command("edit_node", { path: shop("file_pattern_in"), value: "orders.csv" });
  await app.command("save");
  await agent.call("reload");
  await assert.rejects(app.command("start_run", { full: false }), /nobody to ask/);
  assert.deepEqual(await agent.call("get_trace"), { trace: null });

  const [question, ran] = await (await seatPerson(app)).answer(agent.call("dry_run"), true);
  assert.deepEqual([question.detail.Files, ran.status], [[{ path: outside, action: "read" }], "done"]);
  assert.equal((await agent.call("dry_run")).status, "done");
});

test("some other program's empty JSON file opens no folder to an agent", async (t) => {
  const { agent, folder } = await openShop(t, { files: { "settings.json": "{}" } });
  const { node } = await agent.call("get_state", { path: ["conversion_templates"] });
  await agent.call("open_config", { path: join(folder, "settings.json") });
  assert.ok((await agent.call("insert_node", { path: [], key: "conversion_templates", value: node })).inserted);
  assert.ok((await agent.call("dry_run")).rejected);
});

test("an outside folder that the file or the person named needs no approval, but other files in it do", async (t) => {
  const [named, typed] = [scratch({ "orders.csv": ORDERS }), scratch({ "orders.csv": ORDERS })];
  const { app, agent, setItem } = await openShop(t, { files: { "bxp-cli.json": SHOP.replace("'in'", JSON.stringify(named)) } });
  await setItem("[Item]");
  assert.equal((await agent.call("dry_run")).status, "done");
  await app.command("edit_node", { path: shop("data_dir"), value: typed });
  assert.equal((await agent.call("dry_run")).status, "done");
  await agent.call("edit_node", { path: shop("file_pattern_in"), value: ".txt" });
  assert.ok((await agent.call("dry_run")).rejected);
});

test("wrong requests get their status, and bodies and sessions have limits", async (t) => {
  const { app } = await openShop(t, { revision: "2026-07-28" });
  assert.equal((await send(`${app.url}/nothing`)).status, 404);
  for (const path of ["/", "/health"]) assert.equal((await send(app.url + path, { body: "" })).status, 404);
  assert.equal((await send(`${app.url}/mcp`, { method: "PUT" })).status, 405);
  for (const body of ["{", "{}", Buffer.from([0x22, 0xff, 0x22]), PING]) {
    const { status, text } = await post(app, body);
    assert.deepEqual([status, "error" in JSON.parse(text)], [400, true], text);
  }
  assert.equal((await post(app, INITIALIZE.padEnd(8 << 20), { accept: "*/*" })).status, 200);
  assert.equal((await post(app, INITIALIZE.padEnd((8 << 20) + 1))).status, 413);

  const sessions = [];
  while (sessions.length < 129) sessions.push({ "mcp-session-id": (await post(app, INITIALIZE)).headers["mcp-session-id"] });
  await until(async () => (await post(app, PING, sessions[0])).status === 404);
  assert.equal((await post(app, PING, sessions[1])).status, 200);
});
