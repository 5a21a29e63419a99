// An export gives the same activities and the same verdict by `convert`, by its source's printed config, in the
// IMPORT tab and in `bxp_simulate`. Other projects' samples are tried too, where `shared` lies beside the project.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, parse, relative } from "node:path";
import { test } from "node:test";

import { binary, root, scratch, startApp } from "../support/app.js";
import { review, upload } from "../support/import.js";
import { AUTHORING, connectStdio } from "../support/stdio.js";
import { workbookOf } from "../support/zip.js";

const SHARED = join(root, "../shared");
const NO_EXPORT = /^(LICENSE|run|case\.json|bxp-cli\.json|\..*|.*\.(md|json5))$/;
/** What each door is told, once `convert` has asked for it. */
const ANSWERS = {
  give_currency: { flag: "--account-currency", field: "account_currency", argument: "account_currency", value: "EUR" },
  give_encoding: { flag: "--encoding", field: "encoding", argument: "csv_input_encoding", value: "windows-1252" },
  give_date_order: { flag: "--date-order", field: "date_order", argument: "date_order", value: "DMY" },
};

const cli = (cwd, ...args) => spawnSync(binary("bxp-cli"), args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
const flagsOf = (answers) => answers.flatMap(({ flag, value }) => [flag, value]);
const named = (answers, name) => Object.fromEntries(answers.map((answer) => [answer[name], answer.value]));
const rowsOf = (text) => (text ?? "").split("\n").slice(1, -1);
const cellsOf = (line) => [...line.matchAll(/(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(([, quoted, plain]) => plain ?? quoted.replaceAll('""', '"'));

/** A folder with the name of a workbook stands for one, whose sheets are the CSV files in it. */
function* exportsIn(folder) {
  for (const name of readdirSync(folder).filter((entry) => !NO_EXPORT.test(entry))) {
    const path = join(folder, name);
    if (!statSync(path).isDirectory()) yield { path, bytes: readFileSync(path) };
    else if (name.endsWith(".xlsx")) {
      const sheet = (file) => [parse(file).name, readFileSync(join(path, file), "utf8").trimEnd().split(/\r?\n/).map(cellsOf)];
      yield { path, bytes: workbookOf(Object.fromEntries(readdirSync(path).map(sheet))) };
    } else yield* exportsIn(path);
  }
}

function byConvert(name, bytes, answers) {
  const { status, stdout } = cli(scratch({ [name]: bytes }), "convert", `./${name}`, "--to", "activities", "--json", ...flagsOf(answers));
  const { files, outputs, findings } = JSON.parse(stdout);
  const layouts = [...new Set(files.flatMap(({ layout }) => layout ?? []))];
  const asked = findings.flatMap(({ remedy }) => ANSWERS[remedy] ?? []).find((answer) => !answers.includes(answer));
  return { result: { status, rows: rowsOf(outputs[0]?.text) }, layouts, asked, findings };
}

async function byPage(app, name, bytes, answers) {
  await app.command("remove_import_files");
  assert.equal(await upload(app, { [name]: bytes }), "");
  await app.command("set_import_choices", { target: "activities" });
  await app.command("set_file_choices", { label: name, ...named(answers, "field") });
  const { words, download } = await review(app);
  const status = words.includes("Not ready yet") ? 1 : words.includes("Needs attention") ? 2 : 0;
  return { status, rows: rowsOf(download) };
}

const printed = new Map();

function configOf(layout, answers) {
  const args = ["library", layout, "--to", "activities", ...flagsOf(answers)];
  if (!printed.has(String(args))) printed.set(String(args), cli(root, ...args).stdout);
  return printed.get(String(args));
}

function byConfig(layout, name, bytes, answers) {
  const folder = scratch({ "config/bxp-cli.json": configOf(layout, answers), [`config/${name}`]: bytes });
  const { status } = cli(folder, "--config", "config/bxp-cli.json", "--template", layout, "--quiet");
  const converted = join(folder, "config/converted");
  return { status, rows: readdirSync(converted).flatMap((file) => rowsOf(readFileSync(join(converted, file), "utf8"))) };
}

async function bySimulate(call, layout, name, bytes, answers) {
  const files = [{ name, base64: bytes.toString("base64") }];
  const { exit_code, outputs } = await call("bxp_simulate", { config: configOf(layout, []), template: layout, files, ...named(answers, "argument") });
  return { status: exit_code, rows: outputs.flatMap(({ csv }) => rowsOf(csv)) };
}

/** A workbook's sheets may have several layouts, and a config runs each by itself. */
function together(results) {
  const status = results.some((result) => result.status === 1) ? 1 : Math.max(...results.map((result) => result.status));
  return { status, rows: status === 1 ? [] : results.flatMap(({ rows }) => rows) };
}

async function compareDoors(t, folders) {
  const [app, { call }] = [await startApp(), await connectStdio(t, AUTHORING)];
  t.after(() => app.stop());
  const { templates } = await call("bxp_list_templates", {});
  const endings = Object.fromEntries(templates.map(({ id, file_pattern_in }) => [id, file_pattern_in]));
  let compared = 0;

  async function compare(name, bytes, answers) {
    const { result, layouts, asked, findings } = byConvert(name, bytes, answers);
    assert.deepEqual(await byPage(app, name, bytes, answers), result, "the IMPORT tab");
    const nameFor = (layout) => (name.endsWith(endings[layout]) ? name : parse(name).name + endings[layout]);
    // Only an import knows that all its files together hold nothing, or that a part of one is for no source.
    const isOnlyOfImports = ({ code }) => ["library.no_activities", "library.unknown_file"].includes(code);
    const comparable = ({ status, rows }) => ({
      status: findings.some(isOnlyOfImports) ? status === 1 : status,
      rows: layouts.length > 1 ? rows.toSorted() : rows,
    });
    if (layouts.length > 0) {
      const configured = layouts.map((layout) => byConfig(layout, nameFor(layout), bytes, answers));
      assert.deepEqual(comparable(together(configured)), comparable(result), "the printed config");
      const simulated = await Promise.all(layouts.map((layout) => bySimulate(call, layout, nameFor(layout), bytes, answers)));
      assert.deepEqual(comparable(together(simulated)), comparable(result), "bxp_simulate");
      compared += result.rows.length;
    }
    if (asked) await compare(name, bytes, [...answers, asked]);
  }

  for (const { path, bytes } of folders.flatMap((folder) => [...exportsIn(folder)])) {
    await t.test(relative(root, path), () => compare(basename(path), bytes, []));
  }
  assert.ok(compared > 500, `only ${compared} rows were compared`);
}

test("every door gives the same result for each fixture", (t) => compareDoors(t, [join(root, "tests/library")]));

test("every door gives the same result for each shared sample", { skip: !existsSync(SHARED) }, (t) =>
  compareDoors(t, ["exports", "corpus", "histories", "inputs"].map((folder) => join(SHARED, folder))),
);
