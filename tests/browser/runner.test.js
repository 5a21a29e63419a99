// The RUNNER tab, in a real browser.

import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connectAgent } from "../support/agent.js";
import { scratch } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { eventually, expectTexts, settled, texts } from "../support/page.js";

const browser = useBrowser();

const ORDERS_FILE = "orders/orders_2026-01-01_2026-01-31.csv";
const ORDERS = `Day;Kind;Item;Qty
2026-01-02;sale; pen ;-2,5
2026-01-03;swap;Ink;4
2026-02-09;sale;cap;1
2026-01-05;fee;ink;7
2026-01-06;gift;mug;1
2026-01-07;sale;pad;many
`;

const SHOP = {
  description: "The shop's orders",
  data_dir: "orders",
  file_pattern_in: ".csv",
  file_pattern_out: ".csvx",
  csv_delimiter_in: ";",
  csv_decimal_separator_in: ",",
  date_filter_from_filename: true,
  input_schema: { $date: "[Day]", $item: "UPPER(TRIM([Item]))", $qty: "ABS([Qty]) * 2" },
  row_rules: [
    { when: "[Kind] = 'sale'", rows: [{ $action: "'SELL'" }] },
    { when: "LOWER([Kind]) = 'swap'", rows: [{ $action: "'OUT'", $qty: "-ABS([Qty])" }, { $action: "'IN'" }] },
    { when: "[Kind] = 'fee'", skip: "paid elsewhere" },
  ],
  output_schema: { day: "$date", action: "$action", item: "$item", qty: "$qty" },
};

/** A template that copies one column of the files in `folder`. */
const copying = (folder, expression = "[Id]", ending = ".out") => ({
  data_dir: folder,
  file_pattern_in: ".csv",
  file_pattern_out: ending,
  input_schema: { $id: expression },
  output_schema: { id: "$id" },
});

const LONG_ROWS = 250_000;
const longFile = () => `Id,Word\n${Array.from({ length: LONG_ROWS }, (_, at) => `${at + 1},${(at + 1) % 1000 ? "hay" : "Needle"}\n`).join("")}`;

async function openRunner(t, templates = { shop: SHOP }, files = { [ORDERS_FILE]: ORDERS }, options = {}) {
  const folder = scratch({ "bxp-cli.json": JSON.stringify({ conversion_templates: templates }, null, 2), ...files });
  const opened = await browser.open(t, { config: join(folder, "bxp-cli.json"), ...options });
  await opened.page.getByRole("tab", { name: "RUNNER" }).click();
  await settled(opened.page);
  return { ...opened, folder };
}

async function dryRun(page) {
  await page.getByRole("button", { name: "dry-run" }).click();
  await page.locator("#run-outcome", { hasText: "dry run" }).waitFor();
  await page.locator("#row-variables").waitFor();
  await settled(page);
}

const rowsInView = (page) => page.locator("#rows-in tbody tr").evaluateAll((rows) => rows.map((row) => Number(row.dataset.row)));
const expectSelected = (page, row) => page.locator("#row-place", { hasText: `row ${row.toLocaleString("en-US")} ·` }).waitFor();

async function selectRow(page, row) {
  await page.locator(`#row-${row} th`).click();
  await expectSelected(page, row);
}

