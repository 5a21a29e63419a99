// The values that the manual's tables and sentences promise. Inputs and results are read from the pages.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { scratch } from "../support/app.js";
import { answer } from "../support/stdio.js";
import { blocks, codeSpans, row, spansOfSentence } from "./pages.js";
import { shell } from "./shell.js";

const [UPSTREAM, CONVERSION, EXPRESSIONS] = ["upstream", "conversion", "reference/expressions"].map((name) => `docs/${name}.md`);

/** The value, or else the name of the error. */
function evaluate(expr, cells = {}) {
  const { ok, value, error } = answer("bxp_eval", { expr, headers: Object.keys(cells), fields: Object.values(cells) });
  return ok ? value : error;
}

const tidied = (text) => evaluate("[A]", { A: text });

/** Converts a file that has these cells under the header `A`. */
function convert(cells, { value = "[A]", ...keys } = {}) {
  const template = { file_pattern_in: ".csv", file_pattern_out: ".out", input_schema: { $a: value }, output_schema: { a: "$a" }, ...keys };
  const input = ["A", ...cells].map((cell) => `"${cell}"\n`).join("");
  const folder = scratch({ "bxp-cli.json": JSON.stringify({ conversion_templates: { t: template } }), "in.csv": input });
  const { status, stderr } = shell("bxp-cli", folder);
  assert.notEqual(status, 1, stderr);
  return { status, rows: readFileSync(join(folder, "in.out"), "utf8").split("\n").slice(1, -1) };
}

/** Gives the code spans of the row's first cell to `compute`, which has to return those of another. */
function rowHolds(page, start, column, compute) {
  const cells = row(page, start);
  assert.deepEqual(compute(...codeSpans(cells[0])), codeSpans(cells[column]), cells[0]);
}

test("results that differ from upstream's", () => {
  const here = (start, compute) => rowHolds(UPSTREAM, start, 2, compute);
  here("`MM.YYYY`", (format, expr, Version) => [evaluate(`DATE_CONVERT('2020-11-05', 'YYYY-MM-DD', '${format}')`), evaluate(expr, { Version })]);
  here("`.00`", (...texts) => texts.map(tidied));
  here("`'0,125'", (...exprs) => [...new Set(exprs.map((expr) => evaluate(expr)))]);
  here("`PRICE_VALUE", (expr) => [evaluate(expr)]);

  const [date, format] = codeSpans(row(UPSTREAM, "`06.05.2023`")[0]);
  assert.deepEqual(convert([date], { value: `DATE_CONVERT([A], '${format}', 'YYYY-MM-DD')` }), { status: 2, rows: [""] });
  const [name] = codeSpans(row(UPSTREAM, "`Acme")[0]);
  assert.deepEqual(convert([name]).rows, [`"${name}"`]);
});

test("what an upstream config may have to change", () => {
  const [[before], [Fee], [after]] = row(UPSTREAM, "Uses `[Fee]").map(codeSpans);
  assert.deepEqual([before, after].map((expr) => evaluate(expr, { Fee: Fee.replaceAll("'", "") })), ["true", "false"]);
  assert.deepEqual(["LEFT('Žluť', 2)", "SUBSTR('Žluť', 2, 3)", "LEN('Žluť')", "LPAD('Ž', 2, '.')"].map((expr) => evaluate(expr)), ["Žl", "luť", "4", ".Ž"]);
  const accepted = ["1 <>\n2", "[A]-1", "'2024-01-31' < '2024-02-01'", "IFERROR(1 / 0, 'none')"];
  assert.deepEqual(accepted.map((expr) => evaluate(expr, { A: "3" })), ["true", "2", "true", "none"]);
});

test("cells under a decimal comma", () => {
  const [, dotted, spaced, read, whole, readWhole] = spansOfSentence(CONVERSION, "a cell such as");
  const { rows } = convert([dotted, spaced, whole], { value: "'' & [A]", csv_delimiter_in: ";", csv_decimal_separator_in: "," });
  assert.deepEqual(rows, [read, read, readWhole]);
});

test("cells that a spreadsheet would run", () => {
  const harmless = spansOfSentence(CONVERSION, "stay as they are");
  assert.deepEqual(convert(harmless).rows, harmless);
  const formulas = ["=1", "+SUM(A1)", "-SUM(A1)", "@SUM(A1)", "+cmd|x!A1"];
  assert.deepEqual(convert(formulas).rows, formulas.map((formula) => `'${formula}`));
});

test("what a failure gives, and whether it is a warning", () => {
  const failing = "[A] * 2";
  const rule = (when) => ({ when, rows: [{}] });
  assert.deepEqual(convert(["x"], { value: failing }), { status: 2, rows: [""] });
  const pre_pass = { when: "1", key: "[A]", values: { twice: failing } };
  assert.deepEqual(convert(["x"], { value: "'<' & LOOKUP([A], 'twice')", pre_pass }), { status: 2, rows: ["<"] });
  assert.deepEqual(convert(["x"], { row_rules: [rule(failing)] }), { status: 2, rows: [] });
  assert.deepEqual(convert(["x"], { row_rules: [rule(failing), rule("1")] }), { status: 0, rows: ["x"] });
});

test("the expression reference's own examples", () => {
  assert.equal(evaluate(blocks(EXPRESSIONS, "text")[0], { Type: "Buy", Total: "$100.00", Shares: "3" }), "33.3333");
  const numbers = spansOfSentence(EXPRESSIONS, "Arithmetic reads plain text").map((A) => evaluate("[A] * 1", { A }));
  assert.deepEqual(numbers, ["-12.5", "0.5", "2500", "1234.5", "1234.5", "1234.5"]);
  assert.equal(evaluate(spansOfSentence(EXPRESSIONS, "compare by value")[0]), "true");
  for (const start of ["`250.000`", "`1.2E5`"]) rowHolds(EXPRESSIONS, start, 1, (...texts) => texts.map(tidied));
  const codes = codeSpans(row(EXPRESSIONS, "`007.50`")[0]);
  assert.deepEqual(codes.map(tidied), codes);
});
