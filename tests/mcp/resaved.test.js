// One export, saved again as spreadsheets and other locales do. Each form gives the clean file's rows or,
// where it cannot be read without a guess, a message that names the cause.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startApp } from "../support/app.js";
import { review, upload } from "../support/import.js";
import { AUTHORING, connectStdio } from "../support/stdio.js";
import { workbook } from "../support/zip.js";

const HEADER = ["Action", "Time", "ISIN", "Ticker", "Name", "No. of shares", "Price / share", "Currency (Price / share)", "Total", "Currency (Total)", "ID"];
const RECORDS = [
  ["Deposit", "2025-01-02 09:00:00", "", "", "", "", "", "", "2500.75", "EUR", "d1"],
  ["Market buy", "2025-02-03 10:00:00", "FR0000130809", "GLE", "Société Générale", "40.125", "32.00", "EUR", "1284.00", "EUR", "b1"],
  ["Market sell", "2025-03-14 11:30:00", "FR0000130809", "GLE", "Société Générale", "1.5", "41.50", "EUR", "62.25", "EUR", "s1"],
];
const ROWS = [HEADER, ...RECORDS];

const quoted = (cell) => `"${cell}"`;
const csv = (rows, separator = ",") => rows.map((row) => `${row.map((cell) => (cell.includes(separator) ? quoted(cell) : cell)).join(separator)}\n`).join("");
const eachCell = (change, rows = ROWS) => rows.map((row) => row.map(change));
const numbers = (change) => eachCell((cell) => (/^\d+\.\d+$/.test(cell) ? change(cell) : cell));
const dates = (form, rows = ROWS) => eachCell((cell) => cell.replace(/^(\d{4})-(\d\d)-(\d\d) (\d\d:\d\d):00$/, form), rows);
const headed = (change) => [HEADER.map(change), ...RECORDS];
const grouped = (number, mark) => number.replace(/^(\d)(\d{3})/, `$1${mark}$2`);
const withComma = (number) => number.replace(".", ",");
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

const CLEAN = csv(ROWS);
const DECIMALS = /decimal/;
const DAY_ORDER = /DMY.*MDY/;

/** A form's name, its content, and what a refusal has to mention if the form may be refused. */
const FORMS = [
  ["semicolons", csv(ROWS, ";")],
  ["tabs", csv(ROWS, "\t")],
  ["a sep= line", `sep=;\n${csv(ROWS, ";")}`],
  ["every cell quoted", csv(eachCell(quoted))],
  ["a separator at each line's end", CLEAN.replaceAll("\n", ",\n")],
  ["decimal commas and semicolons", csv(numbers(withComma), ";")],
  ["decimal commas in quotes", csv(numbers(withComma)), DECIMALS],
  ["decimal commas and thousands points", csv(numbers((number) => grouped(withComma(number), "."))), DECIMALS],
  ["thousands commas", csv(numbers((number) => grouped(number, ",")))],
  ["thousands spaces", csv(numbers((number) => grouped(number, "\u00a0")))],
  ["no trailing zeros", csv(numbers((number) => String(Number(number))))],
  ["a UTF-8 byte-order mark", `\uFEFF${CLEAN}`],
  ["UTF-16", utf16(CLEAN)],
  ["UTF-16, big-endian", utf16(CLEAN).swap16()],
  ["Excel's Unicode text", utf16(csv(ROWS, "\t").replaceAll("\n", "\r\n"))],
  ["windows-1252", Buffer.from(CLEAN, "latin1"), /encoding/i],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR alone", CLEAN.replaceAll("\n", "\r")],
  ["no last line end", CLEAN.trimEnd()],
  ["headers in capitals", csv(headed((name) => name.toUpperCase()))],
  ["headers in lower case", csv(headed((name) => name.toLowerCase()))],
  ["spaces around headers", csv(headed((name) => ` ${name} `))],
  ["spaces around cells", csv(eachCell((cell) => ` ${cell} `))],
  ["columns in another order", csv(ROWS.map((row) => row.toReversed()))],
  ["title rows", `Account history\nExported on 1 April 2025\n\n${CLEAN}`],
  ["a padded title row", `Account history${",".repeat(HEADER.length - 1)}\n${CLEAN}`],
  ["empty lines", CLEAN.replaceAll("\n", "\n\n")],
  ["rows of empty cells", csv(ROWS.flatMap((row) => [row, row.map(() => "")]))],
  ["dates with a T", csv(dates("$1-$2-$3T$4:00"))],
  ["dates with slashes, year first", csv(dates("$1/$2/$3 $4:00"))],
  ["dates with points", csv(dates("$3.$2.$1 $4"))],
  ["dates with the day first", csv(dates("$3/$2/$1 $4")), DAY_ORDER],
  ["dates with the month first", csv(dates("$2/$3/$1 $4")), DAY_ORDER],
  ["dates with short years", csv(dates((_, year, month, day, time) => `${day}.${month}.${year.slice(2)} ${time}`))],
  ["a workbook", workbook("Sheet1", ROWS)],
  ["a workbook with a title row", workbook("Sheet1", [["Account history"], [], ...ROWS])],
];

/** `convert` gives the `output`, and the `complaint` if the person or the agent is told to look again. */
async function sweep(t, convert) {
  const clean = await convert(CLEAN, "history.csv");
  assert.equal(clean.complaint, undefined);
  assert.match(clean.output, /2025-01-02.*2500\.75[^]*2025-02-03.*40\.125[^]*2025-03-14/);
  for (const [name, content, cause] of FORMS) {
    await t.test(name, async () => {
      const { output, complaint } = await convert(content, name.includes("workbook") ? "history.xlsx" : "history.csv");
      if (cause && complaint) assert.match(complaint, cause);
      else assert.deepEqual({ output, complaint }, clean);
    });
  }
}

test("the IMPORT tab", async (t) => {
  const app = await startApp();
  t.after(() => app.stop());
  await sweep(t, async (content, name) => {
    await app.command("remove_import_files");
    assert.equal(await upload(app, { [name]: content }), "");
    const { words, download } = await review(app);
    const attention = /(Needs attention|BXP does not know).*?(Net cash|$)/.exec(words)?.[0];
    return { output: download, complaint: words.includes("Ready for Wealthfolio") ? undefined : (attention ?? words) };
  });
});

const OWN_TEMPLATE = {
  file_pattern_in: ".csv",
  file_pattern_out: ".out",
  input_schema: { $time: "PARSE_DATE([Time])", $name: "[Name]", $total: "[Total] * 1", $shares: "[No. of shares] * 1", $id: "[ID]" },
  output_schema: { time: "$time", name: "$name", total: "$total", shares: "$shares", id: "$id" },
};

for (const [name, configOf] of [
  ["a built-in template", async (call) => (await call("bxp_fetch_template", { id: "trading212", as_config: true })).config],
  ["one's own template", () => JSON.stringify({ conversion_templates: { trading212: OWN_TEMPLATE } })],
]) {
  test(`bxp_simulate with ${name}`, async (t) => {
    const { call } = await connectStdio(t, AUTHORING);
    const config = await configOf(call);
    await sweep(t, async (content) => {
      const files = [{ name: "history.csv", base64: Buffer.from(content).toString("base64") }];
      const { status, outputs, diagnostics } = await call("bxp_simulate", { config, template: "trading212", files });
      return { output: outputs[0]?.csv, complaint: status === "ok" ? undefined : diagnostics };
    });
  });
}
