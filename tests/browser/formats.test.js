// Nested formats in the editor, in a real browser.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../support/app.js";
import { useBrowser } from "../support/browser.js";
import { settled, texts } from "../support/page.js";

const browser = useBrowser();

const REPORT = `<Report>
  <Statement account="A1">
    <Trades>
      <Trade symbol="ACME" amount="-20"/>
    </Trades>
    <Cash>
      <Fee amount="-1.5"/>
    </Cash>
  </Statement>
</Report>`;

const TEMPLATE = {
  file_type_in: "xml",
  records: ["Statement/*/*"],
  file_pattern_in: ".xml",
  file_pattern_out: ".csv",
  input_schema: { $account: "[Statement.account]", $kind: "[#kind]", $amount: "[amount]" },
  output_schema: { account: "$account", kind: "$kind", amount: "$amount" },
};

test("an XML record is shown with its parents' fields and its place in the file", async (t) => {
  const folder = scratch({ "bxp-cli.json": JSON.stringify({ conversion_templates: { report: TEMPLATE } }), "report.xml": REPORT });
  const { page } = await browser.open(t, { config: join(folder, "bxp-cli.json") });
  await page.getByRole("tab", { name: "RUNNER" }).click();
  await settled(page);
  await page.getByRole("button", { name: "dry-run" }).click();
  await page.locator("#row-2 th").click();
  await page.locator("#row-place", { hasText: "row 2 · line 7" }).waitFor();
  await settled(page);
  assert.deepEqual(await texts(page, "#rows-out td"), ["A1", "Fee", "-1.5"]);
  assert.ok((await texts(page, "#row-selected dd")).includes("/Report/Statement/Cash/Fee"));
});
