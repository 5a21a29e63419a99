import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openShop, seatPerson, shop, shopConfig } from "../support/agent.js";
import { launchGui, privateFolder, startApp, until } from "../support/app.js";
import { startDisplay, withoutWindow } from "../support/display.js";

test("the real window takes over from a second start, takes keys and the wheel, can be photographed, follows a move and asks before closing", { skip: withoutWindow }, async (t) => {
  const display = await startDisplay(t);
  const { app, agent, setItem } = await openShop(t, { env: display.env, args: ["--port", "0"] });
  const window = await display.window("bxp-cli.json – BXP");

  const other = shopConfig();
  const second = launchGui([other], { home: app.home, env: display.env });
  assert.deepEqual([await second.exited, await second.firstLine], [0, undefined]);
  assert.equal((await app.health()).config_path, other);

  // A shortcut works only once the page has been let in and its scripts run.
  const dryRunByKeyboard = () =>
    until(async () => {
      display.xdotool("windowfocus", window);
      display.xdotool("key", "ctrl+d");
      return (await app.command("get_state")).status === "done";
    }, "Ctrl+D to run");
  await dryRunByKeyboard();

  const photograph = async () => {
    const { content } = await agent.client.callTool({ name: "screenshot" });
    assert.equal(JSON.parse(content[1].text).source, "window");
    return Buffer.from(content[0].data, "base64");
  };
  const png = await photograph();
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [1360, 860]);
  await setItem("'unsaved'");
  await display.window("• bxp-cli.json – BXP");
  await until(async () => !png.equals(await photograph()), "the edit to show");

  // The wheel reaches the page: with Ctrl it zooms, and that is stored.
  await until(() => {
    display.xdotool("mousemove", "--window", window, 600, 400, "keydown", "ctrl", "click", 5, "keyup", "ctrl");
    return JSON.parse(readFileSync(join(privateFolder(app.home), "bxp-gui.json"), "utf8"))["bxp-gui.zoom"] < 100;
  }, "Ctrl+wheel to zoom out");

  await app.command("set_agent_control", { host: "127.0.0.2" });
  await app.command("save");
  await dryRunByKeyboard();

  await app.command("edit_node", { path: shop("description"), value: "Unsaved" });
  const person = await seatPerson(app);
  const [question] = await person.answer(await display.pressClose(window), false);
  assert.match(question.text, /unsaved edits/);
  assert.equal((await app.health()).dirty, true);
  await person.answer(await display.pressClose(window), true);
  assert.equal(await app.exited, 0);
});

test("Ctrl+Z in one of the window's plain fields takes the typing back", { skip: withoutWindow }, async (t) => {
  const display = await startDisplay(t);
  const { app, setItem } = await openShop(t, { env: display.env, args: ["--port", "0"] });
  await setItem("'edited'");
  const window = await display.window("• bxp-cli.json – BXP");
  const other = shopConfig();
  await until(async () => {
    display.xdotool("windowfocus", window, "key", "ctrl+s");
    return !(await app.health()).dirty;
  }, "Ctrl+S to save");
  // The filter of the Open dialog opens a pasted path, which shows what the field holds.
  await until(async () => {
    display.xdotool("key", "Escape", "key", "ctrl+o", "sleep", 1, "type", "mistake");
    display.xdotool("key", "ctrl+z", "sleep", 0.3, "type", other);
    display.xdotool("sleep", 1, "key", "Return", "sleep", 1);
    return (await app.health()).config_path === other;
  }, "the other config to open");
});

test("a display that cannot be opened leaves the link", async (t) => {
  const app = await startApp({ env: { DISPLAY: "unix/:65000", PATH: "" }, args: ["--port", "0"] });
  t.after(() => app.stop());
  assert.ok((await app.firstLine).startsWith(`${app.url}/?key=`));
});
