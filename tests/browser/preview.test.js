import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { connectAgent, SHOP, shop, shopConfig } from "../support/agent.js";
import { scratch } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, cells, draft, node, openExpression, retype, shows } from "../support/editor.js";
import { eventually, settled } from "../support/page.js";

const browser = useBrowser();
const QUANTITY = shop("input_schema", "$qty");
const column = async (page, pane, index) => (await cells(page.locator(pane))).map((row) => row[index]);

test("typing shows values on real rows with failures first, and Apply marks the cells that changed", async (t) => {
  const config = shopConfig();
  const { page, app } = await browser.open(t, { config });
  await openExpression(page, QUANTITY);
  await eventually(() => column(page, "#values", 0), ["4", "2", "3", "5"]);
  assert.match((await column(page, "#values", 1))[0], /not a number.*many/);
  await checkAccessibility(page);

  await retype(page, "'žluť😀' & ABSS([Qty])");
  await shows(page.locator("#expression-state"), "invalid");
  await shows(page.locator("#expression .cm-lintRange-error"), "ABSS");
  await shows(page.locator("#expression-findings"), /did you mean.*ABS/);
  assert.ok(await button(page, "Apply").isDisabled());

  await retype(page, "IFERROR(ABS([Qty]) * 3,\n  0)");
  await eventually(() => column(page, "#values", 1), ["6", "21", "0", "3"]);
  await eventually(() => page.locator("#expression .cm-content .code-function").allInnerTexts(), ["IFERROR", "ABS"]);
  assert.equal(await draft(app), SHOP, "only Apply changes the config");
  await button(page, "Apply").click();
  await eventually(() => draft(app), SHOP.replace("ABS([Qty]) * 2", "IFERROR(ABS([Qty]) * 3, 0)"));
  await eventually(() => page.locator("#output td.changed").allInnerTexts(), ["6", "0"]);
  assert.equal(await page.locator("#output td.changed").first().getAttribute("title"), "Was 4");
  assert.deepEqual(readdirSync(join(dirname(config), "in")), ["orders.csv"]);
  await shows(page.locator("#run-state"), "idle");

  await settled(page);
  await retype(page, "1");
  await button(page, "Cancel").click();
  await openExpression(page, QUANTITY);
  await shows(page.locator("#expression .cm-content"), "IFERROR(ABS([Qty]) * 3, 0)");
});

test("text that has not been applied outlasts a reload", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  const [editor, item] = [page.locator("#expression .cm-content"), shop("input_schema", "$item")];
  await editor.click();
  await retype(page, "1 + 1");
  for (const [path, text] of [[item, "LOWER([Item])"], [QUANTITY, "LEN([Qty]) "]]) {
    await openExpression(page, path);
    await retype(page, text);
  }
  await settled(page);
  await page.reload();
  await shows(page.locator("#expression-path"), "input_schema › $qty");
  await button(page, "Apply").click();
  await eventually(() => draft(app), SHOP.replace("ABS([Qty]) * 2", "LEN([Qty])"));
  await openExpression(page, item);
  await shows(editor, "LOWER([Item])");
  await button(page, "Cancel").click();
  await shows(editor, "1 + 1");
});

test("a template is previewed on what an earlier one would write now", async (t) => {
  const second = `loud: { data_dir: "in", file_pattern_in: ".csvx", file_pattern_out: ".loud", input_schema: { $a: "[item] & '!'" }, output_schema: { a: "$a" } },`;
  const config = shopConfig({ "bxp-cli.json": SHOP.replace(/ {2}},\n}\n$/, (end) => `    ${second}\n${end}`), "in/orders.csvx": "item\nSTALE\n" });
  const { page, app } = await browser.open(t, { config });
  await page.getByLabel("Template to preview").selectOption("loud");
  await eventually(() => column(page, "#output", 1), ["PEN!", "INK!"]);
  await app.command("edit_node", { path: shop("input_schema", "$item"), value: "[Item]" });
  await eventually(() => column(page, "#output", 1), ["pen!", "ink!"]);
  assert.deepEqual(readdirSync(join(dirname(config), "in")), ["orders.csv", "orders.csvx"]);
});

