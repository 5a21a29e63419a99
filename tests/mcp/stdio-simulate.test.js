// bxp_simulate, beside the command line that it must agree with.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import { ORDERS, SHOP } from "../support/agent.js";
import { binary, scratch } from "../support/app.js";
import { answer, AUTHORING, badCall } from "../support/stdio.js";
import { workbook, zip } from "../support/zip.js";

const BASE = { file_pattern_in: ".csv", file_pattern_out: ".out", input_schema: { $a: "[A]", $b: "[B]" }, output_schema: { a: "$a", b: "$b" } };
const configWith = (keys) => JSON.stringify({ conversion_templates: { t: { ...BASE, ...keys } } }, null, 1);
const simulate = (keys, values, server) => answer("bxp_simulate", { config: configWith(keys), template: "t", ...values }, server);
const given = (files) => Object.entries(files).map(([name, it]) => (Buffer.isBuffer(it) ? { name, base64: it.toString("base64") } : { name, text: it }));

test("the answer accounts for every row", () => {
  const { summary, diagnostics, trace, ...rest } = answer("bxp_simulate", { config: SHOP, template: "shop", csv: ORDERS, workspace: "w" });
  assert.deepEqual(rest, {
    ok: true,
    template: "shop",
    exit_code: 2,
    status: "warnings",
    input: { records: 4, csv: ORDERS },
    output_records: 2,
    outputs: [{ file: "input.csvx", records: 2, csv: "action,item,qty\nSELL,PEN,4\nSELL,INK,\n" }],
    remedies: ["teach_kind"],
    unmatched: [{ file: "input.csv", kinds: [{ when: "[Kind] = 'gift'", count: 1, line: 5, cells: { Kind: "gift", Item: "cap", Qty: "1" } }] }],
    workspace: "w",
  });
  assert.match(summary, /4 read = 2 written \+ 1 skipped by a rule \+ 1 matched no rule/);
  assert.match(diagnostics, /^warning: 'input.csv', line 4: .*"many".*\[config:11:\d+\]$/m);
  const at = (line) => ({ input_row: line, source_offset: ORDERS.split("\n").slice(0, line - 1).join("\n").length + 1 });
  assert.deepEqual(trace, {
    available: true,
    source_rows: 4,
    written_rows: 2,
    errors: 1,
    warnings: 1,
    filtered: { count: 2, sample: [{ ...at(3), reason: "rule_skip" }, { ...at(5), reason: "no_rule_match" }] },
    row_errors: { count: 1, sample: [{ ...at(4), variable: "$qty", kind: "NotANumber", detail: 'not a number: "many"', origin: "input_schema" }] },
    output_rows: { count: 2, sample: [2, 4].map((line, output_idx) => ({ ...at(line), output_idx, rule: 0, action: "SELL" })) },
    prepass_entries: 0,
    counts: { records: 4, written: 2, skipped: 1, unmatched: 1, outside_dates: 0, rows: 2, failures: 1 },
    taken_by_rule: [2, 1],
  });
});

