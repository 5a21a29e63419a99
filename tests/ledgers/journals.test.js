// What the real programs make of a book's journals, month after month.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import { root } from "../support/app.js";
import { BANK, Book, payment, SAVINGS } from "./book.js";
import { PROGRAMS, run, succeed, table, tidy } from "./programs.js";

const trade = (date, type, quantity, amount, more = {}) => ({ date, type, symbol: "KILN.AS", quantity, amount, ...more });
const cash = (sum) => ({ EUR: sum });

for (const [target, program] of Object.entries(PROGRAMS)) {
  const balances = (book) => tidy(program([book.journal(target)])[0].balances);
  const check = (path) =>
    target === "hledger" ? run("hledger", ["-f", path, "check", "--strict"]) : run(join(root, ".venv/bin/bean-check"), ["--no-cache", path]);
  const sync = (book, ...flags) => {
    const synced = book.sync(target, ...flags);
    assert.equal(synced.status, 0, synced.said);
    return synced.text;
  };

  describe(target, () => {
    test("three monthly syncs append to one journal, with lots, a split, a merger and a transfer", () => {
      const book = new Book({ categories: { "corner shop": "Food:Groceries", Employer: "Salary" } });
      book.add("Bank", [
        payment("2024-01-05", 2000, "Employer", { balance: 2500 }),
        payment("2024-01-09", -40, "CORNER SHOP 0412", { balance: 2460 }),
        payment("2024-01-31", -300, "Me", { other_account: SAVINGS, balance: 2160 }),
      ]);
      book.add("Savings", [{ date: "2024-01-02", type: "interest", amount: 1 }]);
      book.add("Broker", [
        { date: "2024-01-10", type: "deposit", amount: 1000 },
        trade("2024-01-11", "buy", 3, -101, { fee: 1 }),
        trade("2024-01-12", "buy", 4, -200),
      ]);
      sync(book);
      book.add("Bank", [payment("2024-02-03", 5, "Corner Shop 0007", { balance: 2165 })]);
      book.add("Savings", [payment("2024-02-01", 300, "Me", { other_account: BANK })]);
      book.add("Broker", [
        { date: "2024-02-10", type: "split", symbol: "KILN.AS", ratio: 2 },
        trade("2024-02-11", "sell", 8, 238, { fee: 2 }),
        { date: "2024-02-12", type: "exchange", amount: -100 },
        { date: "2024-02-12", type: "exchange", amount: 108, currency: "USD" },
      ]);
      assert.match(sync(book), /transfer: "?x/);
      book.editConfig('"name": "Broker"', '"name": "My broker"');
      book.add("My broker", [
        trade("2024-03-01", "conversion", -6, ""),
        trade("2024-03-01", "conversion", 2, "", { symbol: "OVEN.AS" }),
        trade("2024-03-05", "sell", 1, 95, { symbol: "OVEN.AS" }),
        { date: "2024-03-06", type: "dividend", symbol: "OVEN.AS", amount: 8.5, tax: 1.5 },
      ]);
      sync(book);
      assert.equal(sync(book), "");

      assert.deepEqual(balances(book), {
        "Assets:Bank:Cash": cash(2165),
        "Assets:Savings:Cash": cash(301),
        "Assets:Broker:Cash": { EUR: 940.5, USD: 108 },
        "Assets:Broker:Securities": { "OVEN.AS": 1 },
        "Equity:Opening-Balances": cash(-500),
        "Equity:Transfers": cash(-1000),
        "Expenses:Fees": cash(3),
        "Expenses:Taxes": cash(1.5),
        "Expenses:Food:Groceries": cash(35),
        // 240 for shares that cost 100 + 50, and 95 for half of the other 150.
        "Income:Capital-Gains": cash(-110),
        "Income:Dividends": cash(-10),
        "Income:Interest": cash(-1),
        "Income:Salary": cash(-2000),
      });
      const journal = book.journal(target);
      assert.equal(check(journal).status, 0, check(journal).said);
      writeFileSync(journal, readFileSync(journal, "utf8").replaceAll("40.00", "41.00"));
      assert.match(check(journal).said, /balance assertion|Balance failed/i, "the bank's balance is asserted");
    });

    test("the halves of a conversion cancel although they come in two syncs", () => {
      const book = new Book();
      book.add("Broker", [trade("2024-01-11", "buy", 6, -120), trade("2024-01-30", "conversion", -6, "")]);
      sync(book);
      book.add("Broker", [trade("2024-02-01", "conversion", 2, "", { symbol: "OVEN.AS" })]);
      sync(book);
      assert.deepEqual(balances(book), { "Assets:Broker:Cash": cash(-120), "Assets:Broker:Securities": { "OVEN.AS": 2 } });
    });

    test("a backdated row and an older export leave the earlier assertions true", () => {
      const book = new Book();
      book.add("Bank", [payment("2024-02-01", -10, "A", { balance: 90 }), payment("2024-02-20", -20, "B", { balance: 70 })]);
      sync(book);
      book.add("Bank", [payment("2024-01-05", 60, "C", { balance: 100 })]);
      assert.doesNotMatch(sync(book), /Booked-Late/);
      assert.deepEqual(balances(book)["Equity:Opening-Balances"], cash(-40));

      book.add("Bank", [
        payment("2024-02-01", -10, "A", { balance: 90 }),
        payment("2024-02-15", -5, "Late", { balance: 85 }),
        payment("2024-02-20", -20, "B", { balance: 65 }),
        payment("2024-02-21", -1, "D", { balance: 64 }),
      ]);
      assert.match(book.sync(target).text, /Booked-Late/);
      const after = balances(book);
      assert.deepEqual([after["Assets:Bank:Cash"], after["Equity:Booked-Late"]], [cash(64), undefined]);
    });

    test("holdings from before the files open the journal, and a sale may go through zero", () => {
      const book = new Book();
      book.add("Broker", [
        trade("2024-01-11", "sell", 2, 50),
        trade("2024-01-12", "buy", 1, -10, { symbol: "ALL", currency: "USD" }),
        trade("2024-01-13", "sell", 3, 36, { symbol: "ALL", currency: "USD" }),
        { type: "closing_position", symbol: "KILN.AS", quantity: 8 },
        { type: "opening_position", symbol: "KILN.AS", quantity: 10 },
        { type: "closing_position", symbol: "ALL", quantity: -2 },
      ]);
      assert.match(book.sync(target).said, /opens with 10 KILN.AS, at no known cost/);
      const after = balances(book);
      assert.deepEqual(after["Assets:Broker:Securities"], { "KILN.AS": 8, "ALL.X": -2 });
      assert.deepEqual([after["Income:Capital-Gains:Cost-Unknown"], after["Income:Capital-Gains"]], [cash(-50), { USD: -2 }]);
    });

    test("a backdated purchase that a delivered sale should have used is a warning", () => {
      const book = new Book();
      book.add("Broker", [trade("2024-02-01", "buy", 2, -40), trade("2024-02-02", "sell", 1, 30)]);
      sync(book);
      book.add("Broker", [trade("2024-01-15", "buy", 2, -20)]);
      assert.match(book.sync(target).stderr, /warning.*the sell of 1 KILN.AS for 30 EUR on 2024-02-02 was written without/);
      assert.deepEqual(balances(book)["Assets:Broker:Securities"], { "KILN.AS": 3 });
    });

    test("a category that is taught later is a listed change, and its account is declared once", () => {
      const book = new Book({ categories: { unused: "Other" } });
      book.add("Bank", [payment("2024-01-05", -7, "Baker")]);
      sync(book);
      book.editConfig('"unused": "Other"', '"Baker": "Bread"');
      const changed = book.sync(target);
      assert.equal(changed.status, 2);
      assert.match(changed.stdout, /give this the category Bread/);
      const journal = book.journal(target);
      writeFileSync(journal, readFileSync(journal, "utf8").replace("    Expenses:Uncategorised", "    Expenses:Bread"));
      book.add("Bank", [payment("2024-02-05", -3, "Baker")]);
      sync(book, "--accept-changes");
      assert.deepEqual(balances(book), { "Assets:Bank:Cash": cash(-10), "Expenses:Bread": cash(10) });
    });

    test("a sync continues what `convert` wrote, under the person's account names", () => {
      const book = new Book({ journal_accounts: { "Assets:Bank:Cash": "Liabilities:Card", Expenses: "Expenses:Home" } });
      const first = book.add("Bank", [payment("2024-01-05", -7, "Baker", { balance: 93 })]);
      assert.equal(book.run("convert", first, "--to", target, "-o", book.journal(target)).status, 0);
      assert.equal(sync(book, "--has-up-to", "2024-01-31"), "");
      book.add("Bank", [payment("2024-02-05", -3, "Baker", { balance: 90 })]);
      sync(book);
      assert.deepEqual(balances(book), {
        "Liabilities:Card": cash(90),
        "Equity:Opening-Balances": cash(-100),
        "Expenses:Home:Uncategorised": cash(10),
      });

      const kept = readFileSync(book.journal(target), "utf8");
      assert.match(book.run("convert", first, "--to", target, "-o", book.journal(target)).stderr, /error.*the journal that you keep/);
      assert.equal(readFileSync(book.journal(target), "utf8"), kept);
    });

    test("text from a file stays text", () => {
      const book = new Book();
      const [payee, memo] = ['(1) "Café" \\ a|b', "x; date:2020-01-01\n    Assets:Other  5 EUR"];
      const categories = ["食料品", "किराना", "über  all; (x)", "::", "24/7"];
      book.add("Bank", categories.map((category, day) => payment(`2024-01-0${day + 1}`, -1, payee, { memo, category })));
      book.add("Broker", ["TRUE", "F", "7203.T", 'a"b;c', "株"].map((symbol) => trade("2024-01-11", "buy", 1, -5, { symbol })));
      book.sync(target);
      const [report] = program([book.journal(target)]);
      assert.deepEqual(report.balances["Assets:Bank:Cash"], cash(-5));
      assert.equal(Object.keys(report.balances["Assets:Broker:Securities"]).length, 5);
      if (target === "beancount") {
        assert.deepEqual(report.texts[0], [payee, "x; date:2020-01-01 Assets:Other 5 EUR"]);
      } else {
        const [first] = table(succeed("hledger", ["-f", book.journal(target), "print", "-O", "csv"]));
        assert.equal(first.description, '(1) "Café" \\ a/b | x, date:2020-01-01 Assets:Other 5 EUR');
      }
    });
  });
}
