// Teaching categories on the IMPORT tab, in a real browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { checkAccessibility, useBrowser } from "../support/browser.js";
import { download, drop, verdict } from "../support/import-page.js";
import { eventually, expectTexts, settled } from "../support/page.js";

const browser = useBrowser();

const PAYMENTS = [["Landlord <b>", -800], ["CORNER SHOP 0412", -12.5], ["CORNER SHOP 0412", -7], ["Corner Shop 0007", -3], ["Employer", 2000]];
const STATEMENT = [
  '"Date","Interest Date","Amount","Account","Counterparty","Name","Description"',
  ...PAYMENTS.map(([payee, amount], day) => `"2024-03-0${day + 1}","2024-03-0${day + 1}","${amount.toFixed(2)}","NL00BUNQ0000000001","","${payee}",""`),
].join("\n");

test("payees are asked for their category, the commonest first, and the journal has the answers", async (t) => {
  const { page, app } = await browser.open(t);
  const payees = () => page.locator("#import-categories td.payee input").evaluateAll((fields) => fields.map((field) => field.value));
  const enter = async (label, text) => {
    await settled(page);
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Enter");
  };
  await drop(page, { "bunq.csv": STATEMENT });
  await verdict(page, "Wealthfolio");
  assert.equal(await page.locator("#import-categories").count(), 0, "Wealthfolio takes no categories");
  await page.getByLabel("Tracker").selectOption("beancount");
  await eventually(payees, ["CORNER SHOP 0412", "Corner Shop 0007", "Employer", "Landlord <b>"]);
  await checkAccessibility(page);

  await page.getByLabel("Words of the rule for CORNER SHOP 0412").fill("corner shop");
  await enter("Category for CORNER SHOP 0412", "Food");
  await eventually(payees, ["Employer", "Landlord <b>"]);
  await enter("Category for Landlord <b>", "Rent");
  await eventually(payees, ["Employer"]);
  assert.match(readFileSync(join(app.home, "BXP/book/bxp-cli.json"), "utf8"), /"corner shop": "Food"/);

  await page.getByText("2 rules in the book").click();
  await checkAccessibility(page);
  await enter("Landlord <b>", "");
  await expectTexts(page, "#category-rules summary", ["1 rule in the book"]);
  await eventually(payees, ["Employer", "Landlord <b>"]);

  const { name, text } = await download(page);
  assert.match(name, /\.beancount$/);
  assert.equal(text.match(/^ +Expenses:Food /gm).length, 3);
  assert.match(text, /Expenses:Uncategorised +800\.00 EUR/);
});
