// The bridge's screenshots of the real window and of a browser tab. `BXP_SCREENSHOTS` names a folder to keep them in.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { constants, inflateSync } from "node:zlib";

import { openShop, shop } from "../support/agent.js";
import { until } from "../support/app.js";
import { useBrowser } from "../support/browser.js";
import { startDisplay, withoutWindow } from "../support/display.js";
import { upload } from "../support/import.js";
import { bridge, connectStdio } from "../support/stdio.js";

/** A page that does not show the config yet packs into less. */
const DRAWN_BYTES = 70_000;

const browser = useBrowser();

/** The red of the top left pixel, which no PNG filter alters. */
function corner(png) {
  const data = png.indexOf("IDAT") + 4;
  return inflateSync(png.subarray(data, data + png.readUInt32BE(data - 8)), { finishFlush: constants.Z_SYNC_FLUSH })[1];
}

/** Gives the size of a picture that shows the app as it is now: light at first, and then dark. */
async function watchTheThemeChange(app, { client, call }, source) {
  const drawn = async (isDark) => {
    const { content: [image, words], structuredContent } = await client.callTool({ name: "screenshot" });
    const png = Buffer.from(image.data ?? "", "base64");
    if (png.length < DRAWN_BYTES) return undefined;
    assert.deepEqual([image.type, image.mimeType, png.toString("latin1", 1, 4), JSON.parse(words.text)], ["image", "image/png", "PNG", { source }]);
    assert.equal(structuredContent, undefined, "Codex would drop the image");
    return corner(png) < 128 === isDark && png;
  };
  await until(() => drawn(false), "the page to be drawn");
  await call("act", { command: "edit_node", arguments: { path: shop("input_schema", "$item"), value: "UPER([Item])" } });
  await app.command("set_appearance", { theme: "dark" });
  const after = await until(() => drawn(true), "the theme to change");
  if (process.env.BXP_SCREENSHOTS) writeFileSync(join(process.env.BXP_SCREENSHOTS, `bridge-${source}.png`), after);
  return [after.readUInt32BE(16), after.readUInt32BE(20)];
}

test("of the window", { skip: withoutWindow }, async (t) => {
  const display = await startDisplay(t);
  const { app } = await openShop(t, { env: display.env, args: ["--port", "0"] });
  const geometry = display.xdotool("getwindowgeometry", await display.window("bxp-cli.json – BXP"));
  const size = await watchTheThemeChange(app, await connectStdio(t, bridge(app.home)), "window");
  assert.ok(geometry.includes(size.join("x")), geometry);

  await upload(app, { "private.csv": "A,B\n1,2\n" });
  const { content: [image, words] } = await (await connectStdio(t, bridge(app.home))).client.callTool({ name: "screenshot" });
  assert.equal(image.type, "image", image.text);
  assert.match(JSON.parse(words.text).concealed, /IMPORT/);
  if (process.env.BXP_SCREENSHOTS) writeFileSync(join(process.env.BXP_SCREENSHOTS, "bridge-concealed.png"), image.data, "base64");
});

test("of a Chromium tab", async (t) => {
  const { app } = await openShop(t);
  const agent = await connectStdio(t, bridge(app.home));
  // The library that redraws the page tries a style element of its own, which the page's policy refuses.
  await browser.visit(t, app, { viewport: { width: 1200, height: 800 }, expected: /^Applying inline style/ });
  assert.deepEqual(await watchTheThemeChange(app, agent, "browser"), [1200, 800]);
});
