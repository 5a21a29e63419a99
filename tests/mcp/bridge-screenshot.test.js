// The bridge's screenshots of the real window and of a browser tab. `BXP_SCREENSHOTS` names a folder to keep them in.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openShop, shop } from "../support/agent.js";
import { until } from "../support/app.js";
import { useBrowser } from "../support/browser.js";
import { startDisplay, withoutWindow } from "../support/display.js";
import { bridge, connectStdio } from "../support/stdio.js";

/** A page with nothing drawn on it packs into less. */
const DRAWN_BYTES = 12_000;

const browser = useBrowser();

/** Gives the size of a picture that shows the app, and changes when an agent edits. */
async function watchAnEdit({ client, call }, source) {
  const drawn = async () => {
    const { content: [image], structuredContent } = await client.callTool({ name: "screenshot" });
    const png = Buffer.from(image.data ?? "", "base64");
    if (png.length < DRAWN_BYTES) return undefined;
    assert.deepEqual([image.type, image.mimeType, png.toString("latin1", 1, 4), structuredContent], ["image", "image/png", "PNG", { source }]);
    return png;
  };
  const before = await until(drawn, "the page to be drawn");
  await call("act", { command: "edit_node", arguments: { path: shop("input_schema", "$item"), value: "UPER([Item])" } });
  const after = await until(() => drawn().then((png) => png && !png.equals(before) && png), "the edit to show");
  if (process.env.BXP_SCREENSHOTS) writeFileSync(join(process.env.BXP_SCREENSHOTS, `bridge-${source}.png`), after);
  return [after.readUInt32BE(16), after.readUInt32BE(20)];
}

test("of the window", { skip: withoutWindow }, async (t) => {
  const display = await startDisplay(t);
  const { app } = await openShop(t, { env: display.env, args: ["--port", "0"] });
  const geometry = display.xdotool("getwindowgeometry", await display.window("bxp-cli.json – BXP"));
  const size = await watchAnEdit(await connectStdio(t, bridge(app.home)), "window");
  assert.ok(geometry.includes(size.join("x")), geometry);
});

test("of a Chromium tab", async (t) => {
  const { app } = await openShop(t);
  const agent = await connectStdio(t, bridge(app.home));
  const { errors } = await browser.visit(t, app, { viewport: { width: 1200, height: 800 } });
  assert.deepEqual(await watchAnEdit(agent, "browser"), [1200, 800]);
  // The library that redraws the page tries a style element of its own, which the page's policy refuses.
  errors.splice(0, Infinity, ...errors.filter((error) => !error.startsWith("Applying inline style")));
});
