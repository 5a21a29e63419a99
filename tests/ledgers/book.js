// A book whose one source takes each variable from the column of its name.

import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { scratch } from "../support/app.js";
import { bxp } from "./programs.js";

const COLUMNS = "date type account account_number symbol quantity price fee tax amount currency ratio balance payee memo category other_account event".split(" ");
const NUMBERS = { Bank: "NL91BANK0417164300", Savings: "5550001234", Broker: "" };

/** @typedef {Record<string, string | number>} Row It is in euros, at `Bank`, unless it says otherwise. */

export class Book {
  folder;
  #exports = 0;
  #synced = new Set();

  /** @param {object} [maps] */
  constructor(maps = {}) {
    const input_schema = Object.fromEntries(COLUMNS.map((column) => [`$${column}`, `[my_${column}]`]));
    const columns = Object.fromEntries(COLUMNS.map((column) => [`my_${column}`, `my_${column}`]));
    const mine = { file_pattern_in: ".csv", target: "activities", columns, input_schema, row_rules: [{ when: "1 = 1", rows: [{}] }] };
    this.folder = scratch({ "book/bxp-cli.json": JSON.stringify({ maps, accounts: {}, conversion_templates: { mine } }, null, 2) });
  }

  /** @param {...string} args */
  run(...args) {
    return bxp(this.folder, ...args, "--book", "book");
  }

  /** @param {string} old @param {string} text */
  editConfig(old, text) {
    const path = join(this.folder, "book/bxp-cli.json");
    writeFileSync(path, readFileSync(path, "utf8").replace(old, text));
  }

  /** @param {string} account @param {Row[]} rows */
  add(account, rows) {
    const usual = { account, account_number: NUMBERS[account], currency: "EUR" };
    const line = (row) => COLUMNS.map((column) => `"${String({ ...usual, ...row }[column] ?? "").replaceAll('"', '""')}"`).join(",");
    const name = `export-${++this.#exports}.csv`;
    writeFileSync(join(this.folder, name), [COLUMNS.map((column) => `my_${column}`).join(","), ...rows.map(line), ""].join("\n"));
    const { status, said } = this.run("add", name, "--account", account);
    assert.notEqual(status, 1, said);
    return name;
  }

  /** @param {string} target */
  journal(target) {
    return join(this.folder, `main.${target}`);
  }

  /** Appends what is new to the journal. @param {string} target @param {...string} flags */
  sync(target, ...flags) {
    const out = join(this.folder, "new");
    rmSync(out, { force: true });
    const first = this.#synced.has(target) || flags.includes("--has-up-to") ? [] : ["--has-nothing"];
    this.#synced.add(target);
    const ran = this.run("sync", "--to", target, "-o", out, ...first, ...flags);
    assert.notEqual(ran.status, 1, ran.said);
    const text = existsSync(out) ? readFileSync(out, "utf8") : "";
    appendFileSync(this.journal(target), text);
    return { ...ran, text };
  }
}

/** @param {string} date @param {number} amount @param {string} payee @param {Row} [more] @returns {Row} */
export const payment = (date, amount, payee, more = {}) => ({ date, type: amount < 0 ? "withdrawal" : "deposit", amount, payee, ...more });

export const { Bank: BANK, Savings: SAVINGS } = NUMBERS;
