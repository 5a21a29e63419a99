// Actual Budget's own file parser and importer, on a local budget with no server.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import * as actual from "@actual-app/api";

import { scratch } from "../support/app.js";
import { Book, payment, SAVINGS } from "./book.js";

let engine;
before(async () => {
  engine = await actual.init({ dataDir: scratch(), verbose: false });
  await engine.send("create-budget", { budgetName: "Test", avoidUpload: true });
});
after(() => actual.shutdown());

/** As the import dialog does it. Gives how many transactions are added. */
async function importFile(account, filepath) {
  const options = { importNotes: true, fallbackMissingPayeeToMemo: true };
  const { errors, transactions } = await engine.send("transactions-parse-file", { filepath, options });
  assert.deepEqual(errors, []);
  const rows = transactions.map((row) => ({ ...row, amount: actual.utils.amountToInteger(row.amount) }));
  const result = await actual.importTransactions(account, rows);
  assert.deepEqual(result.errors, []);
  return result.added.length;
}

for (const target of ["actual", "ynab"]) {
  test(`Actual books the files of ${target}, and adds nothing the second time`, async () => {
    const book = new Book();
    const sync = (...flags) => {
      const out = scratch();
      const { status, said } = book.run("sync", "--to", target, "-o", join(out, "import.ofx"), ...flags);
      assert.equal(status, 0, said);
      return { said, names: readdirSync(out).sort(), path: (name) => join(out, name) };
    };
    const payee = "Müller & Söhne <GmbH>";
    book.add("Bank", [
      payment("2024-01-30", -4.5, payee, { memo: "Coffee</MEMO>", balance: 95.5 }),
      payment("2024-01-30", -4.5, payee, { memo: "Coffee</MEMO>", balance: 91 }),
      payment("2024-01-31", -50, "Me", { other_account: SAVINGS, balance: 41 }),
    ]);
    book.add("Savings", [1, 2, 3].map((day) => ({ date: `2024-01-0${day}`, type: "interest", amount: 1.004 })));
    const january = sync("--has-nothing");
    assert.deepEqual(january.names, ["import_Bank-EUR.ofx", "import_Savings-EUR.ofx"]);
    assert.match(january.said, /'import_Bank-EUR.ofx'. If the account is new there, give it a starting balance of 100.00/);

    const [bank, savings] = [await actual.createAccount({ name: "Bank" }, 10000), await actual.createAccount({ name: "Savings" })];
    for (const added of [3, 0]) {
      assert.equal(await importFile(bank, january.path(january.names[0])), added);
      assert.equal(await importFile(savings, january.path(january.names[1])), added);
    }
    // Without its id, Actual would take this for the coffee of two days before.
    book.add("Bank", [payment("2024-02-01", -4.5, payee, { balance: 36.5 })]);
    const february = sync();
    assert.deepEqual(february.names, ["import_Bank-EUR.ofx"]);
    assert.equal(await importFile(bank, february.path(february.names[0])), 1);

    assert.deepEqual([await actual.getAccountBalance(bank), await actual.getAccountBalance(savings)], [3650, 301]);
    const booked = await actual.getTransactions(bank, "2024-01-30", "2024-01-31");
    assert.deepEqual(booked.map(({ date, imported_payee, notes }) => [date, imported_payee, notes]).sort(), [
      ["2024-01-30", payee, "Coffee</MEMO>"],
      ["2024-01-30", payee, "Coffee</MEMO>"],
      ["2024-01-31", "Transfer to Savings", null],
    ]);
  });
}
