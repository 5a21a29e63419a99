// The tools of bxp-mcp that run no conversion.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { SHOP } from "../support/agent.js";
import { answer, badCall, pipe, result, toolCall } from "../support/stdio.js";
import { workbook } from "../support/zip.js";

const pick = (object, ...keys) => keys.map((key) => object[key]);

describe("bad calls", () => {
  test("a required string that is absent, or no string, is missing", () => {
    const calls = [
      ["bxp_eval", undefined, "expr"],
      ["bxp_eval_trace", { expr: 1 }, "expr"],
      ["bxp_validate_expr", { expr: null }, "expr"],
      ["bxp_validate", { config: {} }, "config"],
      ["bxp_list_templates", { config: {} }, "config"],
      ["bxp_fetch_template", { config: SHOP }, "id"],
      ["bxp_eval_batch", { headers: [], fields: [] }, "exprs"],
      ["bxp_simulate", { config: SHOP, csv: "" }, "template"],
      ["bxp_simulate", { config: SHOP, template: "shop" }, "csv"],
      ["bxp_simulate", { config: SHOP, template: "shop", csv: 5 }, "csv"],
    ];
    for (const [name, values, missing] of calls) assert.equal(badCall(name, values), `error: missing '${missing}'`);
  });

  test("any other wrong shape names the argument and what it should be", () => {
    const batch = { headers: [], fields: [], exprs: [] };
    const calls = [
      ["bxp_eval", { expr: "1", fields: [1] }, /'fields' must be an array of strings/],
      ["bxp_eval_trace", { expr: "1", headers: "Qty" }, /'headers' must be an array of strings/],
      ["bxp_eval_batch", { ...batch, headers: '["a"]' }, /'headers' must be an array of strings/],
      ["bxp_eval_batch", { ...batch, maps: { iso: { Kc: 1 } } }, /'maps' must be an object of objects of strings \(at maps.iso.Kc/],
      ["bxp_eval_batch", { ...batch, lookups: [] }, /'lookups' must be an object of strings/],
      ["bxp_eval_batch", { ...batch, single_prepass_name: 1 }, /'single_prepass_name' must be a string/],
      ["bxp_validate", { config: "", echo: "no" }, /'echo' must be a boolean/],
    ];
    for (const [name, values, wanted] of calls) assert.match(badCall(name, values), wanted);
  });
});

describe("expressions", () => {
  test("bxp_eval takes a row in any accepted form, and ignores unknown arguments", () => {
    const rows = [{ headers: ["Qty"], fields: ["3"], colour: 1 }, { headers: '["Qty"]', fields: '["3"]' }, { headers: ["Qty", "Qty"], fields: ["1", "3", "9"] }];
    for (const row of rows) assert.deepEqual(answer("bxp_eval", { expr: "[Qty] * 2", ...row }), { ok: true, value: "6" });
    assert.deepEqual(answer("bxp_eval", { expr: "1", headers: null, fields: null, maps: null }), { ok: true, value: "1" });
  });

  test("a failure is an answer, with its place in bytes", () => {
    const failure = answer("bxp_eval", { expr: "'é' & UPER(1)" });
    assert.deepEqual(pick(failure, "ok", "error", "off", "len", "hint"), [false, "UnknownFunction", 7, 4, "did you mean 'UPPER'?"]);
  });

  test("a blank comes with its reason", () => {
    assert.match(answer("bxp_eval", { expr: "1 / 0" }).notes[0], /division by zero/);
  });

  test("a map or pre-pass that was not given is pointed out", () => {
    const { value, notes } = answer("bxp_eval", { expr: "REMAP('a', 'iso') & LOOKUP('fees', 1, 'sum')" });
    assert.deepEqual([value, notes.map((note) => note.split(":")[0])], ["a", ["MapUnknownName", "LookupUnknownPrePass"]]);
  });

  test("a row can have a decimal comma", () => {
    const call = { expr: "[Sum] * 2", headers: ["Sum"], fields: ["1.250,50"] };
    assert.equal(answer("bxp_eval", { ...call, csv_decimal_separator_in: "," }).value, "2501");
    assert.match(badCall("bxp_eval", { ...call, csv_decimal_separator_in: "comma" }), /must be one of \[".",","\]/);
  });

  test("all three take maps and lookups, and name the columns that the row lacks", () => {
    const expr = "REPLACE([Cur], 'm') & LOOKUP('17', 'price') & [Tpyo]";
    const row = { headers: ["Cur"], fields: ["Kc"], maps: { m: { Kc: "CZK", K: "?" } }, lookups: { "orders\u000017\u0000price": "9.5" }, single_prepass_name: "orders" };
    const wanted = { value: "CZK9.5", missing_columns: ["Tpyo"] };
    assert.deepEqual(answer("bxp_eval", { expr, ...row }), { ok: true, ...wanted });
    assert.deepEqual(answer("bxp_eval_batch", { exprs: [expr], ...row }), { results: [{ ok: true, ...wanted }] });
    assert.deepEqual(JSON.parse(result("bxp_eval_trace", { expr, ...row }).content[0].text.split("\n").at(-2)), { t: "final", ...wanted });
    assert.equal(answer("bxp_eval", { expr, ...row, single_prepass_name: null }).error, "LookupRequiresName");
  });

  test("in a batch each expression has its own fate", () => {
    const { results } = answer("bxp_eval_batch", { headers: [], fields: [], exprs: ["NOPE()", 5, "LOOKUP('k', 'f')"] });
    assert.deepEqual(results.map((it) => it.error ?? it.value), ["UnknownFunction", "BadInput", ""]);
  });

  test("a trace has a line for each finished call, and no structured form", () => {
    const traced = (expr) => result("bxp_eval_trace", { expr, headers: ["N"], fields: [" ab "] });
    const text = '{"fn":"TRIM","src_start":6,"src_end":15,"value":"ab"}\n{"fn":"UPPER","src_start":0,"src_end":16,"value":"AB"}\n{"t":"final","value":"AB"}\n';
    assert.deepEqual(traced("UPPER(TRIM([N]))"), { content: [{ type: "text", text }], isError: false });
    const [kept, closing] = traced("ABS(TRIM([N]))").content[0].text.trim().split("\n").map((line) => JSON.parse(line));
    assert.deepEqual([kept.fn, closing.t, closing.error], ["TRIM", "error", "NotANumber"]);
  });

  test("bxp_validate_expr checks literals in every branch, and needs no row", () => {
    const check = (expr) => answer("bxp_validate_expr", { expr });
    assert.deepEqual(check("DATEADD([Date], 1) & 1 / [Qty]"), { ok: true });
    assert.deepEqual(pick(check("SPLIT_PART([Code], '-', 0)"), "ok", "error", "off", "len"), [false, "SplitPartBadIndex", 24, 1]);
    assert.equal(check("IF(1, '', DATE_CONVERT([D], 'yyyy', 'YYYY'))").error, "DateFormatBadToken");
    assert.match(check("'n=' & [A] + 1").notes[0], /^ConcatPrecedence/);
  });
});

describe("bxp_validate", () => {
  test("a sound config is valid, and echoed as plain JSON", () => {
    const { valid, findings, ...echo } = answer("bxp_validate", { config: SHOP });
    assert.deepEqual([valid, findings, echo.conversion_templates.shop.data_dir], [true, [], "in"]);
  });

  const faulty = SHOP.replace("shop:", "'my.shop':").replace("UPPER(", "UPER(").replace('file_pattern_in: ".csv",', "").replace("row_rules: [", "row_rules: [1,");

  test("a marker sits before its key, or last if the key is absent", () => {
    const template = answer("bxp_validate", { config: faulty }).conversion_templates["my.shop"];
    const keys = (object) => Object.keys(object).map((key) => key.replace(/_\d+$/, "")).filter((key) => key !== "$warn").join(" ");
    assert.equal(keys(template), "data_dir file_pattern_out description input_schema $err row_rules output_schema $err");
    assert.equal(keys(template.input_schema), "$err $item $qty");
    assert.deepEqual(pick(Object.values(template.input_schema)[0], "off", "len", "line", "suggest"), [0, 4, 10, "did you mean 'UPPER'?"]);
  });

  test("without the echo there is only the verdict and the list", () => {
    const { valid, findings, ...rest } = answer("bxp_validate", { config: faulty, echo: false });
    const errors = findings.filter(({ severity }) => severity === "error").map(({ line, path }) => `${line} ${path.slice(2).join("/")}`);
    assert.deepEqual([valid, errors, rest], [false, ["4 file_pattern_in", "10 input_schema/$item", "13 row_rules/0"], {}]);
  });

  test("findings about the whole text go in the root", () => {
    assert.deepEqual(pick(answer("bxp_validate", { config: "{\n  a: ,\n}" }).$err_1, "line", "col"), [2, 6]);
    assert.equal(answer("bxp_validate", { config: "{}" }).$err_1.message, "no conversion_templates defined");
    for (const config of ["[]", "", "{ valid: true }"]) assert.equal(answer("bxp_validate", { config }).valid, false);
  });
});

describe("bxp_docs", () => {
  const whole = answer("bxp_docs");

  test("with no arguments it begins with the seven lists", () => {
    const lists = ["functions", "keywords", "operators", "tokens", "date_tokens", "precedence", "config_schema"];
    assert.deepEqual(Object.keys(whole).slice(0, 7), lists);
    const { name, args, ...abs } = whole.functions.find(({ name }) => name === "ABS");
    assert.deepEqual([name, args[0].kind, ...pick(abs, "needs", "min_args", "max_args")], ["ABS", "number", "none", 1, 1]);
    assert.equal(whole.functions.find(({ name }) => name === "COALESCE").max_args, 255);
    assert.ok(whole.config_schema.some(({ key }) => key === "conversion_templates.*.row_rules.*.when"));
  });

  test("every topic is at most a tenth of the whole, and the families hold every function", () => {
    const { topics, signatures } = answer("bxp_docs", { topic: "index" });
    const names = [...Object.keys(topics), ...Object.keys(signatures), ...Object.keys(answer("bxp_docs", { topic: "config" }).keys)];
    const answers = pipe(names.map((topic) => toolCall(topic, "bxp_docs", { topic })));
    const size = JSON.stringify(whole, null, 2).length;
    for (const { id, result } of answers) assert.ok(!result.isError && result.content[0].text.length * 10 <= size, id);
    assert.deepEqual(answers.flatMap(({ id, result }) => (id in signatures ? result.structuredContent.functions : [])), whole.functions);
  });

  test("functions are found by name in any case", () => {
    const { functions } = answer("bxp_docs", { function: "money, Abs" });
    assert.deepEqual(functions.map(({ name, examples }) => [name, examples.length > 0]), [["MONEY", true], ["ABS", true]]);
    assert.match(badCall("bxp_docs", { function: "UPER" }), /did you mean UPPER/);
    assert.match(badCall("bxp_docs", { topic: "everything" }), /index/);
  });

  test("the guides' examples do what they say", () => {
    const run = (topic, template) => {
      const blocks = answer("bxp_docs", { topic }).guide.matchAll(/```(\w+)\n(.*?)```/gs);
      const { csv, json5: config, output } = Object.fromEntries([...blocks].map(([, kind, text]) => [kind, text]));
      assert.deepEqual(answer("bxp_validate", { config }).findings, []);
      return { output, ...answer("bxp_simulate", { config, template, csv }) };
    };
    const plain = run("guide", "shop");
    assert.deepEqual([plain.status, plain.outputs[0].csv], ["ok", plain.output]);
    const { status, totals: [{ cash, checks }] } = run("targets", "broker");
    const sums = cash.map(({ currency, net }) => ({ currency, net }));
    assert.deepEqual([status, sums, checks.map(({ passed }) => passed)], ["ok", [{ currency: "USD", net: "503.25" }], [true]]);
  });
});

describe("a config's templates", () => {
  const config = "{ conversion_templates: { b: { data_dir: 'in', /* why */ file_type_out: 'json', description: 5 }, a: 1 } }";

  test("are listed in order, unchecked", () => {
    const [first, second] = answer("bxp_list_templates", { config }).templates;
    assert.deepEqual(first, { id: "b", data_dir: "in", file_pattern_in: null, file_pattern_out: null, file_type_in: "csv", file_type_out: "json", description: null });
    assert.deepEqual(Object.keys(second), ["id", "error"]);
    assert.deepEqual(answer("bxp_list_templates", { config: "{}" }), { templates: [] });
    assert.match(answer("bxp_list_templates", { config: "{" }).$err_1, /line 1/);
  });

  test("are listed with what they inherit", () => {
    const extending = "{ conversion_templates: { mine: { extends: 'ofx' }, next: { extends: 'mine', file_pattern_in: '.qfx' } } }";
    const listed = answer("bxp_list_templates", { config: extending }).templates;
    assert.deepEqual(listed.map((it) => [it.file_pattern_in, it.file_type_in]), [[".ofx", "ofx"], [".qfx", "ofx"]]);
  });

  test("are fetched as they are written", () => {
    const text = JSON.stringify({ data_dir: "in", file_type_out: "json", description: 5 }, null, 2);
    assert.equal(result("bxp_fetch_template", { config, id: "b" }).content[0].text, text);
    assert.deepEqual(answer("bxp_fetch_template", { config, id: "c" }), { $err_1: "template id 'c' not found" });
    for (const config of ["{", "[]", "{}"]) assert.deepEqual(Object.keys(answer("bxp_fetch_template", { config, id: "b" })), ["$err_1"]);
  });
});

describe("the library", () => {
  const headers = ["Date", "Ticker", "Type", "Quantity", "Price per share", "Total Amount", "Currency"];

  test("every template can be fetched, and is valid in a config of its own", () => {
    const { templates } = answer("bxp_list_templates", {});
    const fetched = pipe(templates.map(({ id }) => toolCall(id, "bxp_fetch_template", { id })));
    const alone = ({ id, result }) => JSON.stringify({ conversion_templates: { [id]: result.structuredContent } });
    const verdicts = pipe(fetched.map((it) => toolCall(it.id, "bxp_validate", { config: alone(it), echo: false })));
    assert.ok(verdicts.length >= 5);
    for (const { id, result } of verdicts) assert.ok(result.structuredContent.valid, `${id}: ${result.content[0].text}`);
    assert.deepEqual(answer("bxp_fetch_template", { id: "nope" }), { $err_1: "template id 'nope' not found" });
  });

  test("is ranked against text or a workbook", () => {
    for (const sample of [{ sample: `${headers}\n` }, { sample_base64: workbook("Rows", [headers]).toString("base64") }]) {
      const { templates: [best], draft } = answer("bxp_list_templates", sample);
      assert.deepEqual([best.id, best.fits, draft], ["revolut-stocks", true, undefined]);
    }
  });

  test("reads a sample in the encoding that is named", () => {
    const sample_base64 = Buffer.from("Tag;Währung;Summe\n01.03.2024;EUR;1,50\n", "latin1").toString("base64");
    assert.match(answer("bxp_list_templates", { sample_base64, csv_input_encoding: "windows-1252" }).draft, /windows-1252[^]*Währung/);
    assert.match(answer("bxp_list_templates", { sample_base64, csv_input_encoding: "morse" }).$err_1, /no encoding/);
  });

  test("names what a near template misses, and drafts a config", () => {
    const csv = `${headers.slice(0, -1)}\n2024-03-04,ACME,BUY,1,5,-5\n`;
    const { templates, draft } = answer("bxp_list_templates", { sample: csv });
    assert.deepEqual(pick(templates.find(({ id }) => id === "revolut-stocks"), "fits", "missing_columns"), [false, ["Currency"]]);
    assert.equal(answer("bxp_validate", { config: draft }).valid, true);
  });

  test("profiles a sample, with a row of its rarest kind", () => {
    const rows = Array.from({ length: 3000 }, (_, row) => `2024-03-04,${row === 1500 ? "Goodwill" : "Card"},-${row}.50`);
    const { profile } = answer("bxp_list_templates", { sample: ["Date,Type,Amount", ...rows].join("\n") });
    assert.deepEqual(profile.kinds, [{ kind: "Card", rows: 2999 }, { kind: "Goodwill", rows: 1 }]);
    assert.equal(profile.sample, "Date,Type,Amount\n2024-03-04,Card,-0.50\n2024-03-04,Goodwill,-1500.50\n");
  });

  test("gives a commented config for the tracker that is asked for", () => {
    const { config } = answer("bxp_fetch_template", { id: "revolut-stocks", as_config: true, target: "ghostfolio" });
    assert.match(config, /^\/\/ Revolut/);
    const csv = `${headers}\n2024-03-04T10:00:00Z,ACME,BUY - MARKET,2,USD 5,USD 10,USD\n`;
    const { outputs, totals } = answer("bxp_simulate", { config, template: "revolut-stocks", csv });
    assert.deepEqual([outputs[0].file, totals[0].cash.map(({ currency, net }) => [currency, net])], ["input_ghostfolio.csv", [["USD", "-10"]]]);
  });
});
