// hledger and Beancount check every posting, so they are an independent test of the whole ledger.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

import { root, scratch } from "../support/app.js";
import { workbookOf } from "../support/zip.js";
import { bxp, PROGRAMS, records, table, tidy } from "./programs.js";

const folders = (parent) => (existsSync(parent) ? readdirSync(parent) : []).map((name) => ({ name, folder: join(parent, name) }));

/** A fixture's workbook is kept as a folder with a CSV file for each sheet. */
function fixture(folder, name) {
  const path = join(folder, name);
  if (!statSync(path).isDirectory()) return path;
  const sheets = readdirSync(path).map((sheet) => [sheet.replace(".csv", ""), records(readFileSync(join(path, sheet), "utf8"))]);
  return join(scratch({ [name]: workbookOf(Object.fromEntries(sheets)) }), name);
}

const fixtures = folders(join(root, "tests/library")).flatMap(({ name, folder }) => {
  const cases = runInNewContext(`(${readFileSync(join(folder, "expected.json5"), "utf8")}\n)`);
  return Object.entries(cases).map(([files, { account_currency: currency }]) => ({
    name: `${name} ${files}`,
    folder,
    args: [...files.split(" + ").map((file) => fixture(folder, file)), "--source", name, ...(currency ? ["--account-currency", currency] : [])],
  }));
});

const histories = folders(join(root, "../shared/histories/cases")).map(({ name, folder }) => {
  const { flags = [], outcome } = JSON.parse(readFileSync(join(folder, "case.json"), "utf8"));
  return { name, folder, args: [...readdirSync(folder).filter((file) => file !== "case.json"), ...flags], mayFail: Boolean(outcome) };
});

/** Names are spelled otherwise in a journal, so accounts go by their sums, and holdings by their size. */
function comparable(balances) {
  const accounts = Object.entries(tidy(balances)).filter(([account]) => account.startsWith("Assets:"));
  const sums = ([account, units]) =>
    account.endsWith(":Cash") ? Object.entries(units).sort() : Object.values(units).sort((one, other) => one - other);
  return accounts.map((account) => JSON.stringify(sums(account))).sort();
}

function ourBalances(activities) {
  const balances = {};
  const add = (account, unit, change) => ((balances[account] ??= {})[unit] = (balances[account][unit] ?? 0) + change);
  const signs = { buy: 1, transfer_in: 1, reward: 1, split: 1, sell: -1, transfer_out: -1 };
  for (const { account, type, symbol, isin, name, quantity, amount, currency } of activities) {
    add(`Assets:${account}:Cash`, currency, Number(amount));
    add(`Assets:${account}:Securities`, symbol || isin || name, (signs[type] ?? 0) * Number(quantity));
  }
  return balances;
}

const cases = [...fixtures, ...histories].flatMap((each) => {
  const { status, stdout, said } = bxp(each.folder, "convert", ...each.args, "--to", "activities");
  assert.ok(status !== 1 || each.mayFail, said);
  return status === 1 ? [] : [{ ...each, ours: comparable(ourBalances(table(stdout))) }];
});

for (const [target, program] of Object.entries(PROGRAMS)) {
  test(`${target} accepts the journal of every export, and comes to our cash and holdings`, () => {
    const out = scratch();
    const paths = cases.map(({ name, folder, args }) => {
      const path = join(out, name.replace(/\W+/g, "-"));
      const { status, said } = bxp(folder, "convert", ...args, "--to", target, "-o", path);
      assert.notEqual(status, 1, said);
      return path;
    });
    const reports = program(paths);
    const byName = (sums) => Object.fromEntries(cases.map(({ name }, place) => [name, sums(place)]));
    assert.ok(cases.length > 100);
    assert.deepEqual(byName((place) => comparable(reports[place].activities)), byName((place) => cases[place].ours));
  });
}
