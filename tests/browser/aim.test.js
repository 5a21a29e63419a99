// An action lands on what the person meant, and one gesture acts once.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { connectAgent, SHOP, shop, shopConfig } from "../support/agent.js";
import { exampleConfig } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, clickValue, draft, node, openExpression, retype, rowAction, shows } from "../support/editor.js";
import { eventually, settled } from "../support/page.js";

const browser = useBrowser();
const broker = (...path) => ["conversion_templates", "example_broker", ...path];
const rule = (...path) => broker("row_rules", ...path.map(String));
const conditions = async (app, path = rule()) => (await app.command("get_state", { path })).node.map(({ when }) => when);
const folded = (page, path) => async () => (await node(page, path).getAttribute("aria-expanded")) === "false";

/** As a hand does it: the page has answered the first click before the second comes. */
async function doubleClick(page, target) {
  await settled(page);
  await target.hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await settled(page);
  }
}

test("an open expression and the folds move along with their rule and their template", async (t) => {
  const { page, app } = await browser.open(t, { config: exampleConfig() });
  await node(page, rule(1)).locator(".twist").click();
  await openExpression(page, rule(1, "when"));
  await retype(page, "[Action] = 'Sale'");
  await rowAction(page, rule(1), "move-up");
  await shows(page.locator("#expression-path"), "row_rules › 0 › when");
  await eventually(folded(page, rule(1)), true);
  await node(page, rule(0, "when")).getByText("not applied").waitFor();
  await button(page, "Apply").click();
  await eventually(async () => (await conditions(app)).slice(0, 2), ["[Action] = 'Sale'", "[Action] = 'Buy'"]);

  await rowAction(page, broker(), "move-down");
  await shows(page.locator("#tree"), /example_bank[^]*example_broker/);
  assert.deepEqual([await folded(page, broker())(), await folded(page, ["conversion_templates", "example_bank"])()], [false, true]);
});

test("a value that is being typed, and a jump from an older run, reach their rule after an insertion", async (t) => {
  const { page, app } = await browser.open(t, { config: exampleConfig() });
  const insert = (when) => app.command("insert_node", { path: rule(), index: 0, value: { when, skip: "new" } });
  await app.command("dry_run");
  await node(page, rule(4)).locator(".twist").click();
  await clickValue(page, rule(4, "skip"));
  await page.locator("#in-place").fill("typed");
  await insert("1 = 2");
  const top = async (locator) => Math.round((await locator.boundingBox()).y);
  await eventually(async () => (await top(page.locator("#in-place"))) === (await top(node(page, rule(5, "skip")))), true);
  await page.keyboard.press("Enter");
  await eventually(() => draft(app), /'Order cancelled'", skip: "typed"/);

  const jumpToSell = async () => {
    await page.getByRole("tab", { name: "RUNNER" }).click();
    await settled(page);
    await button(page.locator("#row-rules"), "[1]").click();
  };
  await jumpToSell();
  await shows(page.locator("#expression .cm-content"), "[Action] = 'Sell'");
  await shows(page.locator("#expression-path"), "row_rules › 2 › when");
  await app.command("delete_node", { path: rule(2) });
  await jumpToSell();
  await shows(page.locator(".toast"), /not in the open config any more/);
});

test("a double click skips one group, deletes one rule, starts one run and enters one folder", async (t) => {
  const config = shopConfig({ "in/orders.csv": "Kind,Item,Qty\nsale,pen,1\ngift,cap,1\nloan,cap,1\n", "a/b/c.json": "" });
  const { page, app } = await browser.open(t, { config });
  await doubleClick(page, button(page.locator("#output"), "Skip them").first());
  assert.equal((await conditions(app, shop("row_rules"))).length, 3);
  await page.keyboard.press("Escape");
  await node(page, shop("row_rules", "0")).hover();
  await doubleClick(page, page.locator("[data-row-action=delete]"));
  assert.equal((await conditions(app, shop("row_rules"))).length, 2);

  await doubleClick(page, button(page, "OPEN"));
  await doubleClick(page, page.locator("#file-list").getByRole("option", { name: "a", exact: true }));
  assert.deepEqual(await page.locator("#file-list [role=option]").allInnerTexts(), ["b"]);
  await page.keyboard.press("Escape");

  await page.getByRole("tab", { name: "RUNNER" }).click();
  const sent = [];
  page.on("request", (request) => request.url().includes("/command/") && sent.push(request.url().split("/").at(-1)));
  await doubleClick(page, page.locator("#full-run"));
  assert.deepEqual(sent, ["start_run"]);
});

test("renaming a variable on a rule's row renames every use", async (t) => {
  const config = exampleConfig();
  const { page, app } = await browser.open(t, { config });
  await node(page, rule(3)).locator(".twist").click({ modifiers: ["Alt"] });
  for (const [old, name] of [["$type", "$kind"], ["$amount", "$sum"]]) {
    await node(page, rule(3, "rows", 1, old)).waitFor();
    await settled(page);
    await node(page, rule(3, "rows", 1, old)).locator(".key").dblclick();
    await retype(page, name);
    await page.keyboard.press("Enter");
    await node(page, rule(3, "rows", 1, name)).waitFor();
  }
  const [before, bank] = readFileSync(config, "utf8").split("example_bank");
  assert.equal(await draft(app), `${before.replaceAll("$type", "$kind").replaceAll("$amount", "$sum")}example_bank${bank}`);
});

test("each of two repeated keys is edited by itself", async (t) => {
  const text = SHOP.replace("$qty:  ", "$item: '1',\n        $qty:  ");
  const { page, app } = await browser.open(t, { config: shopConfig({ "bxp-cli.json": text }) });
  await shows(page.locator("#tree"), /UPPER[^]*\$item\s+1\s+error:\s+the key "\$item" is written twice[^]*line 10/);
  await rowAction(page, shop("input_schema", "$item"), "rename");
  await retype(page, "$one");
  await page.keyboard.press("Enter");
  await eventually(() => draft(app), text.replace("$item: '1'", "$one: '1'"));
  await button(page, "UNDO").click();
  await rowAction(page, shop("input_schema", "$item#0"), "delete");
  await eventually(() => draft(app), SHOP.replace('"UPPER(TRIM([Item]))"', "'1'"));
});

test("an agent neither takes the keyboard nor switches tabs while the person types", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  const [agent, question] = [await connectAgent(app), page.locator("#question")];
  t.after(() => agent.client.close());
  await openExpression(page, shop("input_schema", "$qty"));
  await retype(page, "1");
  await agent.call("dry_run");
  await agent.call("edit_node", { path: shop("description"), value: "By an agent" });
  const saving = agent.call("save");
  await question.waitFor();
  await page.keyboard.type(" + 2");
  await shows(page.locator("#expression .cm-content"), "1 + 2");
  await checkAccessibility(page);
  await button(question, "Allow").click();
  assert.deepEqual(await saving, { saved: true });

  await node(page, shop()).focus();
  const deleting = agent.call("delete_node", { path: shop("description") });
  await page.locator("#question:modal").waitFor();
  for (const key of ["Space", "Enter"]) await page.keyboard.press(key);
  await button(question, "Allow").click();
  assert.equal((await deleting).deleted, true);
});

