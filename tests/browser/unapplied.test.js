// What the person has typed is not lost, and not mistaken for saved.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { AUTO_APPROVE, connectAgent, SHOP, shop, shopConfig } from "../support/agent.js";
import { freePort } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, draft, node, openExpression, retype, rowAction, setValue, shows } from "../support/editor.js";
import { eventually, settled } from "../support/page.js";

const browser = useBrowser();
const [ITEM, QUANTITY] = ["$item", "$qty"].map((name) => shop("input_schema", name));

async function openWithAgent(t, options = {}) {
  const config = shopConfig();
  const { page, app } = await browser.open(t, { config, ...options });
  const agent = await connectAgent(app);
  t.after(() => agent.client.close());
  return { page, app, agent, config, question: page.locator("#question"), editor: page.locator("#expression .cm-content") };
}

async function type(page, path, text) {
  await openExpression(page, path);
  await retype(page, text);
  await node(page, path).getByText("not applied").waitFor();
  await settled(page);
}

test("an expression that is not applied is marked and listed, and a save asks about it", async (t) => {
  const { page, config, question, editor } = await openWithAgent(t);
  await type(page, ITEM, "LOWER([Item])");
  await type(page, QUANTITY, "[Qty]");
  await button(page, "Apply").click();
  await shows(page.locator("#unapplied"), "1 not applied");
  await node(page, shop("input_schema")).locator(".twist").click();
  await node(page, shop("input_schema")).getByText("not applied").waitFor();
  await button(page, "SAVE").click();
  await shows(question, /Save without what is not applied[^]*\$item[^]*\+LOWER/);
  await checkAccessibility(page);
  assert.equal(readFileSync(config, "utf8"), SHOP);
  await button(question, "Save without it").click();
  await shows(page.locator(".toast"), /^Saved, without/);

  await page.locator("#unapplied").click();
  await shows(page.locator("#dialog"), /shop › input_schema › \$item/);
  await checkAccessibility(page);
  await button(page.locator("#dialog"), "Open").click();
  await shows(editor, "LOWER([Item])");
  await settled(page);
  await page.keyboard.press("Escape");
  await page.locator("#unapplied").waitFor({ state: "detached" });
  await button(page, "VERSIONS").click();
  await shows(page.locator(".version").first(), /Discarded[^]*\+.*LOWER/);
});

test("it outlasts an agent's opening another config, a change of port and a crash", async (t) => {
  const { page, app, agent, config, question, editor } = await openWithAgent(t);
  await type(page, ITEM, "LOWER([Item])");
  const opening = agent.call("open_config", { path: shopConfig() });
  await shows(question, /typed and not applied/);
  await button(question, "Allow").click();
  await opening;
  await shows(page.locator("#expression-title"), "PLAYGROUND");
  await page.locator("#unapplied").waitFor({ state: "detached" });
  await agent.call("open_config", { path: config });
  await shows(editor, "LOWER([Item])");

  const port = await freePort();
  await settled(page);
  await app.command("set_agent_control", { port });
  await page.waitForURL(new RegExp(`:${port}/`));
  await shows(editor, "LOWER([Item])");
  await page.close();
  await app.stop("SIGKILL");
  const next = await browser.open(t, { home: app.home });
  await button(next.page, "Apply").click();
  await eventually(() => draft(next.app), SHOP.replace("UPPER(TRIM([Item]))", "LOWER([Item])"));
});

test("it outlasts its rule, and comes back with it", async (t) => {
  const { page, app } = await openWithAgent(t);
  await node(page, shop("row_rules", "0")).locator(".twist").click();
  await type(page, shop("row_rules", "0", "when"), "'mine'");
  await rowAction(page, shop("row_rules", "0"), "delete");
  await shows(page.locator("#expression-conflict"), /no longer in the config/);
  await page.locator("#unapplied").click();
  await shows(page.locator("#dialog"), /no longer in the config[^]*Copy[^]*\+'mine'/);
  await page.keyboard.press("Escape");
  await button(page, "UNDO").click();
  await page.locator("#expression-conflict").waitFor({ state: "hidden" });
  await button(page, "Apply").click();
  await eventually(() => draft(app), SHOP.replace("[Kind] = 'sale'", "'mine'"));
});

test("text under the conflict notice is not called saved, and stays with its own config", async (t) => {
  const { page, app, agent, config, question } = await openWithAgent(t, { env: AUTO_APPROVE });
  const [text, notice] = [page.locator("#text-editor .cm-content"), page.locator("#text-conflict")];
  await button(page, "Text").click();
  await page.locator("#text-editor .code-function").first().waitFor();
  const cutIn = async (route) => {
    await agent.call("edit_node", { path: shop("description"), value: "By an agent" });
    await route.continue();
  };
  await page.route("**/command/replace_text", cutIn, { times: 1 });
  await text.press("Control+Home");
  await page.keyboard.insertText("// Mine.\n");
  await notice.waitFor();
  await page.keyboard.insertText("// And more.\n");
  await page.keyboard.press("Control+S");
  await shows(question, /the whole text[^]*\+\/\/ Mine\.\n\+\/\/ And more/);
  await button(question, "Cancel").click();

  const other = SHOP.replace("Orders", "Another config");
  await agent.call("open_config", { path: shopConfig({ "bxp-cli.json": other }) });
  await shows(text, /^\/\/ The shop[^]*Another config/);
  assert.ok(await notice.isHidden());
  assert.equal(await draft(app), other);
  await agent.call("open_config", { path: config });
  await shows(text, /^\/\/ Mine\.\n\/\/ And more/);
  await button(notice, "Take the other").click();
  await shows(text, /^\/\/ The shop/);
  await button(page, "VERSIONS").click();
  await shows(page.locator(".version").first(), /\+\/\/ And more/);
});

test("a crash's draft replaces newer edits, or is discarded, only after a look at it", async (t) => {
  const crashed = await browser.open(t, { config: shopConfig() });
  await setValue(crashed.page, shop("description"), "Older");
  await crashed.page.close();
  await crashed.app.stop("SIGKILL");
  const { page, app } = await browser.open(t, { home: crashed.app.home });
  const dialog = page.locator("#dialog");
  await setValue(page, shop("description"), "Newer");
  await button(page, "Recover edits").click();
  await shows(dialog, /newer edits[^]*- +description: "Newer",\n\+ +description: "Older"/);
  await button(dialog, "Cancel").click();
  await button(page, "Discard them").click();
  await button(dialog, "Discard edits").click();
  await page.locator("#recovered").waitFor({ state: "detached" });
  assert.match(await draft(app), /Newer/);
  await button(page, "VERSIONS").click();
  await shows(dialog, /Discarded[^]*\+ +description: "Older"/);
});
