// The IMPORT tab, in a real browser: a one-off import, from dropped files to the download.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, privateFolder, scratch } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { view } from "../support/import.js";
import { download, drop, press, settle, verdict } from "../support/import-page.js";
import { eventually, expectTexts, settled, texts } from "../support/page.js";
import { workbook, zip } from "../support/zip.js";

const browser = useBrowser();

const HEADER = "Action,Time,ISIN,Ticker,Name,No. of shares,Price / share,Currency (Price / share),Total,Currency (Total),ID\n";
const DEPOSIT = "Deposit,2025-01-02 09:00:00,,,,,,,2000.00,EUR,d1\n";
const BUY = "Market buy,2025-02-03 10:00:00,IE00B3RBWM25,VWRL,All-World,4,100.00,EUR,400.00,EUR,b1\n";
const SELL = "Market sell,2025-03-04 11:00:00,IE00B3RBWM25,VWRL,All-World,1,110.50,EUR,110.50,EUR,s1\n";
const HISTORY = HEADER + DEPOSIT + BUY + SELL;
const UNKNOWN = "Datum;Text;Betrag;Währung\n31.01.2025;Lohn;2.000,50;EUR\n15.02.2025;Miete;-800,00;EUR\n";

test("dropped exports are recognised, merged, reviewed and downloaded", async (t) => {
  const { page, app } = await browser.open(t);
  await page.getByText("up to 500 MB").waitFor();
  await checkAccessibility(page);
  const files = { "early.csv": HEADER + DEPOSIT + BUY, "late.csv": HEADER + BUY + SELL };
  await drop(page, files);
  await verdict(page, "Ready for Wealthfolio, with 1 ticker to fill in");
  assert.equal(await page.locator("#import-verdict.ok").count(), 0);
  assert.deepEqual(await texts(page, "#import-files .badge"), ["Trading 212", "Trading 212"]);
  assert.deepEqual(await texts(page, "#import-cash figcaption"), ["1,710.50 EUR"]);
  assert.deepEqual(await texts(page, "#import-cash svg title"), ["EUR over time: between 1,600.00 and 2,000.00"]);
  assert.deepEqual(await texts(page, "#import-holdings td"), ["VWRL", "All-World", "3"]);
  assert.deepEqual(await texts(page, "#import-activities td:nth-child(8)"), ["2,000.00 EUR", "-400.00 EUR", "110.50 EUR"]);
  assert.match(await page.locator("#import-notes").innerText(), /1 activity of late.csv also in early.csv/);
  await checkAccessibility(page);

  for (const file of Object.keys(files)) await settle(page, file, { Account: "Pension" });
  await page.getByLabel("Ticker for IE00B3RBWM25").fill("VWRL.AS");
  // The button is pressed straight from the field, before that change has been taken.
  const { name, text } = await download(page);
  assert.equal(name, "trading212_wealthfolio_2025-03-04.csv");
  assert.match(text, /BUY.*Pension/);
  assert.equal(text.match(/VWRL\.AS/g).length, 2);
  const cwd = scratch({ ...files, "symbols.csv": "IE00B3RBWM25,VWRL.AS\n" });
  const flags = ["--to", "wealthfolio", "--account", "Pension", "--symbols", "symbols.csv", "--quiet"];
  assert.equal(text, execFileSync(binary("bxp-cli"), ["convert", ...Object.keys(files), ...flags], { cwd, encoding: "utf8" }));

  const href = await page.getByRole("link", { name: "Download" }).getAttribute("href");
  assert.equal((await fetch(app.url + href)).status, 403);
  await page.getByRole("button", { name: "Remove late.csv" }).click();
  await expectTexts(page, "#import-cash figcaption", ["1,600.00 EUR"]);
  assert.equal((await fetch(app.url + href, { headers: { cookie: app.cookie } })).status, 400, "a link from before the change");

  await page.getByRole("button", { name: "Start over" }).click();
  await page.locator("#import-start").waitFor();
  await page.locator("#import-picker").setInputFiles(join(cwd, "late.csv"));
  await expectTexts(page, "#import-activities td:nth-child(9)", ["Trading 212", "Trading 212"]);
  assert.deepEqual(readdirSync(app.home), [".local"], "a one-off import makes no book");
});

