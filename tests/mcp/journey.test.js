// From an unknown export to a source in the book, as an assistant does it through the bridge.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { countTokens } from "gpt-tokenizer";

import { seatPerson } from "../support/agent.js";
import { binary, root, scratch, startApp, until } from "../support/app.js";
import { useBrowser } from "../support/browser.js";
import { review, upload } from "../support/import.js";
import { connectBridge } from "../support/stdio.js";

const browser = useBrowser();
const RARE = { 700: ["Safekeeping", -1250], 1900: ["Levy returned", 431], 2800: ["Loyalty bonus", 2500] };
const money = (cents) => (cents / 100).toFixed(2);

/** 3,000 rows of a made-up broker, with its closing cash and the sum of its commissions. */
function heronExport() {
  const lines = ["Booked,Movement,Instrument,ISIN,Units,Unit price,Commission,Cash effect,Cash after,Reference"];
  let [cash, fees] = [0, 0];
  for (let row = 0; row < 3000; row += 1) {
    const day = new Date(Date.UTC(2019, 0, 1 + Math.floor(row / 2))).toISOString().slice(0, 10);
    const security = [["Kiln plc", "GB0000000020"], ["Anvil NV", "NL0000000016"]][Math.floor(row / 10) % 2];
    const [units, price, fee] = [row % 10 === 9 ? 1 : 2 + (row % 5), 1000 + ((row * 37) % 900), 100 + (row % 3) * 25];
    let cells = [row % 10 === 9 ? "Disposal" : "Acquisition", ...security, units, money(price), money(fee)];
    let effect = (row % 10 === 9 ? units : -units) * price - fee;
    if (row % 10 === 0) [cells, effect] = [[RARE[row]?.[0] ?? "Money in", "", "", "", "", ""], RARE[row]?.[1] ?? 90_000];
    else fees += fee;
    cash += effect;
    lines.push([day, ...cells, money(effect), money(cash), `H${100_000 + row}`].join(","));
  }
  return { csv: `${lines.join("\n")}\n`, cash: cash / 100, fees: fees / 100 };
}

const HERON = `{
  account: "Heron", account_currency: "EUR",
  columns: { Booked: "Booked", Movement: "Movement", "Cash effect": "Cash effect", "Cash after": "Cash after" },
  kinds: { buy: ["Acquisition"], sell: ["Disposal"], deposit: ["Money in"] },
  input_schema: {
    $kind: "KIND([Movement])", $date: "[Booked]", $name: "[Instrument]", $isin: "[ISIN]", $quantity: "[Units]",
    $price: "[Unit price]", $amount: "[Cash effect]", $balance: "[Cash after]", $id: "[Reference]",
  },
}`;

async function start(t, home = scratch()) {
  const app = await startApp({ home });
  t.after(() => app.stop());
  return { app, book: join(home, "BXP/book"), assistant: await connectBridge(t, home) };
}

test("an export of 3,000 rows becomes a proved source in ten calls and 15,000 tokens", async (t) => {
  const [{ app, book, assistant }, heron] = [await start(t), heronExport()];
  const person = await seatPerson(app);
  await upload(app, { "heron.csv": heron.csv });
  const { prompt } = await app.command("ask_assistant", { label: "heron.csv" });

  // All that the model reads or writes: the prompt, the server's own words, and each call with its answer.
  const { tools } = await assistant.client.listTools();
  const definitions = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const spent = { calls: 0, tokens: countTokens(prompt + assistant.client.getInstructions() + JSON.stringify(definitions)) };
  const counted = (tool) => async (command, values) => {
    const answer = await assistant[tool](command, values);
    spent.calls += 1;
    spent.tokens += countTokens(JSON.stringify({ command, arguments: values }) + JSON.stringify(answer));
    return answer;
  };
  const [query, act] = [counted("query"), counted("act")];

  const { profile, draft } = await query("inspect");
  assert.deepEqual([profile.rows, typeof draft], [3000, "string"]);
  for (const [kind] of Object.values(RARE)) assert.ok(profile.sample.includes(kind), kind);
  assert.match((await query("docs", { topic: "targets" })).guide, /KIND/);

  const first = await act("set_source", { id: "heron", template: HERON });
  assert.equal(first.status, "warnings");
  assert.deepEqual(first.tables[0].unmatched.map(({ cells, count }) => [cells.Movement, count]), Object.values(RARE).map(([kind]) => [kind, 1]));
  assert.equal(first.tables[0].sums.buy.$fee, undefined);

  const kinds = { fee: ["Safekeeping"], tax: ["Levy returned"], adjustment: ["Loyalty bonus"] };
  const { status, tables: [table], totals } = await act("set_source", { id: "heron", changes: { kinds, input_schema: { $fee: "[Commission]" } } });
  assert.deepEqual([status, table.records.written, table.changes.columns], ["ok", 3000, { $fee: 2700, rows: 3 }]);
  assert.equal(money((Number(table.sums.buy.$fee) + Number(table.sums.sell.$fee)) * 100), money(heron.fees * 100));
  assert.deepEqual([Number(totals.cash[0].net), totals.checks.map(({ passed }) => passed)], [heron.cash, [true]]);
  assert.equal((await query("find_rows", { expr: "$kind = 'tax'" })).rows[0].outputs[0].$amount, "4.31");

  assert.deepEqual(totals.unmapped.map(({ key }) => key), ["GB0000000020", "NL0000000016"]);
  await act("set_tickers", { tickers: { GB0000000020: "KILN.L", NL0000000016: "ANVL.AS" } });
  assert.doesNotMatch(readFileSync(join(book, "bxp-cli.json"), "utf8"), /heron|KILN/);
  const [question, saved] = await person.answer(act("save"), true);
  assert.deepEqual([saved, /Safekeeping/.test(question.detail.Diff)], [{ saved: true }, true]);

  t.diagnostic(`${spent.calls} calls, ${spent.tokens} tokens`);
  assert.ok(spent.calls <= 10 && spent.tokens <= 15_000, JSON.stringify(spent));
  assert.match((await review(app)).download, /KILN\.L/);
  await app.command("keep_import_files");
  const [account] = JSON.parse(execFileSync(binary("bxp-cli"), ["status", "--json", "--book", book])).accounts;
  assert.deepEqual([account.name, account.activities, Number(account.cash[0].net)], ["Heron", 3000, heron.cash]);
});