describe("it writes and prints what bxp-cli does", () => {
  const cases = {
    "quotes and line breaks": [{ csv_delimiter_out: ";" }, { "x.csv": 'A,B\r\n"1;2","two\nlines"\r\n=1+1,é\r\n' }],
    "JSON in and out": [{ file_pattern_in: ".data", file_type_in: "json", file_type_out: "json" }, { "x.data": '[{"A":1.50,"B":"b"}]' }],
    "other encodings": [{ csv_input_encoding: "windows-1252", csv_output_encoding: "windows-1252" }, { "x.csv": Buffer.from("A,B\né,£\n", "latin1") }],
    "a workbook": [{ xlsx_sheet: { name: "Cash", header_row: 1, output_suffix: ".csv" } }, { "x.xlsx": workbook("Cash", [["A", "B"], ["1", "2"]]) }],
    "an archive": [{ zip_input: {} }, { "x.zip": zip({ "in/one.csv": "A,B\n1,2\n", "two.csv": "A,B\n3,4\n" }) }],
    "several files, combined": [{ combined_output: true }, { "y.csv": "A,B\n3,4\n", "x.csv": "A,B\n1,2\n" }],
    "a map in a file": [{ maps: { m: "m.txt" }, input_schema: { $a: "REMAP([A], 'm')", $b: "FILENAME()" } }, { "x.csv": "A\nk\n", "m.txt": "k,é\n" }],
    "dates in the name": [
      { date_filter_from_filename: true, input_schema: { $date: "[A]" }, output_schema: { date: "$date" } },
      { "x_2024-01-01_2024-01-31.csv": "A\n2024-01-05\n2024-02-05\n" },
    ],
    "a target": [
      { target: "portfolio-performance-de", account_currency: "EUR", output_schema: undefined, input_schema: { $date: "[A]", $amount: "[B]", $type: "'deposit'" } },
      { "x.csv": "A,B\n2024-01-05,10.5\n" },
    ],
  };
  for (const [name, [keys, files]] of Object.entries(cases)) {
    test(name, () => {
      const folder = scratch({ "bxp-cli.json": configWith(keys), ...files });
      const { status, stdout } = spawnSync(binary("bxp-cli"), [], { cwd: folder, encoding: "utf8" });
      const written = readdirSync(folder).filter((name) => name !== "bxp-cli.json" && !(name in files));
      const { exit_code, outputs, summary } = simulate(keys, { files: given(files) });
      assert.deepEqual([status, exit_code], [0, 0]);
      assert.ok(outputs.length > 0 && outputs.every(({ records }) => records > 0));
      assert.deepEqual(
        Object.fromEntries(outputs.map(({ file, csv, base64 }) => [file, base64 ?? Buffer.from(csv).toString("base64")])),
        Object.fromEntries(written.map((name) => [name, readFileSync(join(folder, name), "base64")])),
      );
      const steady = (text) => text.replace(/time:\S+|\.\//g, "");
      assert.equal(steady(summary), steady(stdout));
    });
  }
});

test("the values that pre-passes store are counted", () => {
  const keys = { pre_pass: { when: "1", key: "[A]", values: { b: "[B]" } }, input_schema: { $a: "[A]", $b: "LOOKUP([A], 'b')" } };
  assert.equal(simulate(keys, { csv: "A,B\np,1\nq,2\n" }).trace.prepass_entries, 2);
});

test("text is read as text, whatever encoding its file had", () => {
  for (const csv_input_encoding of ["windows-1250", "utf-16le"]) {
    assert.equal(simulate({ csv_input_encoding }, { csv: "A,B\nžluť,1\n" }).outputs[0].csv, "a,b\nžluť,1\n");
  }
});

test("it touches no file, whatever the config names", () => {
  const files = { "real.csv": "A,B\nfrom,disk\n", "map.txt": "k,secret\n" };
  const folder = scratch(files);
  const server = { ...AUTHORING, cwd: folder, env: { HOME: folder, TMPDIR: folder } };
  const keys = { data_dir: folder, output_dir: join(folder, "out"), combined_output: true, zip_input: {} };
  const { outputs } = simulate(keys, { files: given({ "a.zip": zip({ "z.csv": "A,B\n1,2\n" }) }), workspace: "../w" }, server);
  assert.deepEqual(outputs.map(({ file }) => file), ["z.out", "1-t-combined.out"]);
  for (const path of [join(folder, "map.txt"), "map.txt"]) {
    const mapped = simulate({ maps: { m: path }, input_schema: { $a: "REMAP([A], 'm')", $b: "1" } }, { csv: "A\nk\n" }, server);
    assert.deepEqual([mapped.status, mapped.outputs], ["error", []]);
    assert.match(mapped.diagnostics, /not among the files given/);
  }
  assert.deepEqual(readdirSync(folder).sort(), Object.keys(files).sort());
});

test("a run that cannot start is an answer that says why", () => {
  const refusal = (config, template = "t") => answer("bxp_simulate", { config, template, csv: "" });
  assert.deepEqual(refusal(configWith({}), "x"), { ok: false, error: "template not found in config", detail: "x", hint: "conversion_templates has: t" });
  assert.match(refusal("{\n  a: ,\n}").hint, /not JSON5 at line 2, column 6/);
  assert.equal(refusal(configWith({ file_pattern_in: "" })).detail, "t");
  assert.equal(refusal(configWith({ file_pattern_in: "../x.csv" })).detail, "../x.csv");
});

test("a config with errors gives exit code 1 and its findings", () => {
  const { ok, exit_code, status, outputs, trace, diagnostics } = simulate({ input_schema: { $a: "UPER([A])", $b: "1" } }, { csv: "A\n1\n" });
  assert.deepEqual([ok, exit_code, status, outputs, trace], [true, 1, "error", [], { available: false }]);
  assert.match(diagnostics, /UPER.*\[config:\d+:\d+\]/);
});

test("files that cannot be used are pointed out", () => {
  assert.match(simulate({}, { csv: "A,B\n1,2\n", file_name: "x.txt" }).hint, /end in ".csv"/);
  const bad = (...files) => badCall("bxp_simulate", { config: configWith({}), template: "t", files });
  assert.match(bad({ name: "x.zip", base64: "*" }), /'x.zip' is not valid base64/);
  assert.match(bad({ name: "x.csv" }), /either 'text' or 'base64'/);
  assert.match(bad({ name: "a/x.csv", text: "" }, { name: "b/x.csv", text: "" }), /name of its own/);
});

test("samples stop at 200 or at the limit, and counts stay exact", () => {
  const csv = `A,B\n${"1,2\n".repeat(300)}`;
  const { output_rows } = simulate({}, { csv }).trace;
  assert.deepEqual([output_rows.count, output_rows.sample.length, output_rows.sample.at(-1).output_idx], [300, 200, 199]);
  const { input, outputs, trace } = simulate({}, { csv, echo: false, limit: 2 });
  assert.deepEqual([input, outputs], [{ records: 300 }, [{ file: "input.out", records: 300, csv: "a,b\n1,2\n1,2\n", truncated: true }]]);
  assert.equal(trace.output_rows.sample.length, 2);
});

test("with several inputs, each sample names its file", () => {
  const { sample } = simulate({}, { files: given({ "x.csv": "A,B\n1,2\n", "y.csv": "A,B\n3,4\n" }) }).trace.output_rows;
  assert.deepEqual(sample.map(({ file, input_row, rule }) => [file, input_row, rule]), [["x.csv", 2, -1], ["y.csv", 2, -1]]);
});

describe("expected", () => {
  const compare = (expected, keys = {}, values = {}) => simulate(keys, { csv: "A,B\np,1\nq,2\nr,3\n", expected, ...values }).comparison;

  test("quotes and line ends do not count", () => {
    assert.deepEqual(compare('a,b\r\n"p",1\r\nq,2\r\nr,3'), { equal: true, file: "input.out", count: 0, differences: [] });
  });

  test("a row too many or too few does not put the others off", () => {
    assert.deepEqual(compare("a,b\nq,2.0\nr,3\ns,4\n").differences, [
      { kind: "extra_row", row: 1, actual: ["p", "1"] },
      { kind: "cell", row: 2, expected_row: 1, column: "b", expected: "2.0", actual: "2" },
      { kind: "missing_row", expected_row: 3, expected: ["s", "4"] },
    ]);
  });

  test("other headers are told, and shared columns compared by name", () => {
    const { equal, headers, differences } = compare("b,c\n1,x\n2,x\n4,x\n");
    assert.deepEqual([equal, headers, differences.map(({ row }) => row)], [false, { expected: ["b", "c"], actual: ["a", "b"] }, [3]]);
  });

  test("JSON is compared by key", () => {
    const rows = [{ a: "p", b: "1" }, { a: "q", b: "5" }, { a: "r", b: "3" }];
    assert.deepEqual(compare(JSON.stringify(rows), { file_type_out: "json" }).differences.map(({ row, column }) => [row, column]), [[2, "b"]]);
    assert.match(compare("a,b", { file_type_out: "json" }).error, /JSON array of objects/);
  });

  test("an output that is not there is not equal", () => {
    const { equal, error } = compare("a,b\n", {}, { expected_file: "x.out" });
    assert.deepEqual([equal, error], [false, "there is no output 'x.out'"]);
  });
});