test("Ctrl+Z acts on the field that has the focus, and on the config only in its tab", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  await app.command("edit_node", { path: shop("description"), value: "Edited" });
  for (const name of ["RUNNER", "DOCS"]) {
    await page.getByRole("tab", { name }).click();
    await page.keyboard.press("Control+Z");
    await settled(page);
  }
  await page.getByRole("tab", { name: "CONFIG" }).click();
  await page.locator("#tree-search").focus();
  await page.keyboard.insertText("qty");
  await page.keyboard.press("Control+Z");
  assert.equal(await page.locator("#tree-search").inputValue(), "");
  await page.keyboard.press("Control+Y");
  assert.equal(await page.locator("#tree-search").inputValue(), "qty");
  await settled(page);
  assert.match(await draft(app), /Edited/);
});

test("Tab steps out of a call and never to Cancel, and Enter after a number adds no word", async (t) => {
  const { page } = await browser.open(t, { config: shopConfig() });
  const editor = page.locator("#expression .cm-content");
  const complete = async (typed, name) => {
    await page.keyboard.type(typed);
    await page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").getByRole("option", { name, selected: true }).waitFor();
    // The list ignores keys for 75 ms by the clock after it opens.
    await page.waitForTimeout(100);
    await page.keyboard.press("Tab");
  };
  await openExpression(page, shop("input_schema", "$qty"));
  await page.keyboard.press("Control+A");
  await complete("abs", "ABS");
  await complete("[qt", "Qty");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" * 100");
  await page.waitForTimeout(300);
  await settled(page);
  await page.keyboard.press("Enter");
  await shows(editor, /^ABS\(\[Qty\]\) \* 100\s*$/);
  await settled(page);
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(":focus").innerText(), "Apply");
});

test("a key that is typed in full adds that key, or none if it is there already", async (t) => {
  const text = SHOP.replace(/ {6}row_rules: \[[^]*?\n {6}\],\n/, "").replace('action: "$action", ', "");
  const { page, app } = await browser.open(t, { config: shopConfig({ "bxp-cli.json": text }) });
  const add = async () => {
    await rowAction(page, shop(), "add");
    await page.locator("#key-filter:focus").fill("row_rules");
    await page.keyboard.press("Enter");
    await settled(page);
  };
  await add();
  await node(page, shop("row_rules")).waitFor();
  await add();
  await page.getByText("That key is there already").waitFor();
  assert.doesNotMatch(await draft(app), /debug_missing/);
});
