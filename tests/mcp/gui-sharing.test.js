// An agent reads a book or a dropped file only once the person has allowed that.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { AUTO_APPROVE, openShop, seatPerson, shop, shopConfig } from "../support/agent.js";
import { binary, root, scratch, until } from "../support/app.js";
import { useBrowser } from "../support/browser.js";
import { upload } from "../support/import.js";

const browser = useBrowser();
const EXPORT = join(root, "tests/library/trading212/old-layout.csv");
const SECRET = /Kiln|KILN|Market buy/;
const READERS = [["get_trace"], ["get_row_detail", { file_row: 2 }], ["get_output"], ["find_rows", { expr: "1 = 1" }], ["eval", { expr: "[Name]", file_row: 2 }], ["reveal", { file_row: 2 }], ["screenshot"]];

function newBook() {
  const book = join(scratch(), "book");
  execFileSync(binary("bxp-cli"), ["add", EXPORT, "--book", book], { env: { HOME: scratch() }, stdio: "ignore" });
  const exports = join(book, "exports", readdirSync(join(book, "exports"))[0]);
  return { book, exports, file: join(exports, "old-layout.csv") };
}

async function assertLearnsNothing(agent) {
  for (const [name, values] of READERS) assert.match(await agent.fail(name, values), /has not shared/, name);
  assert.doesNotMatch(JSON.stringify([await agent.call("get_state"), await agent.call("validate")]), SECRET);
}

test("the person's own run of a book is closed to an agent until they allow it, and once they take it back", async (t) => {
  const [{ book, file }, config] = [newBook(), shopConfig()];
  const { app, agent, folder, read } = await openShop(t, { config, env: AUTO_APPROVE });
  symlinkSync(file, join(folder, "in/linked.csv"));
  writeFileSync(config, read().replaceAll("[Kind]", "[Action]").replace("'fee'", "'Deposit'"));
  await app.command("dry_run");
  await assertLearnsNothing(agent);

  const person = await seatPerson(app);
  for (const run of ["dry_run", "full_run"]) {
    const [question, refusal] = await person.answer(agent.call(run), false);
    assert.deepEqual([question.title, question.text.includes(book), refusal.rejected], ["An agent wants to read your book", true, true]);
  }
  await person.answer(agent.call("dry_run"), true);
  assert.match(JSON.stringify(await agent.call("get_trace")), SECRET);
  await app.command("stop_sharing", { path: book });
  await assertLearnsNothing(agent);
});

test("no path that an agent sets leads into a book under auto-approve", async (t) => {
  const { book, exports, file } = newBook();
  const { agent, folder } = await openShop(t, { env: AUTO_APPROVE });
  symlinkSync(exports, join(folder, "way"));
  for (const value of [exports, "way", `${book}/imports/../exports`]) {
    await agent.call("edit_node", { path: shop("data_dir"), value });
    await agent.call("save");
    assert.equal((await agent.call("dry_run")).rejected, true, value);
    assert.match(await agent.fail("eval", { expr: "[Name]" }), /has not shared/);
  }
  await agent.call("edit_node", { path: shop("data_dir"), value: "in" });
  await agent.call("insert_node", { path: shop(), key: "maps", value: { rows: file } });
  await agent.call("save");
  assert.equal((await agent.call("dry_run")).rejected, true);
  assert.doesNotMatch(JSON.stringify(await agent.call("get_state")), SECRET);
  const opened = await agent.call("open_config", { path: file });
  assert.deepEqual([opened.opened, opened.rejected], [false, true]);
});

test("a screenshot is the same whatever the dropped file holds", async (t) => {
  const { app, agent } = await openShop(t);
  const { page } = await browser.visit(t, app, { expected: /^Applying inline style/ });
  await page.click("#import-tab");
  await page.mouse.move(0, 0);
  const pictures = [];
  for (const name of ["first-secret.csv", "second-secret.csv"]) {
    await upload(app, { [name]: `Day,Sum\n2024-01-02,${name.length}\n` });
    await page.locator("#import").getByText(name).first().waitFor();
    const { content: [image, words] } = await agent.client.callTool({ name: "screenshot" });
    assert.match(JSON.parse(words.text).concealed, /IMPORT/);
    pictures.push(image.data);
  }
  if (process.env.BXP_SCREENSHOTS) writeFileSync(join(process.env.BXP_SCREENSHOTS, "concealed.png"), pictures[1], "base64");
  assert.ok(pictures[0] === pictures[1]);
});

test("Settings lists what is shared, and takes it back", async (t) => {
  const { book, exports } = newBook();
  const { app, agent } = await openShop(t, { env: AUTO_APPROVE });
  const { page } = await browser.visit(t, app);
  await agent.call("edit_node", { path: shop("data_dir"), value: exports });
  const running = agent.call("dry_run");
  await page.locator("#question").getByRole("button", { name: "Allow" }).click();
  assert.equal((await running).status, "done");
  await page.click("#settings-toggle");
  const entry = page.locator("[data-shared]");
  assert.equal(await entry.locator("code").textContent(), book);
  await page.locator("#stop-sharing").waitFor();
  if (process.env.BXP_SCREENSHOTS) await page.screenshot({ path: join(process.env.BXP_SCREENSHOTS, "sharing.png") });
  await entry.getByRole("button").click();
  await until(async () => (await entry.count()) === 0);
  assert.match(await agent.fail("get_trace"), /has not shared/);
});