test("a dry run explains each kind of row, and accounts for every record", async (t) => {
  const { page, folder } = await openRunner(t);
  await page.getByText("See what each record becomes").waitFor();
  await checkAccessibility(page);
  await dryRun(page);

  const statuses = await page.locator("#rows-in tbody [role=img]").evaluateAll((icons) => icons.map((icon) => icon.title));
  assert.deepEqual(statuses, [
    "Written",
    "Written as several rows",
    "Filtered by the file name's date range",
    "Skipped by a rule with no rows",
    "No rule matched",
    "Warning: an expression or a check failed. Written",
  ]);
  assert.deepEqual(await texts(page, "#record-shares dd"), ["3", "1", "1", "1"]);
  assert.deepEqual(await texts(page, "#run-report .unmatched .code"), ["[Kind] = 'gift'"]);
  assert.deepEqual(await texts(page, "#row-selected dt"), ["Day", "Kind", "Item", "Qty"]);
  assert.deepEqual(await texts(page, "#row-variables .step-result"), ["2026-01-02", "PEN", "5"]);
  assert.deepEqual(await texts(page, "#rows-out td"), ["2026-01-02", "SELL", "PEN", "5"]);

  const calls = await page.locator("#row-variables .step-code .call").evaluateAll((all) => all.map((call) => call.title));
  assert.deepEqual(calls, ["UPPER → PEN", "TRIM → pen", "ABS → 2.5"]);
  await page.locator("#row-variables").getByRole("button", { name: "$date" }).focus();
  await page.keyboard.press("Tab");
  assert.deepEqual(await texts(page, "#row-variables .calls:visible dd"), ["pen", "PEN"]);
  await page.getByLabel("Show each call's value").check();

  await selectRow(page, 2);
  assert.deepEqual(await texts(page, "#row-rules h3"), ["RULES matched rule [1]"]);
  assert.deepEqual(await texts(page, "#row-rules .matched .step-name"), ["[1]"]);
  assert.deepEqual(await texts(page, "#rule-results thead th"), ["Row", "$action", "$qty"]);
  assert.deepEqual(await texts(page, "#rule-results .step-result"), ["OUT", "-4", "IN"]);
  assert.deepEqual(await texts(page, "#rows-out td:nth-child(4)"), ["-4", "8"]);
  await checkAccessibility(page);

  for (const [row, reason] of [[3, /outside the date range/], [4, /paid elsewhere/], [5, /no rule matched/]]) {
    await page.keyboard.press("ArrowDown");
    await expectSelected(page, row);
    assert.match(await page.locator("#row-rules").innerText(), reason);
  }
  assert.equal(await page.locator("#rule-results").count(), 0);

  await page.locator("#run-report").getByRole("button", { name: "line 7" }).click();
  await expectSelected(page, 6);
  assert.match(await page.locator("#row-banner").innerText(), /1 expression failed in this record\. NotANumber.*many/);
  await checkAccessibility(page);
  assert.ok(!existsSync(join(folder, `${ORDERS_FILE}x`)));
});

test("filters by status, by column and by any text combine, and outlast the next run", async (t) => {
  const { page } = await openRunner(t);
  await dryRun(page);
  const expectRows = (rows) => eventually(() => rowsInView(page), rows);
  await page.getByLabel("Filter Item").fill("INK");
  await expectRows([2, 4]);
  await expectTexts(page, "#rows-count", ["2 of 6 shown"]);
  await page.getByRole("checkbox", { name: "skipped" }).check();
  await expectRows([4]);
  await expectSelected(page, 4);

  await page.getByRole("button", { name: "dry-run" }).click();
  await page.locator("#run-files [data-run='2']").waitFor();
  await page.locator("#run-outcome", { hasText: "dry run" }).waitFor();
  await settled(page);
  await expectRows([4]);
  assert.equal(await page.getByLabel("Filter Item").inputValue(), "INK");

  await page.getByLabel("Search all columns").fill("no such text");
  await page.getByText("No record passes these filters").waitFor();
  await expectTexts(page, "#row-selected", [""]);
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expectRows([1, 2, 3, 4, 5, 6]);
  await page.getByRole("checkbox", { name: "warning" }).check();
  await page.getByRole("checkbox", { name: "no rule" }).check();
  await expectRows([5, 6]);

  const header = page.getByRole("columnheader", { name: "Item" }).first();
  const before = await header.boundingBox();
  await header.locator(".column-grip").hover();
  await page.mouse.down();
  await page.mouse.move(before.x + before.width + 120, before.y + 10);
  await page.mouse.up();
  assert.ok(Math.abs((await header.boundingBox()).width - before.width - 120) < 8);
});

