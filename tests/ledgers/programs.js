// Runs bxp-cli, hledger and Beancount.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { binary, root, scratch } from "../support/app.js";

/** @typedef {Record<string, Record<string, number>>} Balances By account and commodity. */
/** @typedef {{ balances: Balances, activities: Balances }} Report `activities` leaves out opening balances. */

/** @param {string} program @param {string[]} args @param {string} [cwd] @param {object} [variables] */
export function run(program, args, cwd = root, variables = {}) {
  const env = { ...process.env, LC_ALL: "C.UTF-8", ...variables };
  const ran = spawnSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ifError(ran.error);
  return { status: ran.status, stdout: ran.stdout, stderr: ran.stderr, said: ran.stdout + ran.stderr };
}

/** @param {string} program @param {string[]} args */
export function succeed(program, args) {
  const ran = run(program, args);
  assert.equal(ran.status, 0, ran.said);
  return ran.stdout;
}

/** @param {string} folder @param {...string} args */
export const bxp = (folder, ...args) => run(binary("bxp-cli"), args, folder, { HOME: folder });

/** @param {string} text CSV that ends with a line end. @returns {string[][]} */
export function records(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))(,|\n)/g)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/** The rows of a CSV text, by its header. @param {string} text @returns {Record<string, string>[]} */
export function table(text) {
  const [header, ...rows] = records(text);
  return rows.map((cells) => Object.fromEntries(cells.map((cell, place) => [header[place], cell])));
}

/** One journal includes them all, each under an account of its own. @param {string[]} paths @returns {Report[]} */
function hledger(paths) {
  const all = join(scratch(), "all.journal");
  writeFileSync(all, paths.map((path, place) => `apply account ${place}\ninclude ${path}\nend apply account\n`).join(""));
  succeed("hledger", ["-f", all, "check", "--strict"]);
  const reports = paths.map(() => ({ balances: {}, activities: {} }));
  for (const [part, query] of [["balances", []], ["activities", ["tag:^id$"]]]) {
    const csv = succeed("hledger", ["-f", all, "balance", "--no-total", "--layout=bare", "-O", "csv", ...query]);
    for (const { account, commodity, balance } of table(csv)) {
      const [, place, name] = account.match(/^(\d+):(.*)/);
      (reports[place][part][name] ??= {})[commodity.replaceAll('"', "")] = Number(balance);
    }
  }
  return reports;
}

/** @param {string[]} paths @returns {Report[]} */
function beancount(paths) {
  const reports = JSON.parse(succeed(join(root, ".venv/bin/python"), ["tests/ledgers/beancount_report.py", ...paths]));
  assert.deepEqual(reports.flatMap(({ errors }, place) => errors.map((error) => `${paths[place]}, ${error}`)), []);
  return reports;
}

/** Each fails unless its program accepts every journal. */
export const PROGRAMS = { hledger, beancount };

/** Without zeros, and rounded to nine places. @param {Balances} balances @returns {Balances} */
export function tidy(balances) {
  const rounded = (sums) => Object.entries(sums).map(([unit, sum]) => [unit, Number(sum.toFixed(9))]).filter(([, sum]) => sum !== 0);
  const accounts = Object.entries(balances).map(([account, sums]) => [account, Object.fromEntries(rounded(sums))]);
  return Object.fromEntries(accounts.filter(([, sums]) => Object.keys(sums).length > 0));
}
