// Help that has to work when something is new, wrong or typed by hand.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { SHOP, shop, shopConfig } from "../support/agent.js";
import { scratch } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, cells, node, openExpression, retype, shows } from "../support/editor.js";
import { eventually, expectTexts, settled } from "../support/page.js";

const browser = useBrowser();
const tab = (page, name) => page.getByRole("tab", { name });
const STATEMENT = "Account 12\n\nBuchungstag;Betrag (€);Info;Info\n02.01.2026;-12,50;a;b\n03.01.2026;7,25;c;d\n";
const mine = (...path) => ["conversion_templates", "mine", ...path];

async function addTemplate(t, files) {
  const opened = await browser.open(t, { config: join(scratch({ "new.json": "{ conversion_templates: {} }", ...files }), "new.json") });
  await button(opened.page, "Add a template").click();
  await opened.page.getByLabel("Name", { exact: true }).fill("mine");
  await opened.page.keyboard.press("Enter");
  await node(opened.page, mine("input_schema")).waitFor();
  return opened;
}

const expectStatement = (page) => eventually(async () => (await cells(page.locator("#output")))[0], ["4", "02.01.2026", "-12.5", "a", "b"]);

test("a new template starts from the header of the file beside the config", async (t) => {
  const { page, app } = await addTemplate(t, { "bank.csv": STATEMENT });
  await expectStatement(page);
  const { node: variables } = await app.command("get_state", { path: mine("input_schema") });
  assert.deepEqual(variables, { $buchungstag: "[Buchungstag]", $betrag: "[Betrag (€)]", $info: "FIELDS(3)", $info_4: "FIELDS(4)" });
});

test("a template that finds none of its columns still completes and previews them, and can start from them", async (t) => {
  const { page, app } = await addTemplate(t, { "in/bank.csv": STATEMENT });
  await app.command("edit_node", { path: mine("data_dir"), value: "in" });
  await button(page, "Start from the file's own columns").waitFor();
  await openExpression(page, mine("input_schema", "$date"));
  await page.keyboard.press("Control+A");
  await page.keyboard.type("[Buch");
  await page.getByRole("option", { name: "Buchungstag" }).waitFor();
  await retype(page, "[Buchungstag] ");
  await eventually(async () => (await cells(page.locator("#values"))).map((row) => row[1]), ["02.01.2026", "03.01.2026"]);
  await button(page, "Cancel").click();
  await button(page, "Start from the file's own columns").click();
  await expectStatement(page);
});

test("the call that fails is marked, and a jump brings its row along", async (t) => {
  const orders = `Kind,Item,Qty,Price\nsale,pen,2,12O.50\n${"sale,pen,1,3\n".repeat(9000)}sale,last,5,4\n`;
  const config = shopConfig({ "bxp-cli.json": SHOP.replace("ABS([Qty]) * 2", "ROUND(ABS([Qty]) * ABS([Price]), 2)"), "in/orders.csv": orders });
  const { page, app } = await browser.open(t, { config });
  await tab(page, "RUNNER").click();
  await button(page, "dry-run").click();
  await expectTexts(page, "#row-variables .call.failed", ["ABS([Price])"]);
  await page.getByLabel("Show each call's value").check();
  await expectTexts(page, "#row-variables .step:last-child .calls :is(dt, dd)", ["ABS([Qty])", "2", "ABS([Price])", "fails"]);
  await checkAccessibility(page);
  assert.equal((await app.command("get_row_detail", { file_row: 1 })).variables[1].failedCall, "ABS([Price])");

  await page.getByLabel("Go to row").fill("9002");
  await page.keyboard.press("Enter");
  await shows(page.locator("#row-selected"), /last/);
  await settled(page);
  await page.locator("#row-variables .step-name", { hasText: "$qty" }).click();
  await eventually(async () => (await cells(page.locator("#values"))).slice(0, 2), [
    ["9003", "20", "5", "4"],
    ["2", 'not a number: "12O.50", in ABS([Price])', "2", "12O.50"],
  ]);
  await checkAccessibility(page);
  await page.goBack();
  await page.getByRole("tab", { name: "RUNNER", selected: true }).waitFor();
});

test("the file dialog takes pasted, quoted and ~ paths, and gives a new file its extension", async (t) => {
  const [config, home] = [shopConfig(), scratch({ "my books/old.json": SHOP })];
  const { page, app } = await browser.open(t, { config, home });
  const [filter, name] = [page.getByRole("combobox", { name: "Filter" }), page.getByLabel("Name", { exact: true })];
  const expectOpen = async (...path) => {
    await eventually(async () => (await app.command("get_state")).configPath, join(home, ...path));
    await page.locator("#dialog").waitFor({ state: "hidden" });
    await settled(page);
  };
  await button(page, "SAVE AS").click();
  await filter.fill(join(home, "my books/pasted.json"));
  await eventually(() => name.inputValue(), "pasted.json");
  await button(page, "Save").click();
  await expectOpen("my books/pasted.json");

  await button(page, "SAVE AS").click();
  await filter.fill('"~/my books/entered"');
  await page.keyboard.press("Enter");
  await expectOpen("my books/entered.json");

  await button(page, "SAVE AS").click();
  await name.fill("~");
  await page.keyboard.press("Enter");
  await expectTexts(page, "#file-list [role=option]", ["my books"]);
  await name.fill("'~/named.json5'");
  await name.press("Enter");
  await expectOpen("named.json5");
  assert.equal(readFileSync(join(home, "named.json5"), "utf8"), SHOP);

  await button(page, "NEW").click();
  await name.fill("taxes 2026.01");
  await page.keyboard.press("Enter");
  await expectOpen("taxes 2026.01.json");

  await button(page, "OPEN").click();
  await filter.fill("'~/my books/old.json'");
  await page.keyboard.press("Enter");
  await expectOpen("my books/old.json");
  await node(page, shop()).waitFor();
  assert.deepEqual(readdirSync(join(home, "my books")).sort(), ["entered.json", "old.json", "pasted.json"]);
  assert.ok(!existsSync(join(dirname(config), "~")));
});

test("in DOCS, Back returns to the place in the chapter before, and a reload keeps the chapter", async (t) => {
  const { page } = await browser.open(t, { config: shopConfig(), viewport: { width: 1200, height: 500 } });
  const [title, chapter] = [page.locator("#chapter h1"), page.locator("#chapter")];
  const scrolled = () => chapter.evaluate((text) => text.scrollTop);
  await tab(page, "DOCS").click();
  await page.getByRole("navigation", { name: "Manual" }).getByText("The editor").click();
  await shows(title, "The editor");
  await eventually(() => page.locator("#chapter img").evaluate((picture) => picture.complete), true);
  const link = page.locator("#chapter a[href='#docs/security.md']").last();
  await link.scrollIntoViewIfNeeded();
  const place = await scrolled();
  assert.ok(place > 0);
  await link.click();
  await shows(title, "Security");
  await page.reload();
  await shows(title, "Security");
  await tab(page, "CONFIG").click();
  await page.goBack();
  await title.waitFor();
  await page.goBack();
  await shows(title, "The editor");
  await eventually(async () => Math.abs((await scrolled()) - place) < 2, true);

  await page.locator("#chapter a[href='#docs/first-import.md#in-the-app']").click();
  await eventually(() => page.locator("#manual-in-the-app").evaluate((heading) => heading.getBoundingClientRect().top < innerHeight), true);
});