test("the drop-down chooses what runs, and a full run writes it", async (t) => {
  const { page, folder } = await openRunner(t, { shop: SHOP, ids: copying("ids") }, { [ORDERS_FILE]: ORDERS, "ids/a.csv": "Id\n7\n", "ids/b.csv": "Id\n8\n" });
  await expectTexts(page, "#run-template option", ["all templates", "shop — The shop's orders", "ids — ids/*.csv"]);
  // The run must wait for the choice, however long that takes.
  await page.route("**/command/set_template", (route) => setTimeout(() => route.continue(), 300));
  await page.getByLabel("Template to run").selectOption("ids");
  await page.getByRole("button", { name: "full-run" }).click();
  await page.locator("#run-outcome", { hasText: "2 files written" }).waitFor();
  assert.deepEqual(await texts(page, "#run-files .file-name"), ["a.csv", "b.csv"]);
  assert.equal(readFileSync(join(folder, "ids/b.out"), "utf8"), "id\n8\n");
  assert.ok(!existsSync(join(folder, `${ORDERS_FILE}x`)));

  await page.locator("#run-file-0").press("ArrowDown");
  await expectTexts(page, "#row-selected dd", ["8"]);
});

test("it says when the config or the input has changed since the run", async (t) => {
  const { page, app, folder } = await openRunner(t);
  await dryRun(page);
  await selectRow(page, 2);
  await app.command("edit_node", { path: ["conversion_templates", "shop", "input_schema", "$item"], value: "LOWER([Item])" });
  await page.getByText("The config has changed since this run").waitFor();
  await page.getByRole("button", { name: "Refresh results" }).click();
  await expectTexts(page, "#rows-out td:nth-child(3)", ["ink", "ink"]);
  await page.locator("#run-outcome", { hasText: "dry run" }).waitFor();
  assert.equal(await page.locator("#run-outdated").count(), 0);

  await settled(page);
  appendFileSync(join(folder, ORDERS_FILE), "2026-01-08;sale;tape;1\n");
  await page.locator("#row-1 th").click();
  await page.getByText("The input file has changed since this run").waitFor();
  await page.getByRole("button", { name: "Refresh results" }).click();
  await expectTexts(page, "#rows-count", ["7"]);

  await app.command("reset");
  await app.command("open_config", { path: join(scratch({ "other.json": "{ conversion_templates: {} }" }), "other.json") });
  await page.getByText("See what each record becomes").waitFor();
});

test("a click on a variable, a rule, a rule's result, an output cell or a finding opens its expression", async (t) => {
  const { page } = await openRunner(t);
  await dryRun(page);
  const sources = [
    ["#row-variables .step-name >> text=$item", "UPPER(TRIM([Item]))"],
    ["#row-rules .step-code >> nth=2", "[Kind] = 'fee'"],
    ["#rule-results .step-code", "'SELL'"],
    ["#rows-out td >> nth=0", "[Day]"],
    ["#run-report >> role=button[name='expression']", "ABS([Qty]) * 2"],
  ];
  for (const [selector, source] of sources) {
    await page.locator(selector).click();
    await eventually(() => page.locator("#config .cm-content:visible").allInnerTexts(), [source]);
    await page.getByRole("tab", { name: "RUNNER" }).click();
  }
});

