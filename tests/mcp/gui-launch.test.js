import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, createServer, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { connectAgent, openShop, seatPerson, SHOP, shopConfig } from "../support/agent.js";
import { freePort, launchGui, listings, privateFolder, scratch, startApp, until } from "../support/app.js";

const preferencesOf = (app) => JSON.parse(readFileSync(join(privateFolder(app.home), "bxp-gui.json"), "utf8"));
const portOf = (app) => Number(new URL(app.url).port);
const ANY_PORT = { "bxp-gui.mcpPort": 0 };

/** Some other program on a port, which notes the headers that it is sent. */
async function otherProgram(t) {
  const heard = [];
  const server = createServer(({ headers }, response) => response.end(String(heard.push(headers))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { heard, port: server.address().port };
}

async function start(t, options) {
  const app = await startApp(options);
  t.after(() => app.stop());
  return app;
}

test("a signal ends the app cleanly, and the next start reopens the last config", async (t) => {
  const [config, home] = [shopConfig(), scratch()];
  for (const [signal, options] of [["SIGINT", { config }], ["SIGTERM", {}], ["SIGHUP", {}]]) {
    const app = await start(t, { home, ...options });
    assert.equal((await app.health()).config_path, config);
    assert.equal(await app.stop(signal), 0);
    assert.deepEqual(readdirSync(join(privateFolder(home), "apps")), []);
  }
});

test("with no display the link is the first line, and --browser opens it", async (t) => {
  const plain = await start(t, { args: ["--port", "0"] });
  assert.match(plain.link, /^http:\/\/127\.0\.0\.1:\d+\/\?key=\w+$/);

  const tools = scratch();
  const opener = join(tools, process.platform === "darwin" ? "open" : "xdg-open");
  writeFileSync(opener, `#!/bin/sh\necho "$@" > ${tools}/opened\n`, { mode: 0o755 });
  const app = await start(t, { args: ["--port", "0", "--browser"], env: { PATH: tools } });
  await until(() => readdirSync(tools).includes("opened") && readFileSync(join(tools, "opened"), "utf8").includes(app.link));
});

test("a taken port gives way to a free one, and a flag wins over the environment and that over a preference", async (t) => {
  const { port } = await otherProgram(t);
  const [env, preferences] = [{ BXP_GUI_MCP_PORT: `${port}` }, { "bxp-gui.mcpPort": port }];
  for (const [options, takesIt] of [
    [{ args: ["--no-open", "--port", `${port}`] }, true],
    [{ args: ["--no-open"], preferences }, true],
    [{ args: ["--no-open"], env, preferences: ANY_PORT }, true],
    [{ args: ["--no-open"], env: { BXP_GUI_MCP_PORT: "0" }, preferences }, false],
    [{ env }, false],
  ]) {
    const app = await start(t, options);
    assert.equal((await app.health()).name, "bxp-gui");
    await app.stop();
    assert.equal(app.stderr().includes(`${port}: another program has that port`), takesIt, JSON.stringify(options));
  }
});

test("a second start hands its config to the running app, and prints a fresh link", async (t) => {
  const { app, agent, setItem } = await openShop(t, { preferences: ANY_PORT });
  const handOver = (config) => launchGui([config, "--no-open"], { home: app.home });
  const [second, third] = [shopConfig(), shopConfig()];
  const run = handOver(second);
  assert.equal(await run.exited, 0);
  assert.ok((await fetch(await run.firstLine, { redirect: "manual" })).headers.get("set-cookie").startsWith(app.cookie));
  assert.equal((await app.health()).config_path, second);
  assert.equal(await handOver(join(app.home, "missing.json")).exited, 1);

  await setItem("[Item]");
  assert.equal(await handOver(third).exited, 0);
  const person = await seatPerson(app);
  assert.match((await person.question()).text, /unsaved edits/);
  assert.equal((await app.health()).config_path, second);
  await person.answer(undefined, true);
  await until(async () => (await app.health()).config_path === third);
  assert.equal((await agent.call("get_state", { text: true })).text, SHOP);
});

test("no secret goes to another program at a listed address, and a crashed app's listing is cleared", async (t) => {
  const { heard, port } = await otherProgram(t);
  const first = await start(t, { preferences: ANY_PORT });
  const [{ file, ...listing }] = listings(first.home);
  writeFileSync(file, JSON.stringify({ ...listing, address: `127.0.0.1:${port}` }));
  const second = await start(t, { home: first.home, args: ["--no-open"] });
  assert.deepEqual(heard.map(Object.keys), [["host"]]);

  await Promise.all([first.stop("SIGKILL"), second.stop("SIGKILL")]);
  const third = await start(t, { home: first.home, args: ["--no-open"] });
  assert.deepEqual(listings(first.home).map(({ pid }) => pid), [third.pid]);
});

test("the app moves to a new address while it runs, and stays when that cannot be bound", async (t) => {
  const { port: taken } = await otherProgram(t);
  const app = await start(t, { args: ["--no-open", "--port", `${await freePort()}`], preferences: { "later.release": { keeps: 1 } } });
  const old = app.url;
  await assert.rejects(app.command("set_agent_control", { port: taken }), /another program has that port/);
  assert.equal(app.url, old);

  const port = await freePort();
  await app.command("set_agent_control", { port });
  assert.equal(portOf(app), port);
  await until(() => fetch(`${old}/health`).then(() => false, () => true));
  await app.command("set_agent_control", { host: "0.0.0.0" });
  await until(() => app.health().then((health) => !("config_path" in health), () => false));
  assert.deepEqual(preferencesOf(app), { "later.release": { keeps: 1 }, "bxp-gui.mcpPort": port, "bxp-gui.mcpHost": "0.0.0.0" });
});

test("turning the server off turns off /mcp and leaves the editor", async (t) => {
  const app = await start(t, { preferences: { "bxp-gui.mcp-enabled": "false" } });
  await assert.rejects(connectAgent(app), /agent server is off/);
  assert.equal((await fetch(`${app.url}/health`)).status, 503);
  await app.command("set_agent_control", { enabled: true });
  assert.equal((await fetch(`${app.url}/health`)).status, 200);
  const { client, transport } = await connectAgent(app);
  await transport.terminateSession();
  await client.close();
  assert.equal((await app.health()).agent_connected, false);
});

test("a page's connection lasts when a request's body comes after its headers", async (t) => {
  const app = await start(t);
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  const headers = { cookie: app.cookie, "content-type": "application/json", "content-length": 2 };
  for (const isReused of [false, true]) {
    const sent = request(`${app.url}/config/toolbar`, { method: "POST", agent, headers });
    const answered = once(sent, "response");
    sent.flushHeaders();
    await setTimeout(200);
    sent.end("{}");
    const [response] = await answered;
    await once(response.resume(), "end");
    assert.deepEqual([response.statusCode, sent.reusedSocket], [200, isReused]);
  }
});
