import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ORDERS, shop, shopConfig } from "../support/agent.js";
import { binary } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, node, retype, setValue, shows } from "../support/editor.js";
import { eventually, settled } from "../support/page.js";

const browser = useBrowser();
const tab = (page, name) => page.getByRole("tab", { name });

test("the five steps that assistants dictate work as worded", async (t) => {
  const config = shopConfig({ "in/orders.csv": ORDERS.replace("gift", "sale") });
  const { page } = await browser.open(t);
  await page.keyboard.press("Control+O");
  await page.getByRole("combobox", { name: "Filter" }).fill(config);
  await page.keyboard.press("Enter");
  await node(page, shop()).waitFor();
  await tab(page, "RUNNER").click();
  await page.locator("#run-template").selectOption("shop");
  await button(page, "dry-run").first().click();

  await page.locator("#row-variables").waitFor();
  for (const heading of ["ROW SELECTED", "ROW TRANSFORM", "VARIABLES", "RULE RESULTS"]) await page.locator("#runner").getByText(heading).first().waitFor();
  await shows(page.locator("#run-state"), "done - WARN");
  await settled(page);
  await page.locator("#row-3").click();
  await shows(page.locator("#row-selected"), /Qty\s+many/);
  assert.equal(await page.locator("#row-variables .call").first().getAttribute("title"), "UPPER → INK");
  assert.equal(await page.locator("#run-state").getAttribute("title"), "Exit code 2");
  await page.locator("#stderr-badge").click();
  await shows(page.locator("#stderr"), /line 4.*many/);
  await page.keyboard.press("Escape");

  await page.locator("#row-variables [data-jump*='$qty']").first().click();
  await shows(page.locator("#expression-path"), "input_schema › $qty");
  await retype(page, "IFERROR(ABS([Qty]), 0)");
  await button(page, "Apply").click();
  await page.getByText("modified").waitFor();
  await page.keyboard.press("Control+D");
  await shows(page.locator("#run-state"), "done - OK");

  await page.keyboard.press("Control+Shift+S");
  await page.getByRole("region", { name: "Binaries" }).getByText(`claude mcp add --scope user bxp-mcp -- ${binary("bxp-mcp")}`).waitFor();
  await shows(page.getByRole("region", { name: "Agent control" }), /http:\/\/127\.0\.0\.1:\d+\/mcp/);
});

test("theme, zoom and pane sizes are remembered, and nothing overflows at 1024 px", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig(), viewport: { width: 1024, height: 700 } });
  const style = (property) => page.locator("html").evaluate((root, name) => getComputedStyle(root)[name], property);
  const side = async () => Math.round((await page.locator("#expression-side").boundingBox()).width);
  const overflowing = () => page.locator("#config :is(.toolbar, .pane-head), .top-bar, .status-bar").evaluateAll((bars) => bars.filter((bar) => bar.scrollWidth > bar.clientWidth).map((bar) => bar.outerHTML));
  await app.command("edit_node", { path: shop("input_schema", "$qty"), value: "ABS(" });
  await button(page, "1 error").waitFor();
  await settled(page);
  assert.deepEqual(await overflowing(), []);

  const before = await side();
  const divider = await page.getByRole("separator", { name: "Resize expression panel" }).boundingBox();
  await page.mouse.move(divider.x, 300);
  await page.mouse.down();
  await page.mouse.move(divider.x - 80, 300);
  await page.mouse.up();
  assert.ok(Math.abs((await side()) - before - 80) <= 1);
  await page.locator("#theme").click();
  await page.locator("#theme").click();
  await page.keyboard.press("Control+Minus");
  await eventually(async () => (await fetch(`${app.url}/appearance`, { headers: { cookie: app.cookie } })).json(), { theme: "dark", zoom: 90 });
  await settled(page);
  await page.reload();
  assert.deepEqual([await style("colorScheme"), await style("fontSize")], ["dark", "14.4px"]);
  await eventually(async () => (await side()) - before > 70, true);

  await app.command("set_appearance", { zoom: 125 });
  await eventually(() => style("fontSize"), "20px");
  await button(page, "1 error").waitFor();
  await settled(page);
  assert.deepEqual(await overflowing(), []);
});

test("the manual is read in place and downloaded as one file", async (t) => {
  const { page } = await browser.open(t, { config: shopConfig() });
  await page.locator("#tree-search").fill("qty");
  await button(page, "ABOUT").click();
  await page.locator("#dialog").getByText(binary("bxp-mcp")).waitFor();
  await checkAccessibility(page);
  await button(page, "Read it here").click();
  const chapters = page.getByRole("navigation", { name: "Manual" }).locator(".place");
  await chapters.first().waitFor();
  for (const chapter of await chapters.all()) {
    await chapter.click();
    await shows(page.locator("#chapter h1"), await chapter.innerText());
  }
  await chapters.filter({ hasText: "The editor" }).click();
  await eventually(() => page.locator("#chapter img").evaluate((picture) => picture.naturalWidth > 0), true);
  await checkAccessibility(page);
  await page.locator("#chapter a[href='#docs/reference/expressions.md']").click();
  await shows(page.locator("#chapter"), /DATE_CONVERT/);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download as one file" }).click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /docs\/editor\.md[^]*docs\/reference\/config\.md/);
  await tab(page, "CONFIG").click();
  assert.equal(await page.locator("#tree-search").inputValue(), "qty");
});

test("more tabs than a browser has connections all work, and catch up when they come into sight", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  await page.context().addInitScript(() => Object.defineProperty(document, "hidden", { value: true, configurable: true }));
  let last;
  for (let count = 0; count < 6; count += 1) {
    last = await page.context().newPage();
    await last.goto(app.url);
  }
  await setValue(page, shop("description"), "Still answered");
  await last.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: false });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await shows(node(last, shop("description")), /Still answered/);
});
