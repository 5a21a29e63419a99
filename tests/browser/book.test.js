// The IMPORT tab with a book, in a real browser: teach it once, come back, and get only what is new.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, root, scratch } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { view } from "../support/import.js";
import { download, drop, press, settle, verdict } from "../support/import-page.js";
import { expectTexts, settled, texts } from "../support/page.js";

const browser = useBrowser();

const HEADER = "Action,Time,Total,Currency (Total),ID\n";
const t212 = (...rows) => HEADER + rows.map(([action, day, total, id]) => `${action},${day} 09:00:00,${total},EUR,${id}\n`).join("");
const DEPOSIT = ["Deposit", "2025-01-02", "524.68", "d1"];
const GIFT = ["Welcome gift 0109", "2025-01-09", "12.50", "g1"];
const FEBRUARY = ["Deposit", "2025-02-02", "100.00", "d2"];
const NEUTRAL = { "bxp-gui.importTarget": "activities" };

const bookOf = (home) => join(home, "BXP/book");
const configOf = (home) => join(bookOf(home), "bxp-cli.json");

/** Runs `bxp-cli` on the book in `home`, in a folder with these files. */
const cli = (home, args, files) => spawnSync(binary("bxp-cli"), [...args, "--book", bookOf(home)], { cwd: scratch(files), env: { HOME: home }, encoding: "utf8" }).stdout;

/** One column of a download in the neutral format. */
function column({ text }, name) {
  const [header, ...rows] = text.trim().split(/\r?\n/).map((line) => line.split(","));
  return rows.map((row) => row[header.indexOf(name)]);
}

const amounts = (file) => column(file, "amount").map(Number);

async function teach(page, meaning, wording) {
  if (wording) await page.getByLabel("Records that say").first().fill(wording);
  await page.getByLabel("What such records are").first().selectOption(meaning);
  await press(page, "Remember", page.locator(".unknown-kind").first());
}

test("a row that is taught in place is in the download, and in next month's", async (t) => {
  const { page, app } = await browser.open(t, { preferences: NEUTRAL });
  await drop(page, { "january.csv": t212(DEPOSIT, GIFT) });
  await expectTexts(page, "#import-cash figcaption", ["524.68 EUR"]);
  assert.match(await page.locator(".unknown-kind").innerText(), /Welcome gift 0109[^]*line 3[^]*12\.50/);
  await checkAccessibility(page);
  await teach(page, "gain", "Welcome gift");
  await expectTexts(page, "#import-cash figcaption", ["537.18 EUR"]);
  assert.ok(!existsSync(join(bookOf(app.home), "exports")), "no file is kept before the person says so");

  await press(page, "Keep these files in a book");
  await verdict(page, "has already");
  await checkAccessibility(page);
  await press(page, "Nothing yet");
  assert.deepEqual(amounts(await download(page)), [524.68, 12.5]);
  await verdict(page, "Nothing waits");

  // The file writes a charge without its sign.
  await drop(page, { "february.csv": t212(GIFT, FEBRUARY, ["Welcome gift 0209", "2025-02-09", "5.00", "g2"], ["Postage", "2025-02-10", "2.00", "p1"]) });
  await expectTexts(page, ".unknown-kind dd:first-of-type .link", ["line 5"]);
  await teach(page, "fee");
  await expectTexts(page, ".account-cash", ["640.18 EUR"]);
  assert.deepEqual(amounts(await download(page)), [100, 5, -2]);
  assert.deepEqual(readdirSync(join(bookOf(app.home), "exports/trading-212")), ["february.csv", "january.csv"]);

  await settled(page);
  await press(page, "Open its config");
  await page.getByRole("tab", { name: "CONFIG", selected: true }).waitFor();
  await page.getByRole("tab", { name: "RUNNER" }).click();
  await press(page, "full-run");
  await page.locator(".ledger-summary").first().waitFor();
  assert.equal(readdirSync(join(bookOf(app.home), "converted")).length, 2);
});

test("a taught wording spares the rows that the source knows", async (t) => {
  const { page } = await browser.open(t, { preferences: NEUTRAL });
  await drop(page, { "january.csv": t212(DEPOSIT, ["Deposit hold", "2025-01-03", "9.00", "h1"]) });
  await teach(page, "skip", "Deposit");
  await verdict(page, "Ready for");
  assert.deepEqual(amounts(await download(page)), [524.68]);
  await page.getByText("What you have taught").click();
  await press(page, "Forget Deposit");
  await verdict(page, "Say what 1 record is");
});

const bank = (...rows) => `Wann,Was,Eins,Zwei\n${rows.join("\n")}\n`;