test("the steps name the downloads, and a number format is chosen apart from the language and remembered", async (t) => {
  const first = await browser.open(t);
  const files = { "history.csv": HEADER + DEPOSIT + BUY.replace("100.00,EUR", "110.00,USD") + SELL.replace("110.50,EUR", "120.00,USD") };
  await drop(first.page, files);
  assert.equal(await first.page.getByLabel("Number format").count(), 0);
  await first.page.getByLabel("Tracker").selectOption("portfolio-performance-de");
  await verdict(first.page, "(German)");
  assert.match((await download(first.page, first.page.locator("#download-0"))).text, /;Verkauf;110,5;/);
  await first.page.getByLabel("Number format").selectOption("swiss");
  await first.page.locator("#import-steps", { hasText: "set to Switzerland" }).waitFor();
  await checkAccessibility(first.page);

  const { page } = await browser.open(t, { home: first.app.home });
  await drop(page, files);
  const [transactions, securities] = [await download(page, page.locator("#download-0")), await download(page, page.locator("#download-1"))];
  assert.match(transactions.text, /;Verkauf;110\.5;/);
  const steps = await page.locator("#import-steps").innerText();
  assert.ok(steps.includes(`'${securities.name}' as Wertpapiere, then '${transactions.name}' as Kontoumsätze`), steps);
});

test("tickers and the tracker are remembered, in a private file that keeps what it does not know", async (t) => {
  const first = await browser.open(t);
  const file = join(privateFolder(first.app.home), "symbols.json");
  writeFileSync(file, JSON.stringify({ version: 1, symbols: { OLD: "OLD.L" }, later: true }));
  await drop(first.page, { "history.csv": HISTORY });
  await first.page.getByLabel("Tracker").selectOption("ghostfolio");
  await verdict(first.page, "Ghostfolio");
  await settled(first.page);
  await first.page.getByLabel("Ticker for IE00B3RBWM25").fill("VWRL.AS");
  await first.page.keyboard.press("Enter");
  await expectTexts(first.page, "#import-holdings td:first-child", ["VWRL.AS"]);
  assert.deepEqual(JSON.parse(readFileSync(file, "utf8")), { version: 1, symbols: { IE00B3RBWM25: "VWRL.AS", OLD: "OLD.L" }, later: true });
  if (process.platform !== "win32") assert.equal(statSync(file).mode & 0o077, 0);

  const { page } = await browser.open(t, { home: first.app.home });
  await drop(page, { "history.csv": HISTORY });
  await verdict(page, "Ghostfolio");
  assert.match((await download(page)).text, /VWRL\.AS/);
  await page.getByText("1 ticker remembered from other imports").click();
  await page.getByLabel("OLD").fill("");
  await page.keyboard.press("Enter");
  await eventually(() => JSON.parse(readFileSync(file, "utf8")).symbols, { IE00B3RBWM25: "VWRL.AS" });

  await settled(page);
  writeFileSync(file, "{ broken");
  await page.getByLabel("Ticker for IE00B3RBWM25").fill("OTHER");
  await page.keyboard.press("Enter");
  await page.locator(".toast", { hasText: "cannot use the remembered tickers" }).waitFor();
  assert.equal(readFileSync(file, "utf8"), "{ broken");
});

