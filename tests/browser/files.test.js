import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { SHOP, shop, shopConfig } from "../support/agent.js";
import { scratch } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, clickValue, draft, node, setValue, shows } from "../support/editor.js";
import { eventually, settled } from "../support/page.js";

const browser = useBrowser();
const read = (file) => readFileSync(file, "utf8");
const DESCRIPTION = shop("description");

test("the file dialog lists, filters, pins and opens by keyboard, and copies the examples", async (t) => {
  const home = scratch({ "b.json": SHOP, "notes.txt": "", ".hidden.json": "", "work/shop.json5": SHOP, "Archive/old.txt": "" });
  const { page, app } = await browser.open(t, { home });
  const listed = () => page.locator("#file-list [role=option]").allInnerTexts();
  await page.getByRole("tab", { name: "CONFIG" }).click();
  await page.getByText("No config is open", { exact: true }).first().waitFor();
  await checkAccessibility(page);
  await page.keyboard.press("Control+O");
  await eventually(listed, ["Archive", "work", "b.json"]);
  await checkAccessibility(page);
  await page.getByRole("switch", { name: "Show all files" }).click();
  await eventually(listed, ["Archive", "work", "b.json", "notes.txt"]);
  await page.getByRole("combobox", { name: "Filter" }).press("ArrowDown");
  await page.keyboard.press("Enter");
  await eventually(listed, ["shop.json5"]);
  await page.locator("#pin").click();
  await button(page, "Unpin work").waitFor();
  await page.getByRole("combobox", { name: "Filter" }).press("Backspace");
  await eventually(listed, ["Archive", "work", "b.json", "notes.txt"]);
  await page.keyboard.type("b.j");
  await page.keyboard.press("Enter");
  await node(page, shop()).waitFor();
  assert.equal((await app.command("get_state")).configPath, join(home, "b.json"));

  await button(page, "OPEN").click();
  await page.getByRole("navigation", { name: "Places" }).getByText("b.json").waitFor();
  await button(page, "Copy the examples here").click();
  await node(page, ["conversion_templates", "example_broker"]).waitFor();
  assert.ok(existsSync(join(home, "bxp-cli.examples.json")));
});

test("saving changes only the edited bytes, and an earlier version can be restored", async (t) => {
  const config = shopConfig();
  const { page, app } = await browser.open(t, { config });
  await clickValue(page, DESCRIPTION);
  await page.locator("#in-place").fill("Saved");
  await page.keyboard.press("Control+S");
  await eventually(() => read(config), SHOP.replace("Orders", "Saved"));
  assert.deepEqual(readdirSync(dirname(config)).sort(), ["bxp-cli.json", "in"]);

  await button(page, "VERSIONS").click();
  await shows(page.locator("#dialog .diff"), /\+ +description: "Orders"/);
  await checkAccessibility(page);
  await button(page, "Restore").click();
  await eventually(() => draft(app), SHOP);

  await button(page, "SAVE AS").click();
  await page.getByRole("combobox", { name: "Filter" }).fill("bxp");
  await eventually(() => page.locator("#file-list [role=option]").allInnerTexts(), ["bxp-cli.json"]);
  assert.equal(await page.locator(":focus").getAttribute("id"), "file-filter", "typing goes on in the filter");
  await page.getByLabel("Name", { exact: true }).fill("copy.json");
  await page.keyboard.press("Enter");
  await shows(page.locator(".status-bar"), /copy\.json/);
  assert.equal(read(join(dirname(config), "copy.json")), SHOP);

  await button(page, "NEW").click();
  await page.getByLabel("Name", { exact: true }).fill("fresh.json");
  await page.keyboard.press("Enter");
  await shows(page.locator(".status-bar"), /fresh\.json/);
  await settled(page);
  await button(page, "Add a template").click();
  await page.getByLabel("Name", { exact: true }).fill("mine");
  await page.keyboard.press("Enter");
  await node(page, ["conversion_templates", "mine", "input_schema"]).waitFor();
});

test("edits are not dropped, nor another program's change overwritten, without a question", async (t) => {
  const config = shopConfig();
  const { page, app } = await browser.open(t, { config });
  const question = page.locator("#question");
  await setValue(page, DESCRIPTION, "Mine");
  await page.keyboard.press("Control+R");
  await shows(question, /unsaved edits[^]*\+ +description: "Mine"/);
  await page.keyboard.press("Escape");
  await question.waitFor({ state: "hidden" });
  await page.keyboard.press("Control+Shift+X");
  await button(page.locator("#dialog"), "Cancel").click();
  assert.match(await draft(app), /Mine/);

  const theirs = SHOP.replace("Orders", "Theirs");
  writeFileSync(config, theirs);
  await page.locator("#changed-on-disk").waitFor();
  await button(page, "SAVE").click();
  await shows(question, /- +description: "Theirs"/);
  await button(question, "Cancel").click();
  await question.waitFor({ state: "hidden" });
  assert.equal(read(config), theirs);
  await button(page, "Load the file from disk").click();
  await button(question, "Discard edits").click();
  await shows(node(page, DESCRIPTION), /Theirs/);

  await setValue(page, DESCRIPTION, "Mine again");
  await button(page, "RESET").click();
  await button(page.locator("#dialog"), "Discard edits").click();
  await eventually(() => draft(app), theirs);
});

test("a draft that a crash left is offered at the next start", async (t) => {
  const crashed = await browser.open(t, { config: shopConfig() });
  await setValue(crashed.page, DESCRIPTION, "Unsaved");
  await crashed.page.close();
  await crashed.app.stop("SIGKILL");
  const { page } = await browser.open(t, { home: crashed.app.home });
  await shows(node(page, DESCRIPTION), /Orders/);
  await button(page, "Recover edits").click();
  await shows(node(page, DESCRIPTION), /Unsaved/);
});

test("a syntax error is repaired in the text view, which keeps the file's line ends", async (t) => {
  const sound = SHOP.replace("Orders", "Objednávky").replaceAll("\n", "\r\n");
  const config = shopConfig({ "bxp-cli.json": sound.replace("input_schema:", "input_schema") });
  const { page } = await browser.open(t, { config });
  await shows(page.locator("#syntax-error"), /parse error at 9:20/);
  await shows(page.locator("#config-state"), "ERROR");
  await button(page, "Repair it in the text view").click();
  await page.locator("#text-editor .cm-focused").waitFor();
  await checkAccessibility(page);
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(":");
  await page.keyboard.press("Control+S");
  await eventually(() => read(config), sound);
  await eventually(() => page.locator("#text-editor .code-function").allInnerTexts(), ["UPPER", "TRIM", "ABS"]);
  await button(page, "Tree").click();
  await shows(node(page, DESCRIPTION), /Objednávky/);
});