test("a long file scrolls, jumps and filters with only a screenful of rows in the page", async (t) => {
  const { page, app } = await openRunner(t, { shop: SHOP, long: copying("long") }, { [ORDERS_FILE]: ORDERS, "long/long.csv": longFile() });
  await dryRun(page);
  await page.getByRole("tab", { name: "CONFIG" }).click();
  const agent = await connectAgent(app, { token: app.token });
  t.after(() => agent.client.close());
  await agent.call("reveal", { file: "long.csv", file_row: 123_456 });
  await expectSelected(page, 123_456);
  await settled(page);
  assert.deepEqual(await texts(page, "#rows-in [aria-selected] td.number"), ["123456"]);
  assert.deepEqual(await texts(page, "#rows-count"), ["250,000"]);

  const [first] = await rowsInView(page);
  await page.locator("#row-123456 th").hover();
  await page.mouse.wheel(0, 72);
  await eventually(async () => (await rowsInView(page))[0], first + 3);

  await page.locator(".rows-scroller").evaluate((scroller) => (scroller.scrollTop = scroller.scrollHeight));
  await eventually(async () => (await rowsInView(page)).at(-1), LONG_ROWS);
  await settled(page);
  const [last, scroller] = await Promise.all([`#row-${LONG_ROWS}`, ".rows-scroller"].map((selector) => page.locator(selector).boundingBox()));
  assert.ok(last.y + last.height <= scroller.y + scroller.height + 1, "the last row is in view");
  assert.ok((await rowsInView(page)).length < 40);

  // Across the edge of a page.
  await page.getByLabel("Go to row").fill("80");
  await page.keyboard.press("Enter");
  await expectSelected(page, 80);
  await page.keyboard.press("ArrowDown");
  await expectTexts(page, "#row-selected dd", ["81", "hay"]);
  await settled(page);
  const around = await rowsInView(page);
  assert.deepEqual(around, around.map((_, offset) => around[0] + offset));

  await page.getByLabel("Filter Word").fill("needle");
  await expectTexts(page, "#rows-count", ["250 of 250,000 shown"]);
  await expectSelected(page, 1000);
  await page.getByRole("grid", { name: "Input rows" }).press("End");
  await expectSelected(page, LONG_ROWS);
  await page.keyboard.press("ArrowUp");
  await expectSelected(page, LONG_ROWS - 1000);

  await agent.call("reveal", { file: "long.csv", file_row: 5 });
  await expectSelected(page, 5);
  assert.equal(await page.getByLabel("Filter Word").inputValue(), "");
});

test("a run can be cancelled, and what it had finished stays", async (t) => {
  // Minutes of work on any machine.
  const slow = Array.from({ length: 200 }, (_, at) => [`slow${at}`, copying("long", "LEN(REPLACE(LPAD([Id], 200, 'x'), 'x', 'yz'))", `.out${at}`)]);
  const { page } = await openRunner(t, { shop: SHOP, ...Object.fromEntries(slow) }, { [ORDERS_FILE]: ORDERS, "long/long.csv": longFile() });
  await page.getByRole("button", { name: "dry-run" }).click();
  await expectSelected(page, 1);
  await page.getByRole("progressbar").waitFor();
  assert.ok(await page.getByRole("button", { name: "full-run" }).isDisabled());
  await page.locator("#runner").getByRole("button", { name: "cancel", exact: true }).click();
  await page.locator("#run-outcome", { hasText: "cancelled" }).waitFor();
  assert.ok(await page.getByRole("button", { name: "full-run" }).isEnabled());
  await expectTexts(page, "#run-state", ["done - cancelled"]);
  await settled(page);
  await selectRow(page, 2);
});

test("a very wide file shows its first columns, and one box searches them all", async (t) => {
  const line = (cell) => `${Array.from({ length: 300 }, (_, at) => cell(at)).join(",")}\n`;
  const wide = line((at) => (at ? `C${at}` : "Id")) + line(() => "a") + line((at) => (at === 299 ? "far" : "b"));
  const { page } = await openRunner(t, { wide: copying("in") }, { "in/wide.csv": wide });
  await dryRun(page);
  await page.getByText("Showing the first 100 of 300 columns").waitFor();
  assert.equal(await page.locator("#rows-in thead input").count(), 0);
  await page.getByLabel("Search all columns").fill("far");
  await expectTexts(page, "#row-selected div:last-child > *", ["C299", "far"]);
});