test("an unknown bank is mapped in place, mended in the editor, and recognised from then on", async (t) => {
  const { page, app } = await browser.open(t, { preferences: NEUTRAL });
  await drop(page, { "harbour-01.csv": bank("2025-01-02,Alpha,2000.00,", "2025-01-15,Beta,,42.10", "2025-01-28,Gamma,1.25,") });
  await press(page, "Map its columns");
  await page.getByLabel("Bank or broker").fill("Harbour Bank");
  await page.getByLabel("Currency", { exact: true }).fill("gbp");
  await page.getByLabel("Column 3: Eins").focus();
  await page.getByLabel("Column 3: Eins").selectOption("money_out");
  await page.getByLabel("Column 4: Zwei").selectOption("money_in");
  await expectTexts(page, "#mapped-result td:nth-child(6)", ["-2,000.00 GBP", "42.10 GBP", "-1.25 GBP"]);
  await page.getByLabel("Column 3: Eins").selectOption("money_in");
  await page.getByLabel("Column 4: Zwei").selectOption("money_out");
  await expectTexts(page, "#mapped-result td:nth-child(6)", ["2,000.00 GBP", "-42.10 GBP", "1.25 GBP"]);
  await checkAccessibility(page);
  await press(page, "Go on in the editor");
  await page.locator("#config").getByText("2025-01-15").first().waitFor();

  await app.command("edit_node", { path: ["conversion_templates", "harbour_bank", "account"], value: "Harbour" });
  await page.getByRole("tab", { name: "IMPORT" }).click();
  await verdict(page, "unsaved edits");
  await expectTexts(page, "#import-files .badge", ["Harbour"]);
  await press(page, "Save the config");
  await verdict(page, "Ready for");
  await press(page, "Keep these files in a book");
  await press(page, "Nothing yet");
  assert.deepEqual(amounts(await download(page)), [2000, -42.1, 1.25]);

  await drop(page, { "harbour-02.csv": bank("2025-02-03,Beta,,7.00") });
  await page.getByLabel("It is my only account").check();
  await checkAccessibility(page);
  await press(page, "ends with");
  assert.deepEqual(amounts(await download(page)), [-7]);
  await drop(page, { "harbour-03.csv": bank("2025-03-03,Beta,,8.00") });
  assert.deepEqual(amounts(await download(page)), [-8]);
});

test("of eight accounts, the second month's download has only the 13 new rows", async (t) => {
  const accounts = [1, 2, 3, 4, 5, 6, 7, 8];
  const rows = (account, count, month) => Array.from({ length: count }, (_, at) => ["Deposit", `${month}-0${1 + (at % 9)}`, `${at + 1}.00`, `${account}-${month}-${at}`]);
  const old = (account) => rows(account, account < 7 ? 154 : 153, "2025-01");
  const { page } = await browser.open(t, { preferences: NEUTRAL });
  await drop(page, Object.fromEntries(accounts.map((account) => [`first-${account}.csv`, t212(...old(account))])));
  await settle(page, "first-1.csv", { Account: "Account 1" });
  await press(page, "Keep these files in a book");
  for (const account of accounts.slice(1)) {
    await page.getByRole("heading", { name: `Which account is first-${account}.csv from?` }).waitFor();
    await page.getByLabel("Another account").fill(`Account ${account}`);
    await press(page, "Use this name");
  }
  await press(page, "Nothing yet");
  assert.equal(amounts(await download(page)).length, 1230);

  // One of each account's new rows is dated before the last that was delivered.
  const added = (account) => [...rows(account, 1, "2024-12"), ...rows(account, account < 6 ? 1 : 0, "2025-02")];
  await drop(page, Object.fromEntries(accounts.map((account) => [`second-${account}.csv`, t212(...old(account), ...added(account))])));
  await verdict(page, "Ready for");
  assert.deepEqual((await texts(page, ".accounts .badge")).map((text) => parseInt(text)), [2, 2, 2, 2, 2, 1, 1, 1]);
  assert.deepEqual(column(await download(page), "account").sort(), accounts.flatMap((account) => added(account).map(() => `Account ${account}`)));
});

test("a download is repeated and taken back, a change is listed until it is accepted, and the command line is noticed", async (t) => {
  const home = scratch();
  cli(home, ["add", "january.csv"], { "january.csv": t212(DEPOSIT, ["Deposit", "2025-01-20", "30.00", "d3"]) });
  const { page, app } = await browser.open(t, { home, preferences: NEUTRAL });
  await page.getByLabel("Everything up to").fill("2025-01-10");
  await press(page, "Use this day");
  const first = await download(page);
  assert.deepEqual(amounts(first), [30]);
  await page.getByText("Earlier downloads").click();
  assert.deepEqual(await download(page, page.getByRole("link", { name: "again" })), first);
  assert.match(await view(app, "/import/delivered?path=imports/activities/../../bxp-cli.json"), /no such download/);
  await page.getByRole("button", { name: "Take back" }).click();
  await press(page, "Take it back");
  await press(page, "Nothing yet");
  const revision = Number(await page.locator("#deliver").getAttribute("data-deliver"));

  cli(home, ["add", "february.csv", "--only-account"], { "february.csv": t212(FEBRUARY) });
  await assert.rejects(app.command("sync_book", { revision }), /has changed since/);
  await expectTexts(page, ".account-cash", ["654.68 EUR"]);
  assert.deepEqual(amounts(await download(page)), [524.68, 30, 100]);

  await drop(page, { "march.csv": t212(["Deposit", "2025-03-02", "7.00", "d4"]) });
  rmSync(join(bookOf(home), "exports/trading-212/february.csv"));
  await page.getByRole("button", { name: "Remove it from the book" }).click();
  await press(page, "Remove it", page.getByRole("alertdialog"));
  await verdict(page, "Make 1 change");
  assert.match(await page.locator("#import-changes").innerText(), /Before\s+Trading 212, 2025-02-02: deposit, cash 100/);
  await checkAccessibility(page);
  await press(page, "I have made these changes");
  await verdict(page, "Ready for");
  assert.deepEqual(amounts(await download(page)), [7]);
  assert.deepEqual(JSON.parse(cli(home, ["status", "--json"])).trackers.map(({ waiting, changes }) => [waiting, changes]), [[0, []]]);
});

