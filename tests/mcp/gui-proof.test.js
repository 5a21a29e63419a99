// What an agent learns of a run: its sums, what an edit has changed, its output and its rows.

import assert from "node:assert/strict";
import { test } from "node:test";

import { openShop, shop, SHOP } from "../support/agent.js";
import { answer } from "../support/stdio.js";

const BROKER = {
  target: "wealthfolio",
  account_currency: "EUR",
  data_dir: "in",
  file_pattern_in: ".csv",
  input_schema: { $date: "[Day]", $type: "[Kind]", $symbol: "[Ticker]", $quantity: "[Shares]", $amount: "[Net]", $fee: "''", $balance: "[Balance]" },
};
const TRADES = "Day,Kind,Ticker,Shares,Fee,Net,Balance\n2024-01-02,deposit,,,,100,100\n2024-01-03,buy,ACME,2,1.5,-21.5,78.5\n2024-01-04,buy,ACME,1,1,-11,67.5\n";

async function traced(agent, values) {
  await agent.call("dry_run");
  return (await agent.call("get_trace", values)).trace.files[0];
}

test("a template that leaves out the fees differs from the right one", async (t) => {
  const files = { "bxp-cli.json": JSON.stringify({ conversion_templates: { shop: BROKER } }), "in/orders.csv": TRADES };
  const { agent } = await openShop(t, { files });
  const wrong = await traced(agent);
  assert.deepEqual([wrong.sums.buy, wrong.changes], [{ rows: 2, $amount: "-32.5" }, undefined]);
  assert.deepEqual([wrong.totals.cash[0].net, wrong.totals.holdings[0].quantity, wrong.totals.checks[0].passed], ["67.5", "3", true]);
  await agent.call("edit_node", { path: shop("input_schema", "$fee"), value: "[Fee]" });
  const right = await traced(agent);
  assert.equal(right.sums.buy.$fee, "2.5");
  assert.deepEqual(right.changes, { rows: 2, columns: { $fee: 2 }, examples: [{ fileRow: 2, cells: { $fee: ["", "1.5"] } }] });
  assert.deepEqual((await traced(agent)).changes, { rows: 0 });
  const { headers, rows } = await agent.call("get_output", { limit: 1 });
  assert.deepEqual([headers, rows], [["$date", "$type", "$amount", "$balance"], [["2024-01-02", "deposit", "100", "100"]]]);
});

test("output is paged by its own rows, and rows are found by a condition", async (t) => {
  const config = SHOP.replace(`[{ $action: "'SELL'" }]`, `[{ $action: "'SELL'" }, { $action: "'PACK'" }]`);
  const { agent } = await openShop(t, { files: { "bxp-cli.json": config } });
  assert.match(await agent.fail("get_output"), /no run yet/);
  assert.deepEqual((await traced(agent)).sums, { "all rows": { rows: 4, qty: "8" } });
  const page = await agent.call("get_output", { offset: 1, limit: 2 });
  assert.deepEqual([page.count, page.rows, page.fileRows, page.nextOffset], [4, [["PACK", "PEN", "4"], ["SELL", "INK", ""]], [1, 3], 3]);

  const ink = await agent.call("find_rows", { expr: "$item = 'INK'", limit: 1 });
  const fee = { fileRow: 2, line: 3, status: "skipped", cells: { Kind: "fee", Item: "ink", Qty: "7" }, outputs: [] };
  assert.deepEqual(ink, { searched: true, count: 2, rows: [fee], nextOffset: 1 });
  const large = await agent.call("find_rows", { expr: "ABS([Qty]) > 1" });
  assert.deepEqual([large.count, large.failed[0]], [2, 1]);
  assert.match((await agent.call("find_rows", { expr: "[Knd] = 'fee'" })).reason, /no record has a column "Knd"/);
});

test("every kind of unmatched row comes with its cells, by paging", async (t) => {
  const csv = `Kind,Item,Qty\n${Array.from({ length: 240 }, (_, index) => `kind ${index % 120},item ${index},1\n`).join("")}`;
  const { agent } = await openShop(t, { files: { "in/orders.csv": csv } });
  const kinds = [];
  for (let offset = 0; offset !== undefined; ) {
    const { unmatchedGroups, nextOffset } = await traced(agent, { offset, limit: 0 });
    const [simulated] = answer("bxp_simulate", { config: SHOP, template: "shop", csv, offset }).unmatched;
    assert.deepEqual([simulated.kinds, simulated.next_offset], [unmatchedGroups, nextOffset]);
    kinds.push(...unmatchedGroups);
    offset = nextOffset;
  }
  assert.equal(kinds.length, 120);
  assert.deepEqual(kinds[119], { when: "[Kind] = 'kind 119'", count: 2, line: 121, cells: { Kind: "kind 119", Item: "item 119", Qty: "1" } });
});
