// The page claims only what has happened.

import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, renameSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { connectAgent, shop, shopConfig } from "../support/agent.js";
import { binary, freePort, launch, listings, privateFolder, scratch, startApp } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, cells, shows } from "../support/editor.js";
import { eventually, expectTexts, settled, texts } from "../support/page.js";

const browser = useBrowser();
const tab = (page, name) => page.getByRole("tab", { name });

const configOf = (templates, files) => join(scratch({ "bxp-cli.json": JSON.stringify({ conversion_templates: templates }), ...files }), "bxp-cli.json");

async function openTemplates(t, templates, files) {
  const config = configOf(templates, files);
  return { folder: dirname(config), ...(await browser.open(t, { config })) };
}

async function run(page, name) {
  await tab(page, "RUNNER").click();
  await button(page, name).click();
  await shows(page.locator("#run-state"), /^done/);
  await page.locator("#row-variables").waitFor();
  await settled(page);
}

const DAYS = { file_pattern_in: ".csv", file_pattern_out: ".mid", input_schema: { $date: "[Day]" }, output_schema: { Day: "$date" } };

test("the previews and the search show cells as the file holds them", async (t) => {
  const keys = { csv_delimiter_out: ";", csv_decimal_separator_out: ",", csv_output_encoding: "windows-1252" };
  const schemas = { input_schema: { $n: "[N] * 1", $note: "[Note]", $city: "[City]" }, output_schema: { n: "$n", note: "$note", city: "$city" } };
  const { page, folder } = await openTemplates(t, { t: { ...DAYS, ...keys, ...schemas } }, { "a.csv": "N,Note,City\n1,a,b\n1234.5,=SUM(A1),Łódź\n" });
  const written = ["1234,5", "'=SUM(A1)", "?ód?"];
  await eventually(async () => (await cells(page.locator("#output")))[1], ["3", ...written]);
  await run(page, "full-run");
  assert.equal(readFileSync(join(folder, "a.mid"), "latin1").split("\n")[2], written.join(";"));
  await page.getByLabel("Search the output").fill("4,5");
  await expectTexts(page, "#rows-count", ["1 of 2 shown"]);
  await expectTexts(page, "#rows-out td", written);
});

test("a failed file shows its rows up to the fatal one, none as written, and feeds no later template", async (t) => {
  const name = "a_2026-01-01_2026-01-31";
  const templates = { first: { ...DAYS, date_filter_from_filename: true }, second: { ...DAYS, file_pattern_in: ".mid", file_pattern_out: ".out" } };
  const { page, app, folder } = await openTemplates(t, templates, { [`${name}.csv`]: "Day\n2026-01-02\n2026-01-03\nsoon\n", [`${name}.mid`]: "Day\nstale\n" });
  await shows(page.locator("#output .pane-head"), /2 records in, 0 rows out\s+1 file not written/);
  assert.equal(await page.locator("#output tr.unwritten").count(), 2);

  await run(page, "full-run");
  assert.deepEqual(await page.locator("#rows-in tbody tr").evaluateAll((rows) => rows.map((row) => row.dataset.status)), ["unwritten", "unwritten", "fatal"]);
  assert.equal(await page.locator("#runner .status-written").count(), 0);
  assert.deepEqual(await texts(page, "#run-files :is(.badge, .file-counts)"), ["1 error", "2 in → 0 out", "1 error", "0 in → 0 out"]);
  assert.deepEqual(await texts(page, "#run-outcome, #rows-out-count"), ["2 records in, 0 rows out · 0 files written", "1 from this record not written"]);
  await shows(page.locator(".status-bar"), /2 records in\s+0 out/);
  await page.locator("#row-3 th").click();
  await shows(page.locator("#row-banner"), /stopped at this record.*"soon"/);
  await checkAccessibility(page);

  await page.locator("#run-file-1").click();
  await shows(page.locator("#run-report"), /template 'first' failed to write it/);
  assert.ok(!existsSync(join(folder, `${name}.out`)));

  await app.command("edit_node", { path: ["conversion_templates", "first", "input_schema", "$date"], value: "ABS(" });
  await button(page, "dry-run").click();
  await shows(page.locator("#run-report"), /left from an earlier run, because template 'first' has errors/);
  assert.deepEqual(await texts(page, "#run-files .badge"), ["1 warning"]);
});

test("the rows of a cancelled file are not called written", async (t) => {
  // Far more work than the test waits for, in blocks of few rows.
  const slow = { ...DAYS, input_schema: { $date: "LEN(REPLACE(LPAD([Day], 10000, 'x'), 'x', 'yz'))" } };
  const path = configOf({ slow }, { "a.csv": `Day,Padding\n${`1,${"x".repeat(800)}\n`.repeat(100_000)}` });
  // CONFIG would be busy with its preview for as long.
  const { page, app } = await browser.open(t);
  await tab(page, "RUNNER").click();
  await app.command("open_config", { path });
  await button(page, "full-run").click();
  await shows(page.locator("#run-outcome"), /^[1-9][\d,]* records read/);
  await app.command("cancel_run");
  await page.locator("#rows-in [data-status=unwritten]").first().waitFor();
  assert.equal(await page.locator("#runner .status-written").count(), 0);
  await shows(page.locator("#run-files"), /cancelled[^]*→ 0 out/);
  await shows(page.locator("#run-outcome"), /0 rows out · 0 files written/);
});