test("a built-in source is extended and an account named, and each is one undo step", async (t) => {
  const home = scratch();
  const known = readFileSync(join(root, "tests/library/trading212/old-layout.csv"), "utf8");
  const file = join(scratch({ "history.csv": known }), "history.csv");
  execFileSync(binary("bxp-cli"), ["add", file], { env: { HOME: home }, stdio: "ignore" });
  const { app, book, assistant: { query, act, fail } } = await start(t, home);
  const person = await seatPerson(app);
  await upload(app, { "later.csv": `${known.split("\n")[0]}\nMystery gift,2021-01-04 09:00:00,,,,,,,,,5.00,,,,,,,77\n`, "other.csv": "A,B\n1,2\n" });
  assert.match((await query("inspect")).reason, /no file is shared/);

  await app.command("ask_assistant", { label: "later.csv" });
  for (const name of ["other.csv", "history.csv"]) assert.deepEqual((await query("try_file", { file: name })).files, ["later.csv"]);
  const { tables: [{ source, unmatched: [{ when }] }] } = await query("try_file");
  const taught = await act("set_source", { id: source, rules: [{ when, rows: [{ $type: "'adjustment'" }] }] });
  assert.deepEqual([taught.status, taught.totals.cash[0].net], ["ok", "5"]);
  const stealing = await act("set_source", { id: source, changes: { maps: { rows: file } } });
  assert.match(stealing.problem.reason, /map file .* is new/);
  await act("undo");

  assert.equal((await person.answer(query("get_book"), false))[1].rejected, true);
  const [, { accounts: [{ key }], droppedFiles }] = await person.answer(query("get_book"), true);
  assert.deepEqual([droppedFiles, (await query("inspect", { file: "other.csv" })).inspected], [2, false]);
  await act("name_account", { key, name: "ISA" });
  assert.equal((await query("get_book")).accounts[0].name, "ISA");
  await act("undo");
  await act("undo");
  assert.equal((await query("get_state", { text: true })).text, readFileSync(join(book, "bxp-cli.json"), "utf8"));

  await app.command("stop_sharing");
  assert.equal((await query("inspect")).inspected, false);
  assert.match(await fail("query", { command: "find_rows", arguments: { expr: "1 = 1" } }), /has not shared/);
});

test("an export in another encoding is profiled and taught once the assistant names that", async (t) => {
  const { app, assistant: { query, act } } = await start(t);
  await upload(app, { "bank.csv": Buffer.from("Datum;Empfänger;Betrag\n15.03.2024;Bäckerei;-4,50\n16.03.2024;Müller;20,00\n", "latin1") });
  await app.command("ask_assistant", { label: "bank.csv" });
  assert.match((await query("inspect")).reason, /csv_input_encoding/);
  const encoding = { csv_input_encoding: "windows-1252" };
  assert.match((await query("inspect", encoding)).profile.sample, /Bäckerei/);
  const { totals } = await act("set_source", { id: "bank", changes: { ...encoding, account_currency: "EUR" } });
  assert.equal(totals.cash[0].net, "15.5");
});

test("Ask my assistant shares the file and copies a prompt, and RUNNER shows the assistant's try", async (t) => {
  const { app, assistant: { act } } = await start(t);
  const { page } = await browser.visit(t, app, { permissions: ["clipboard-read", "clipboard-write"] });
  const keep = (name) => process.env.BXP_SCREENSHOTS && page.screenshot({ path: join(process.env.BXP_SCREENSHOTS, name) });
  await upload(app, { "heron.csv": heronExport().csv });
  await page.locator("#import").getByRole("button", { name: "Ask my assistant" }).first().click();
  const prompt = await until(() => page.evaluate(() => navigator.clipboard.readText()));
  assert.match(prompt, /`inspect`[^]*The file is "heron.csv"/);
  await page.locator("#stop-sharing").waitFor();
  await keep("asking.png");
  assert.equal((await act("set_source", { id: "heron" })).tables[0].records.records, 3000);
  await page.click("#runner-tab");
  await page.locator("#runner").getByText("Acquisition").first().waitFor();
  await keep("tried.png");
});
