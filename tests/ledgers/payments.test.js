// Transfers and categories, as the activity table shows them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { BANK, Book, payment, SAVINGS } from "./book.js";
import { table } from "./programs.js";

test("only amount, days and account numbers together make a transfer", () => {
  const book = new Book();
  const [toSavings, fromBank] = [{ other_account: `DE02 1203 0000 ${SAVINGS}` }, { other_account: BANK }];
  book.add("Bank", [
    payment("2024-01-01", -10, "both named", toSavings),
    payment("2024-01-02", -10, "both named again", toSavings),
    payment("2024-02-01", -20, "one named"),
    payment("2024-03-01", -30, "none named"),
    payment("2024-04-01", -40, "too early", toSavings),
    payment("2024-05-01", -50, "a stranger", { other_account: "DE89370400440532013000" }),
    payment("2024-06-01", -60, "one of two"),
    payment("2024-06-01", -60, "two of two"),
    payment("2024-07-01", -70, "another sum", toSavings),
  ]);
  book.add("Savings", [
    payment("2024-01-02", 10, "first", fromBank),
    payment("2024-01-03", 10, "second", fromBank),
    payment("2024-02-02", 20, "third", fromBank),
    payment("2024-03-01", 30, "Me"),
    payment("2024-04-09", 40, "Me", fromBank),
    payment("2024-05-01", 50, "Me", fromBank),
    payment("2024-06-01", 60, "Me", fromBank),
    payment("2024-07-01", 71, "Me", fromBank),
  ]);
  const rows = table(book.sync("activities").text);
  const sent = rows.filter(({ account, transfer }) => account === "Bank" && transfer);
  assert.deepEqual(
    sent.map(({ payee, transfer }) => [payee, rows.find(({ id }) => id === transfer).payee]),
    [["both named", "first"], ["both named again", "second"], ["one named", "third"]],
  );
});

test("a delivered payment that a later export proves to be a transfer is a listed change, where categories are written", () => {
  const book = new Book();
  book.add("Bank", [payment("2024-01-31", -20, "Me")]);
  for (const target of ["hledger", "wealthfolio"]) book.sync(target);
  book.add("Savings", [payment("2024-02-01", 20, "Me", { other_account: BANK })]);
  assert.match(book.sync("hledger").stdout, /book this as a transfer between your accounts\.\n {2}before: Bank, 2024-01-31/);
  assert.equal(book.sync("wealthfolio").status, 0);
});

test("the closest rule gives the category, also in `convert --book`", () => {
  const categories = { shop: "Shopping", "corner shop": "Food", "Corner Shop Bikes": "Bikes", "DE89 3704 0044 0532 0130 00": "Rent", Reisen: "Travel", gift: "Gifts" };
  const book = new Book({ categories });
  const cases = [
    ["Shopping", "The SHOP 12"],
    ["Food", "Corner-Shop 12"],
    ["Bikes", "corner shop bikes"],
    ["", "Workshop"],
    ["Rent", "Shop", { other_account: "DE89370400440532013000" }],
    ["Gifts", "Aunt", { memo: "A gift" }],
    ["Travel", "Rail", { category: "Reisen" }],
    ["Health", "Dentist", { category: "Health" }],
  ];
  const file = book.add("Bank", cases.map(([, payee, more]) => payment("2024-01-05", -1, payee, more)));
  const rows = table(book.run("convert", file, "--to", "activities").stdout);
  assert.deepEqual(rows.map(({ category, payee }) => [category, payee]), cases.map(([category, payee]) => [category, payee]));
});