test("a large file gives a labelled sample, and then the failure in its last row", async (t) => {
  const orders = `Kind,Item,Qty\n${"sale,pen,1\n".repeat(20_000)}sale,pen,oops\n`;
  const { page } = await browser.open(t, { config: shopConfig({ "in/orders.csv": orders }) });
  let release;
  const holding = new Promise((resolve) => (release = resolve));
  await page.route("**/expression/values", async (route) => {
    if (route.request().postDataJSON().whole) await holding;
    await route.continue();
  });
  await openExpression(page, QUANTITY);
  await shows(page.locator("#values .pane-head"), /1,000 records\s+sample/);
  release();
  await shows(page.locator("#values .pane-head"), /20,001 records\s+1 failed/);
  assert.equal((await column(page, "#values", 0))[0], "20002");
  await shows(node(page, shop("row_rules", "0")).locator(".coverage"), "20,001 records");
});

test("rules show the rows they took, and one click starts a rule for the rest", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  const coverage = () => page.locator("#tree .coverage").allInnerTexts();
  await eventually(coverage, ["1 unmatched", "2 records", "1 record"]);
  const badge = await node(page, shop("row_rules", "0")).locator(".coverage").boundingBox();
  assert.ok(badge.width < 120 && badge.height > 12, "the count is a badge beside its rule, and no bar across the line");
  await shows(page.locator("#output .unmatched li", { hasText: "Start a rule" }), /1 record\s+\[Kind\] = 'gift'/);
  await button(page.locator("#output"), "Start a rule").click();
  await shows(page.locator("#expression-path"), "row_rules › 2 › rows › 0 › $action");
  await page.keyboard.insertText("GIVE");
  await eventually(() => cells(page.locator("#values")), [["5", "GIVE"]]);
  await page.keyboard.press("Control+Enter");
  await eventually(coverage, ["2 records", "1 record", "1 record"]);
  await eventually(async () => (await cells(page.locator("#output"))).at(-1), ["5", "GIVE", "CAP", "2"]);
  assert.deepEqual((await app.command("get_state", { path: shop("row_rules", "2") })).node, { when: "[Kind] = 'gift'", rows: [{ $action: "'GIVE'" }] });
});

test("the expression that mends a broken template is previewed before it is applied", async (t) => {
  const { page } = await browser.open(t, { config: shopConfig({ "bxp-cli.json": SHOP.replace("ABS([Qty]) * 2", "ABS(") }) });
  await button(page, "Go to the first error").click();
  await shows(page.locator("#expression-state"), "invalid");
  await retype(page, "LEN([Qty])");
  await eventually(() => column(page, "#values", 1), ["2", "1", "4", "1"]);
});

test("the playground completes functions, columns and variables, and inserts from the reference", async (t) => {
  const { page } = await browser.open(t, { config: shopConfig() });
  const editor = page.locator("#expression .cm-content");
  const complete = async (typed, label) => {
    await page.keyboard.type(typed);
    // A list for fewer letters stays on show, disabled, until the next has come.
    await page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").getByRole("option", { name: label, selected: true }).waitFor();
    // The list ignores keys for 75 ms by the clock after it opens.
    await page.waitForTimeout(100);
    await page.keyboard.press("Tab");
  };
  await button(page, "[Kind]").waitFor();
  await editor.click();
  await complete("lowe", "LOWER");
  await complete("[it", "Item");
  await page.keyboard.press("End");
  await complete(" & $i", "$item");
  await shows(editor, "LOWER([Item]) & $item");
  await eventually(() => column(page, "#values", 1), ["penPEN", "inkINK", "inkINK", "capCAP"]);

  await page.keyboard.press("Control+A");
  await page.getByLabel("Search the reference").fill("without its sign");
  await page.locator("#reference .example:visible").click();
  await shows(editor, /^ABS\(/);
});

test("a folder that an agent has pointed a template at is not read until the person agrees", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  const outside = scratch({ "other.csv": "Kind,Item,Qty\nsale,secret,1\n" });
  const agent = await connectAgent(app);
  t.after(() => agent.client.close());
  await agent.call("edit_node", { path: shop("data_dir"), value: outside });
  await button(page, "See where, and decide").click();
  await shows(page.locator("#question"), new RegExp(outside));
  assert.doesNotMatch(await page.content(), /secret/i);
  await page.locator("#question .primary").click();
  await shows(page.locator("#output"), /SECRET/);
});