test("the page shows a draft but delivers none, and its own changes keep the draft and the comments", async (t) => {
  const home = scratch();
  cli(home, ["add", "january.csv"], { "january.csv": t212(DEPOSIT, GIFT) });
  writeFileSync(configOf(home), `// Mine.\n${readFileSync(configOf(home), "utf8")}`);
  const { page, app } = await browser.open(t, { home, preferences: NEUTRAL });
  await press(page, "Nothing yet");
  await app.command("open_book_config");
  await app.command("edit_node", { path: ["accounts", "trading-212", "name"], value: "Drafted" });
  await expectTexts(page, ".account-name", ["Drafted"]);
  await teach(page, "interest");
  await expectTexts(page, ".account-cash", ["537.18 EUR"]);
  await verdict(page, "unsaved edits");
  assert.equal(await page.locator("[data-deliver]").count(), 0);
  assert.match(readFileSync(configOf(home), "utf8"), /^\/\/ Mine\.[^]*"Trading 212"[^]*Welcome gift/);
  assert.doesNotMatch(readFileSync(configOf(home), "utf8"), /Drafted/);
  assert.equal((await app.command("get_state")).changedOnDisk, false);

  await press(page, "Save the config");
  assert.deepEqual(column(await download(page), "account"), ["Drafted", "Drafted"]);
  writeFileSync(configOf(home), readFileSync(configOf(home), "utf8").replace(`extends: "trading212"`, `extends: "nothing"`));
  await verdict(page, "Not ready yet");
  assert.match(await page.locator("#import-findings").innerText(), /no template "nothing"/);
});

test("the example book opens with --book, and its new month is one row away from the download", async (t) => {
  const folder = scratch();
  execFileSync(join(root, "server/example-book/make"), [binary("bxp-cli"), folder], { env: { PATH: process.env.PATH, HOME: folder } });
  const args = ["--no-open", "--port", "0", "--book", join(folder, "book")];
  const { page } = await browser.open(t, { args, viewport: { width: 1366, height: 650 } });
  await verdict(page, "Nothing waits for Wealthfolio");
  await checkAccessibility(page);
  await page.setInputFiles("#import-picker", readdirSync(join(folder, "december")).map((name) => join(folder, "december", name)));
  await teach(page, "gain");
  await page.locator("#import-verdict.ok").waitFor();
  assert.deepEqual(await texts(page, ".accounts .agrees"), ["agrees with the statement"]);
  assert.equal((await download(page)).text.trim().split("\n").length, 12);
  await page.getByRole("heading", { name: "Now import it into Wealthfolio" }).waitFor();

  await press(page, /^Pension$/);
  await checkAccessibility(page);
  await page.getByLabel("Name").fill("Retirement");
  await press(page, "Save");
  await expectTexts(page, ".account-name", ["Everyday", "Invest", "Retirement"]);
  await verdict(page, "Nothing waits");
});

test("a warning that a download has shown can still be read, and an opening balance is named", async (t) => {
  const { page } = await browser.open(t);
  const header = "Type,Product,Started Date,Completed Date,Description,Amount,Fee,Currency,State,Balance\n";
  const payment = (day, amount, balance) => `TRANSFER,Current,${day} 09:00:00,${day} 09:00:00,Payment,${amount},0,EUR,COMPLETED,${balance}\n`;
  await drop(page, { "bank.csv": header + payment("2024-01-02", 10, 110) + payment("2024-01-03", 5, 115) + payment("2024-01-04", 1, 150) });
  await press(page, "Keep these files in a book");
  await press(page, "Nothing yet");
  await download(page);
  await verdict(page, "Nothing waits for Wealthfolio");
  assert.match(await page.locator("#import-accounts").innerText(), /116\.00 EUR\s+from an opening balance of 100\.00/);
  await page.getByText("1 warning from earlier downloads").click();
  assert.match(await page.locator("#known-warnings").innerText(), /states a balance of 150/);
  await checkAccessibility(page);
});