test("each file is asked only about its own doubts, with its first rows under each answer", async (t) => {
  const { page } = await browser.open(t);
  const bare = Buffer.from("Action,Time,Total,Notes\nDeposit,2025-01-02 09:00:00,50.00,crème\n", "latin1");
  await drop(page, { "bare.csv": bare, "fine.csv": HEADER + BUY.replace("All-World", "Société") });
  await verdict(page, "Not ready yet");
  await expectTexts(page, ".question h4", ["Which encoding spells bare.csv right?"]);
  assert.deepEqual((await texts(page, ".answer .clipped")).slice(0, 2), ["deposit · crème", "deposit · crčme"]);
  assert.ok(await page.getByRole("button", { name: "Download" }).isDisabled());
  await checkAccessibility(page);
  await press(page, "Western European");

  const currency = page.getByLabel("Account currency");
  await currency.fill("euros");
  await currency.press("Enter");
  await page.locator(".toast", { hasText: "is no currency" }).waitFor();
  await currency.fill("chf");
  await currency.press("Enter");
  await verdict(page, "Ready for");
  assert.match((await download(page)).text, /CHF.*crème/);
  assert.deepEqual(await texts(page, "#import-holdings .prose"), ["Société"]);

  await settle(page, "bare.csv", { Source: "anycoin" });
  await verdict(page, "Not ready yet");
});

test("dates that do not show their order block the download until one is chosen", async (t) => {
  const { page } = await browser.open(t);
  const saved = (day) => HEADER + DEPOSIT.replace("2025-01-02", day).replace("d1", day);
  await drop(page, { "saved.csv": saved("02/01/2025"), "next.csv": saved("03/02/2025") });
  await verdict(page, "Not ready yet");
  assert.deepEqual(await texts(page, ".answer .sample-rows > :first-child"), ["2025-01-02", "2025-02-01"]);
  await press(page, "Day first");
  await verdict(page, "Ready for Wealthfolio");
  assert.match((await download(page)).text, /2025-01-02[^]*2025-02-03/);
});

test("an activity and a finding lead to their line, and rows are left out only after a yes", async (t) => {
  const { page, app } = await browser.open(t);
  await drop(page, { "history.csv": HEADER + DEPOSIT + SELL.replace(",1,110.50", ",,110.50") });
  await verdict(page, "leaves records out");
  assert.doesNotMatch(await page.locator("#import-findings").innerText(), /\$/);
  await press(page, "Show line 3");
  assert.match(await page.locator(".row-dialog").innerText(), /Market sell[^]*could not be read/);
  await press(page, "Close");
  await press(page, "line 2 of history.csv");
  assert.match(await page.locator(".trace").innerText(), /amount\s+2000(\.00)?\s+\[Total\]/);
  await checkAccessibility(page);
  await press(page, "Close");

  const { revision } = JSON.parse(await page.locator("#leave-out").getAttribute("hx-vals"));
  assert.match(await view(app, `/import/download?revision=${revision}&output=0`), /records would be left out/);
  await page.getByRole("switch", { name: "Leave these records out" }).click();
  assert.match((await download(page)).text, /DEPOSIT/);
  await drop(page, { "more.csv": HEADER + BUY });
  assert.ok(await page.getByRole("button", { name: "Download" }).isDisabled(), "the yes was for the records that were shown");
});

test("activities are paged and listed by kind, and an unknown kind of row needs attention", async (t) => {
  const { page } = await browser.open(t);
  const deposits = Array.from({ length: 120 }, (_, at) => `Deposit,2024-01-02 09:00:00,,,,,,,${at + 1},EUR,d${at}\n`);
  await drop(page, { "history.csv": `${HEADER}${deposits.join("")}${BUY}Lottery,2025-04-01 09:00:00,,,,,,,5,EUR,x\n` });
  await verdict(page, "Say what 1 record is");
  assert.match(await page.locator("#import-attention").innerText(), /Lottery[^]*line 123/);
  const firstCash = async () => (await texts(page, "#import-activities td:nth-child(8)"))[0];
  await page.getByRole("button", { name: "Later" }).click();
  await eventually(firstCash, "51.00 EUR");
  await page.getByLabel("Page").fill("99");
  await page.keyboard.press("Enter");
  await eventually(firstCash, "101.00 EUR");
  await checkAccessibility(page);
  await page.getByRole("button", { name: "buy 1" }).click();
  await expectTexts(page, "#import-activities td:nth-child(2)", ["buy"]);
});

