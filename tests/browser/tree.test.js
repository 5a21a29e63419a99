import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { SHOP, shop, shopConfig } from "../support/agent.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, draft, node, retype, rowAction, setValue, shows } from "../support/editor.js";
import { eventually, settled } from "../support/page.js";

const browser = useBrowser();

test("values, keys and comments are edited in place, and each edit is one undo step", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  assert.match(await node(page, shop("data_dir")).locator(".key").getAttribute("title"), /folder of the inputs.*\nstring · default/);
  assert.ok(await button(page, "UNDO").isDisabled());

  await setValue(page, shop("description"), "Web orders");
  await node(page, shop("output_schema", "item")).locator("select").selectOption("$qty");
  await eventually(() => draft(app), /item: "\$qty"/);
  await settled(page);
  await node(page, shop("input_schema", "$qty")).locator(".key").dblclick();
  await retype(page, "$item");
  await page.keyboard.press("Enter");
  await shows(page.locator(".toast"), /already has "\$item"/);
  await retype(page, "$count");
  await page.keyboard.press("Enter");
  await node(page, shop("input_schema", "$count")).waitFor();
  await setValue(page, shop("$comm_2"), "the inbox");
  await rowAction(page, shop("file_pattern_in"), "comment-above");
  await page.getByLabel("Comment above", { exact: true }).fill("Only CSV.");
  await page.keyboard.press("Enter");

  const edited = SHOP.replace("Orders", "Web orders")
    .replace("$qty: ", "$count: ")
    .replace('item: "$item", qty: "$qty"', 'item: "$count", qty: "$count"')
    .replace("exports land here\n", "the inbox\n      // Only CSV.\n");
  await eventually(() => draft(app), edited);
  await page.locator("#in-place").waitFor({ state: "hidden" });
  for (let step = 0; step < 5; step += 1) await page.keyboard.press("Control+Z");
  await eventually(() => draft(app), SHOP);
  await page.keyboard.press("Control+Y");
  await shows(node(page, shop("description")), /Web orders/);
});

test("entries are added, moved, duplicated and deleted by keyboard and by the line's actions", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  const rules = async () => (await app.command("get_state", { path: shop("row_rules") })).node.map((rule) => rule.when);
  await node(page, shop("row_rules", "0")).focus();
  await page.keyboard.press("Control+Shift+ArrowDown");
  await eventually(rules, ["[Kind] = 'fee'", "[Kind] = 'sale'"]);
  assert.match(await draft(app), /rows: \[\] },\n +\/\/ Sales come first\.\n +{ when: "\[Kind\] = 'sale'"/);
  await page.keyboard.press("Control+Shift+Delete");
  await eventually(rules, ["[Kind] = 'fee'"]);

  await rowAction(page, shop("input_schema", "$item"), "duplicate");
  await node(page, shop("input_schema", "$item_copy")).waitFor();
  await settled(page);
  await node(page, shop("file_pattern_in")).hover();
  assert.ok(await page.locator("[data-row-action=delete]").isHidden(), "a required key cannot be deleted");
  assert.ok(await page.locator("[data-row-action=move-up]").isHidden(), "the order of a template's keys means nothing");

  await node(page, shop()).focus();
  await page.keyboard.press("Control+Shift+Insert");
  const offered = page.locator("#dialog .choices button");
  await offered.first().waitFor();
  assert.equal(await offered.filter({ hasText: /^\s*data_dir/ }).count(), 0);
  await checkAccessibility(page);
  await offered.filter({ hasText: /^\s*combined_output/ }).click();
  await settled(page);
  await node(page, shop("combined_output")).getByRole("switch").click();
  await eventually(() => draft(app), /combined_output: true/);

  await rowAction(page, shop(), "add");
  await page.locator("#key-filter:focus").fill("header_l");
  await page.keyboard.press("Enter");
  await page.locator("#in-place").fill("0");
  await page.keyboard.press("Enter");
  await eventually(() => draft(app), /csv_header_line: 0,/);

  await rowAction(page, shop("input_schema"), "add");
  await page.locator("[name=key]:focus").waitFor();
  await page.keyboard.type("note");
  await page.keyboard.press("Enter");
  await shows(page.locator("#expression-path"), "input_schema › $note");
});

test("findings stand under their node, show through a fold, and block saving only while they last", async (t) => {
  const config = shopConfig({ "bxp-cli.json": SHOP.replace("description", "descripton").replace("[Item]", "[Itemm]") });
  const { page } = await browser.open(t, { config });
  await shows(node(page, shop("descripton", "$findings")), /did you mean.*description/);
  await settled(page);
  await node(page, shop("descripton")).focus();
  await page.keyboard.press("F2");
  await page.locator("#in-place").fill("description");
  await page.keyboard.press("Enter");
  await shows(node(page, shop("input_schema", "$item", "$findings")), /\[Itemm\].*did you mean \[Item\]/);

  await setValue(page, shop("data_dir"), "elsewhere");
  await button(page, "1 error").waitFor();
  assert.ok(await button(page, "SAVE").isDisabled());
  await checkAccessibility(page);
  await node(page, shop()).locator(".twist").click();
  await node(page, shop()).getByRole("img", { name: "error inside" }).waitFor();
  await button(page, "1 error").click();
  await settled(page);
  await button(page, "Create directory").click();
  await button(page.locator("#question"), "Create").click();
  await eventually(() => button(page, "SAVE").isEnabled(), true);
  assert.ok(existsSync(join(dirname(config), "elsewhere")));
  await page.keyboard.press("Control+E");
  await shows(page.locator(".toast"), /^Validated: 0 errors, 1 warning/);
});

test("a large config renders only what is in sight, and the search reaches the rest", async (t) => {
  const template = { data_dir: "in", file_pattern_in: ".csv", file_pattern_out: ".out", input_schema: { $a: "REMAP([Item], 'names')" }, output_schema: { a: "$a" } };
  const numbered = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));
  const text = JSON.stringify({
    maps: { names: numbered(10_000, (index) => [`key${index}`, `value${index}`]) },
    conversion_templates: numbered(50, (index) => [`t${index}`, { ...template, file_pattern_out: `.out${index}` }]),
  }, null, 2);
  const { page, app } = await browser.open(t, { config: shopConfig({ "bxp-cli.json": text }) });
  await node(page, ["maps", "names"]).locator(".twist").click();
  await settled(page);
  await button(page, "Next").click();
  await shows(node(page, ["maps", "names", "$pager"]), /101–200 of 10,000/);
  assert.ok((await page.getByRole("treeitem").count()) < 200);

  await settled(page);
  await page.keyboard.press("Control+K");
  await page.locator("#tree-search:focus").fill("VALUE9876");
  await eventually(() => page.getByRole("treeitem").count(), 4);
  await setValue(page, ["maps", "names", "key9876"], "value9876 again");
  await eventually(() => draft(app), text.replace("value9876", "value9876 again"));
  await page.locator("#tree-search").press("Escape");
  await shows(node(page, ["maps", "names", "$pager"]), /9,801–9,900/);
});
