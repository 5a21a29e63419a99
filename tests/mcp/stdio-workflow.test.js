// A template is authored through the official clients, which check each answer against its output schema.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { asAgent, REVISIONS } from "../support/agent.js";
import { AUTHORING, connectStdio } from "../support/stdio.js";

const csv = "When;What;Sum\n01.03.2024;Top-up;1.000,00\n04.03.2024;Charge;-2,50\n";

async function author({ call, fail, client }) {
  assert.ok((await call("bxp_list_templates")).templates.length > 0);
  assert.equal(typeof (await call("bxp_list_templates", { sample: csv })).draft, "string");
  for (const topic of [undefined, "guide", "targets", "index", "config", "syntax"]) await call("bxp_docs", { topic });
  assert.equal((await call("bxp_docs", { function: "MONEY" })).functions[0].name, "MONEY");

  const row = { headers: ["When", "Sum"], fields: ["01.03.2024", "1.000,00"] };
  const $date = "DATE_CONVERT([When], 'DD.MM.YYYY', 'YYYY-MM-DD')";
  assert.equal((await call("bxp_validate_expr", { expr: $date.replace("DD.", "dd.") })).error, "DateFormatBadToken");
  assert.equal((await call("bxp_eval", { expr: $date, ...row })).value, "2024-03-01");
  const { results } = await call("bxp_eval_batch", { exprs: ["MONEY([Sum])", "[Summ]", "ABS("], ...row });
  assert.deepEqual(results.map(({ value }) => value), ["1000", "", undefined]);
  assert.match((await client.callTool({ name: "bxp_eval_trace", arguments: { expr: $date, ...row } })).content[0].text, /"final"/);
  assert.equal(await fail("bxp_eval"), "error: missing 'expr'");

  const bank = {
    file_pattern_in: ".csv",
    csv_delimiter_in: ";",
    csv_decimal_separator_in: ",",
    target: "activities",
    account_currency: "EUR",
    input_schema: { $date, $amount: "MONY([Sum])" },
    row_rules: [{ when: "[What] = 'Top-up'", rows: [{ $type: "'deposit'" }] }],
  };
  const config = () => JSON.stringify({ conversion_templates: { bank } });
  const simulate = (values) => call("bxp_simulate", { config: config(), template: "bank", csv, ...values });
  assert.match((await call("bxp_validate", { config: config() })).findings[0].suggest, /MONEY/);
  assert.equal((await simulate()).status, "error");
  assert.equal((await simulate({ template: "bnak" })).ok, false);

  bank.input_schema.$amount = "MONEY([Sum])";
  assert.equal((await call("bxp_validate", { config: config(), echo: false })).valid, true);
  const partial = await simulate();
  assert.match(partial.diagnostics, /matched no rule.*Charge/);

  bank.row_rules.push({ when: "[What] = 'Charge'", rows: [{ $type: "'fee'" }] });
  const { status, totals, comparison } = await simulate({ expected: partial.outputs[0].csv, echo: false });
  assert.deepEqual([status, totals[0].cash[0].net, comparison.differences.map(({ kind }) => kind)], ["ok", "997.5", ["extra_row"]]);

  assert.equal((await call("bxp_list_templates", { config: config() })).templates[0].id, "bank");
  assert.deepEqual(await call("bxp_fetch_template", { config: config(), id: "bank" }), bank);
  assert.ok((await call("bxp_list_templates", { config: "{" })).$err_1);
}

for (const revision of REVISIONS) {
  test(`@modelcontextprotocol/client, ${revision}`, async (t) => {
    const agent = await connectStdio(t, AUTHORING, revision);
    assert.equal(agent.client.getNegotiatedProtocolVersion(), revision);
    await author(agent);
  });
}

test("@modelcontextprotocol/sdk", async (t) => {
  const client = new FirstClient({ name: "bxp-tests", version: "1" });
  t.after(() => client.close());
  await author(await asAgent(client, new FirstTransport(AUTHORING)));
});
