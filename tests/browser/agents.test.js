import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { connectAgent, SHOP, shop, shopConfig } from "../support/agent.js";
import { freePort } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, clickValue, draft, node, openExpression, retype, setValue, shows } from "../support/editor.js";
import { eventually, settled } from "../support/page.js";

const browser = useBrowser();

async function openWithAgent(t, config = shopConfig()) {
  const opened = await browser.open(t, { config });
  const agent = await connectAgent(opened.app);
  t.after(() => agent.client.close());
  return { ...opened, agent, config, question: opened.page.locator("#question") };
}

test("an agent's save and full run wait for Allow, and Cancel refuses them", async (t) => {
  const { page, app, agent, config, question } = await openWithAgent(t);
  await agent.call("edit_node", { path: shop("description"), value: "By an agent" });
  await clickValue(page, shop("data_dir"));
  await page.locator("#in-place").fill("half a wo");
  const refused = agent.call("save");
  await shows(question, /An agent wants to save[^]*- +description: "Orders",\n\+ +description: "By an agent"/);
  await checkAccessibility(page);
  await button(question, "Cancel").click();
  assert.deepEqual(await refused, { saved: false, rejected: true });
  assert.equal(readFileSync(config, "utf8"), SHOP);
  await question.waitFor({ state: "hidden" });
  assert.doesNotMatch(await draft(app), /half a wo/, "a question does not store what was being typed");
  await page.locator("#in-place:focus").press("Escape");

  const allowed = agent.call("save");
  await button(question, "Allow").click();
  assert.equal((await allowed).saved, true);
  assert.match(readFileSync(config, "utf8"), /By an agent/);

  const output = join(dirname(config), "in/orders.csvx");
  const run = agent.call("full_run");
  await shows(question, /create\s+\S+orders\.csvx/);
  assert.ok(!existsSync(output));
  await button(question, "Allow").click();
  await run;
  assert.ok(existsSync(output));
  await page.getByRole("tab", { name: "RUNNER", selected: true }).waitFor();
});

test("two tabs and an agent share one draft, and a stale edit never lands on another node", async (t) => {
  const { page, app, agent } = await openWithAgent(t);
  const { page: other } = await browser.visit(t, app);
  await setValue(page, shop("description"), "From the first tab");
  await shows(node(other, shop("description")), /From the first tab/);

  await other.getByRole("tab", { name: "DOCS" }).click();
  const action = shop("row_rules", "0", "rows", "0", "$action");
  await agent.call("edit_node", { path: action, value: "'SOLD'" });
  for (const tab of [page, other]) await shows(node(tab, action).and(tab.locator("[aria-selected]:visible")), /'SOLD'/);

  await openExpression(page, shop("row_rules", "0", "when"));
  await retype(page, "[Kind] = 'typed'");
  await agent.call("move_node", { path: shop("row_rules", "0"), delta: 1 });
  await shows(page.locator("#expression-path"), "row_rules › 1 › when");
  await agent.call("edit_node", { path: shop("row_rules", "1", "when"), value: "[Kind] = 'theirs'" });
  await shows(page.locator("#expression-conflict"), /now reads: \[Kind\] = 'theirs'/);
  await eventually(() => button(page, "Apply").isDisabled(), true);
  await shows(page.locator("#expression .cm-content"), "[Kind] = 'typed'");

  await settled(other);
  await other.getByRole("tab", { name: "CONFIG" }).click();
  await button(other, "UNDO").click();
  await page.locator("#expression-conflict").waitFor({ state: "hidden" });
  await button(page, "Apply").click();
  await shows(node(other, shop("row_rules", "0")).locator("xpath=../.."), /'fee'[^]*'typed'/);
});

test("text that is being typed is not lost to an agent's edit, nor that edit to the text", async (t) => {
  const { page, app, agent, question } = await openWithAgent(t);
  await button(page, "Text").click();
  await page.locator("#text-editor .code-function").first().waitFor();
  await page.route("**/command/replace_text", async (route) => {
    await agent.call("edit_node", { path: shop("description"), value: "By an agent" });
    await route.continue();
  }, { times: 1 });
  await page.locator("#text-editor .cm-content").press("Control+Home");
  await page.keyboard.insertText("// Mine.\n");
  await page.locator("#text-conflict").waitFor();
  assert.equal(await draft(app), SHOP.replace("Orders", "By an agent"));
  await button(page.locator("#text-conflict"), "Keep my text").click();
  await shows(question, /- +description: "By an agent"/);
  await button(question, "Replace").click();
  await eventually(() => draft(app), `// Mine.\n${SHOP}`);
});