test("markup in cells, headers and file names stays text, in the smallest window", async (t) => {
  const markup = "<img src=x onerror=alert(1)></td></hx-partial>'";
  const files = { "in/<b>'&amp;.csv": `Id,${markup}\n${markup},"say ""hi"""\n` };
  const { page } = await openRunner(t, { ids: copying("in", "TRIM([Id])") }, files, { viewport: { width: 1024, height: 700 } });
  await dryRun(page);
  assert.deepEqual(await texts(page, "#run-files .file-name"), ["<b>'&amp;.csv"]);
  assert.deepEqual(await texts(page, "#row-selected :is(dt, dd)"), ["Id", markup, markup, 'say "hi"']);
  assert.deepEqual(await texts(page, "#row-1 td.text"), [markup, 'say "hi"']);
  assert.deepEqual(await texts(page, "#rows-out td"), [markup]);
  assert.equal(await page.locator("#runner :is(img, b)").count(), 0);
  assert.ok(await page.locator("#run-view").evaluate((view) => view.scrollWidth <= view.clientWidth));
  await checkAccessibility(page);
});

test("a file that cannot be read, a folder without files and no config each say what to do", async (t) => {
  const { page } = await openRunner(t, { bad: copying("bad"), none: copying("none") }, { "bad/a.csv": Buffer.from("Id\xff\n\xff\n", "latin1"), "none/readme.txt": "" });
  await page.getByRole("button", { name: "dry-run" }).click();
  await page.getByText("This file gave no records").waitFor();
  await page.getByText("No input file for none").waitFor();
  assert.match(await page.locator("#run-report").innerText(), /csv_input_encoding/);
  await checkAccessibility(page);
  await page.getByLabel("Template to run").selectOption("none");
  await page.getByRole("button", { name: "dry-run" }).click();
  await page.getByText("No file was converted").waitFor();

  const bare = await browser.open(t);
  await bare.page.getByRole("tab", { name: "RUNNER" }).click();
  await bare.page.getByText("Open a config to run it").waitFor();
  assert.ok(await bare.page.getByRole("button", { name: "dry-run" }).isDisabled());
});

test("a merged row names its lead and shows its group, in a template that extends another", async (t) => {
  const broker = {
    data_dir: "none",
    file_pattern_in: ".csv",
    file_pattern_out: ".csvx",
    kinds: { buy: ["Buy"], fee: ["Commission"], deposit: ["Deposit"] },
    groups: { order: { when: "[Order] != ''", key: "[Order]", time: "[Day]", lead: "$kind = 'buy'", sums: { cash: "$amount" } } },
    input_schema: { $kind: "KIND([Text])", $amount: "[Sum]" },
    row_rules: [
      { when: "$kind = 'fee'", merge_into: "order" },
      { when: "$kind = 'buy'", rows: [{ $type: "'buy'", $amount: "GROUP('order', 'cash')" }] },
    ],
    output_schema: { type: "$type", amount: "$amount" },
  };
  const mine = { extends: "broker", data_dir: "mine", kinds: { fee: ["Kosten"] }, description: null };
  const files = { "mine/a.csv": "Text,Order,Sum,Day\nKosten,A1,-2,2024-03-06\nBuy,A1,-300,2024-03-05\nCommission,B2,-5,2024-03-04\nGift,,1,\n", "none/.keep": "" };
  const { page } = await openRunner(t, { mine, broker }, files);
  await dryRun(page);
  assert.deepEqual(await texts(page, "#record-shares dd"), ["2", "0", "1", "0", "1"]);
  assert.deepEqual(await texts(page, "#row-rules .transform-note"), ["Merged: rule [0] merges it into line 3."]);
  assert.deepEqual(await texts(page, "#row-groups .step-code"), ["key A1 2024-03-05 00:00:00 · count = 2 · cash = -302"]);
  await checkAccessibility(page);
  await selectRow(page, 3);
  assert.deepEqual(await texts(page, "#row-rules .badge"), ["matched kind 'fee'"]);
  await page.locator("#row-rules").getByText("no other lead").waitFor();
  await page.getByRole("button", { name: "Skip them" }).first().click();
  await page.getByRole("tab", { name: "CONFIG" }).click();
  await page.getByText("not needed").first().waitFor();
  await page.getByText("not inherited").waitFor();
});