test("a ZIP with a workbook and a CSV file converts, and is unpacked for the editor", async (t) => {
  const { page, app } = await browser.open(t);
  const sheet = workbook("History", [HEADER, DEPOSIT].map((line) => line.trim().split(",")));
  await drop(page, { "all.zip": zip({ "a.xlsx": sheet, "2025/b.csv": HEADER + BUY }) });
  assert.deepEqual(await texts(page, "#import-files strong"), ["a.xlsx > History", "2025_b.csv"]);
  assert.deepEqual(await texts(page, "#import-cash figcaption"), ["1,600.00 EUR"]);
  await press(page, "Settings of all.zip");
  await press(page, "Open its template");
  await page.getByRole("tab", { name: "CONFIG", selected: true }).waitFor();
  assert.equal(readdirSync(join(app.home, "BXP/book/samples/trading212")).length, 1);
  await settled(page);
  await page.getByRole("tab", { name: "RUNNER" }).click();
  await page.getByRole("button", { name: "dry-run" }).click();
  assert.match(await page.locator(".ledger-summary").first().innerText(), /EUR\s+2,000.00/);
});

test("an unknown file names the nearest sources, and its drafted template opens in the preview", async (t) => {
  const { page } = await browser.open(t);
  await drop(page, { "bank.csv": UNKNOWN, "partial.csv": "Date,Ticker,Type,Quantity,Total Amount,Currency\n2025-01-01,A,BUY,1,2,USD\n" });
  await verdict(page, "Not ready yet");
  assert.deepEqual(await texts(page, "#import-files .badge"), ["Not recognised", "Not recognised"]);
  assert.match(await page.locator(".unknown-file", { hasText: "partial.csv" }).innerText(), /Revolut\s+Price per share/);
  await checkAccessibility(page);

  await press(page, "Settings of bank.csv");
  await press(page, "Open its template");
  await page.locator("#config").getByText("2025-01-31").first().waitFor();
});

test("a sample is shown before it is copied, with names replaced unless that is switched off", async (t) => {
  const { page } = await browser.open(t);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await drop(page, { "bank.csv": "Datum;Empfänger;Betrag\n31.01.2025;Quillon Farthing;2.000,50\n15.02.2025;Marrow Tansy;-800,00\n" });
  await press(page, "Copy a sample");
  const shown = await page.locator("#sample-text").textContent();
  assert.match(shown, /2\.000,50/);
  assert.doesNotMatch(shown, /Quillon/);
  await checkAccessibility(page);
  await press(page, /^Copy$/);
  await eventually(() => page.evaluate(() => navigator.clipboard.readText()), shown);
  await page.getByRole("switch", { name: "Replace names" }).click();
  await page.locator("#sample-text", { hasText: "Quillon Farthing" }).waitFor();
});

test("markup in a file stays text, and too much is refused before it is sent", async (t) => {
  const { page } = await browser.open(t, { viewport: { width: 1024, height: 700 } });
  const markup = "<img src=x onerror=alert(1)>'";
  await drop(page, { [`${markup}.csv`]: HISTORY.replaceAll("All-World", markup) + `${markup},2025-04-01 09:00:00,,,,,,,5,EUR,x\n` });
  assert.deepEqual(await texts(page, ".upload-name .clipped"), [`${markup}.csv`]);
  assert.deepEqual(await texts(page, "#import-holdings .prose"), [markup]);
  assert.equal(await page.locator("#import img").count(), 0);
  assert.ok(await page.locator("#import-body").evaluate((body) => body.scrollWidth <= body.clientWidth));
  await page.getByRole("switch", { name: "Leave these records out" }).click();
  assert.equal((await download(page)).name, "trading212_wealthfolio_2025-03-04.csv");

  await drop(page, Object.fromEntries(Array.from({ length: 201 }, (_, at) => [`${at}.csv`, ""])));
  await page.locator(".toast", { hasText: "up to 200 files and 500 MB" }).waitFor();
  await drop(page, { "empty.csv": "", "photo.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff]) });
  await verdict(page, "Not ready yet");
});