test("Agent control turns auto-approve on under a red chip, logs calls, and carries the page to a new port", async (t) => {
  const { page, app, agent } = await openWithAgent(t);
  await page.keyboard.press("Control+Shift+S");
  await page.getByRole("switch", { name: "Auto-approve agent actions" }).click();
  await page.getByText("devel-auto-approve-mode").waitFor();
  assert.equal((await agent.call("delete_node", { path: shop("description") })).deleted, true);
  await shows(page.getByRole("list", { name: "Activity" }), /delete_node\s+conversion_templates\.shop\.description\s+auto-approved\s+ok/);
  await checkAccessibility(page);
  await button(page, "Clear").click();
  await page.getByText("No agent has called yet").waitFor();
  await settled(page);

  await page.getByLabel("Origin allow-list").fill("not an origin");
  await button(page.locator("#settings"), "Apply").click();
  await page.locator(".toast", { hasText: "is not an origin" }).waitFor();

  const port = await freePort();
  await page.getByLabel("Origin allow-list").fill("");
  await page.getByRole("spinbutton", { name: "Port" }).fill(String(port));
  await button(page.locator("#settings"), "Apply").click();
  await page.waitForURL(`http://127.0.0.1:${port}/#config`);
  await page.getByText("modified").waitFor();
  assert.equal(app.url, `http://127.0.0.1:${port}`);
});

test("a browser without the key is let in once the person allows its code", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  const { page: stranger } = await browser.newPage(t, app);
  await stranger.goto(app.url);
  await stranger.getByText("bxp-gui --browser").waitFor();
  await checkAccessibility(stranger);
  const ask = async (answer) => {
    const code = await stranger.getByLabel("Code").innerText();
    await button(stranger, "Ask to be let in").click({ noWaitAfter: true });
    await shows(page.locator("#question"), new RegExp(`shows this code:\\s+${code}`));
    await button(page.locator("#question"), answer).click();
    await page.locator("#question").waitFor({ state: "hidden" });
  };
  await ask("Cancel");
  await shows(stranger.getByRole("alert"), /cancelled in the editor/);
  await ask("Allow");
  await node(stranger, shop()).waitFor();
});

test("markup in keys, values, comments, cells, file names and an agent's words stays text", async (t) => {
  const markup = `"'><img src=x class=planted>`;
  const text = SHOP.replace("exports land here", markup).replace('"Orders"', JSON.stringify(markup)).replace("{ action:", `{ ${JSON.stringify(markup)}:`).replace("UPPER", "TRIM");
  const cell = `"${markup.replace('"', '""')}"`;
  const files = { "bxp-cli.json": text, [`${markup}.json`]: "", [`in/${markup}.csv`]: `Kind,Item,Qty,${cell}\nsale,${cell},${cell},1\n${cell},a,1,1\n` };
  const { page, agent, question } = await openWithAgent(t, shopConfig(files));
  const isText = async (selector) => {
    await page.locator(selector).getByText("<img src=x class=planted>").first().waitFor();
    assert.equal(await page.locator(".planted").count(), 0);
  };
  for (const selector of ["#tree", "#output thead", "#output tbody", "#output .unmatched", "#values"]) await isText(selector);
  await openExpression(page, shop("input_schema", "$qty"));
  await isText("#values table");
  await retype(page, `[${markup}x]`);
  await isText("#expression-findings");
  await button(page, "OPEN").click();
  await isText("#file-list");
  await page.keyboard.press("Escape");
  const deletion = agent.call("delete_node", { path: shop("output_schema", markup) });
  await isText("#question");
  await button(question, "Cancel").click();
  await deletion;
  await page.locator("#settings-toggle").click();
  await isText("#settings");
});