test("the activity log gives a refusal's reason, and says what was auto-approved", async (t) => {
  const { page, app } = await browser.open(t, { config: shopConfig() });
  const agent = await connectAgent(app);
  t.after(() => agent.client.close());
  await agent.call("save");
  await app.command("set_agent_control", { auto_approve: true });
  await agent.call("delete_node", { path: shop("description") });
  await page.locator("#settings-toggle").click();
  await shows(page.getByRole("list", { name: "Activity" }), /delete_node[^]*auto-approved\s+ok[^]*save\s+blocked\s+no unsaved changes/);
  await checkAccessibility(page);
});

test("a host that is no address is refused, and a taken port's warning goes with its cure", async (t) => {
  const port = await freePort();
  const other = createServer().listen(port, "127.0.0.1");
  t.after(() => other.close());
  await once(other, "listening");
  const { page, app } = await browser.open(t, { config: shopConfig(), args: ["--no-open", "--port", String(port)] });
  const [warning, apply] = [page.locator("#settings .finding.warning, .status-bar .badge.warning"), button(page.locator("#settings"), "Apply")];
  await page.locator("#settings-toggle").click();
  await eventually(() => warning.count(), 2);
  await settled(page);

  await page.getByLabel("Host").fill("127.0.0.999");
  await apply.click();
  await shows(page.locator(".toast"), /'127\.0\.0\.999' is not an IP address/);
  assert.doesNotMatch(readFileSync(join(privateFolder(app.home), "bxp-gui.json"), "utf8"), /0\.999/);

  await page.getByLabel("Host").fill("127.0.0.1");
  await page.getByRole("spinbutton", { name: "Port" }).fill(new URL(app.url).port);
  await apply.click();
  await eventually(() => warning.count(), 0);
  await assert.rejects(app.command("set_agent_control", { port }), /another program has that port/);
  await page.reload();
  await page.locator("#config-state").waitFor();
  assert.equal(await warning.count(), 0, "a move that was refused leaves no warning");
});

test("the registration names the program after an upgrade has replaced it", async (t) => {
  const [home, program] = [scratch(), join(scratch(), "bxp-gui")];
  copyFileSync(binary("bxp-gui"), program);
  const running = launch(program, ["--no-open", "--port", "0"], { env: { HOME: home } });
  t.after(() => running.stop());
  const [link] = await once(running.child.stdout, "data");
  renameSync(join(scratch({ newer: "" }), "newer"), program);
  const { page } = await browser.newPage(t, running);
  await page.goto(String(link));
  await page.locator("#settings-toggle").click();
  await page.getByText(`claude mcp add --scope user bxp-gui -- ${program} --mcp`).waitFor();
  assert.equal(listings(home).length, 1);
});

test("a tab from before a restart says so, drops its dialogs, and leaves the listening to the new one", async (t) => {
  const options = { config: shopConfig(), args: ["--no-open", "--port", String(await freePort())] };
  const first = await startApp(options);
  const { page: old } = await browser.visit(t, first);
  const [leaving, question] = [await connectAgent(first), old.locator("#question")];
  leaving.call("exit").catch(() => {});
  await question.waitFor();
  await first.stop("SIGKILL");
  await leaving.client.close();
  await question.waitFor({ state: "hidden" });

  const app = await startApp({ ...options, home: first.home });
  await old.getByText("BXP has been started again").waitFor();
  assert.ok(await old.locator("#connection-lost").isHidden());
  await checkAccessibility(old);

  const fresh = await old.context().newPage();
  t.after(() => app.stop());
  await fresh.addInitScript(() => Object.defineProperty(document, "hidden", { value: true }));
  await fresh.goto(app.link);
  const agent = await connectAgent(app);
  t.after(() => agent.client.close());
  const deleting = agent.call("delete_node", { path: shop("description") });
  await button(fresh.locator("#question"), "Allow").click();
  assert.equal((await deleting).deleted, true);

  await button(old, "Reload this tab").click();
  await old.getByText("modified").waitFor();
});

test("an agent's open_config of a missing path leaves the person's config and tab alone", async (t) => {
  const config = shopConfig();
  const { page, app } = await browser.open(t, { config });
  await tab(page, "IMPORT").click();
  const agent = await connectAgent(app);
  t.after(() => agent.client.close());
  assert.equal((await agent.call("open_config", { path: join(dirname(config), "missing.json") })).opened, false);
  // Events come in order, so whatever that call sent has been acted on once this one shows.
  await app.command("set_agent_control", { auto_approve: true });
  await page.getByText("devel-auto-approve-mode").waitFor();
  await settled(page);
  assert.deepEqual(await texts(page, "#config-state, [role=tab][aria-selected=true]"), ["IMPORT", "LOADED"]);
});

test("a dry run warns of a file that a broken template wrote under an ending that it inherits", async (t) => {
  const base = { ...DAYS, file_pattern_in: ".none", output_dir: "stage" };
  const templates = {
    base,
    broken: { extends: "base", file_pattern_in: ".csv", input_schema: { $date: "ABS(" } },
    reader: { ...DAYS, data_dir: "stage", file_pattern_in: ".mid", file_pattern_out: ".out" },
  };
  const { page } = await openTemplates(t, templates, { "a.csv": "Day\n2026-01-02\n", "stage/a.mid": "Day\nstale\n" });
  await run(page, "dry-run");
  await shows(page.locator("#run-report"), /left from an earlier run, because template 'broken' has errors/);
});
