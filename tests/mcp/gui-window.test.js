import assert from "node:assert/strict";
import { test } from "node:test";

import { openShop, seatPerson, shopConfig } from "../support/agent.js";
import { launchGui, startApp, until } from "../support/app.js";
import { startDisplay, withoutWindow } from "../support/display.js";

test("the real window takes over from a second start, can be photographed, and asks before closing", { skip: withoutWindow }, async (t) => {
  const display = await startDisplay(t);
  const { app, agent, setItem } = await openShop(t, { env: display.env, args: ["--port", "0"] });
  const window = await display.window("bxp-cli.json – BXP");

  const other = shopConfig();
  const second = launchGui([other], { home: app.home, env: display.env });
  assert.deepEqual([await second.exited, await second.firstLine], [0, undefined]);
  assert.equal((await app.health()).config_path, other);

  // A page that has not been drawn yet is of one colour, and so packs into a few kilobytes.
  const picture = await until(async () => {
    const { content, structuredContent } = await agent.client.callTool({ name: "screenshot" });
    return content[0].data?.length > 40_000 && { png: Buffer.from(content[0].data, "base64"), ...structuredContent };
  }, "the page to be drawn");
  assert.deepEqual([picture.source, picture.png.readUInt32BE(16), picture.png.readUInt32BE(20)], ["window", 1360, 860]);

  await setItem("[Item]");
  await display.window("• bxp-cli.json – BXP");
  const person = await seatPerson(app);
  const [question] = await person.answer(await display.pressClose(window), false);
  assert.match(question.text, /unsaved edits/);
  assert.equal((await app.health()).dirty, true);
  await person.answer(await display.pressClose(window), true);
  assert.equal(await app.exited, 0);
});

test("a display that cannot be opened leaves the link", async (t) => {
  const app = await startApp({ env: { DISPLAY: "unix/:65000", PATH: "" }, args: ["--port", "0"] });
  t.after(() => app.stop());
  assert.ok((await app.firstLine).startsWith(`${app.url}/?key=`));
});
