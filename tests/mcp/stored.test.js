// What each release left in the private folder still opens. A folder of `stored` is as that release wrote it,
// apart from the paths in it: never change one, and add another when a format changes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { binary, configStore, privateFolder, root, scratch, startApp } from "../support/app.js";
import { review, upload, view } from "../support/import.js";

const configText = (comment) => `// ${comment}\r\n{\r\n  conversion_templates: {},\r\n}\r\n`;

async function startOn(t, release) {
  const [sample, home, config] = [join(root, "tests/mcp/stored", release), scratch(), join(scratch(), "bxp-cli.json")];
  cpSync(join(sample, "config.json5"), config);
  cpSync(join(sample, "store"), configStore(home, config), { recursive: true });
  for (const name of ["bxp-gui.json", "symbols.json"]) cpSync(join(sample, name), join(privateFolder(home), name));
  const app = await startApp({ config, home });
  t.after(() => app.stop());
  const readBoth = (name) => [privateFolder(home), sample].map((folder) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  return { app, readBoth, draft: async () => (await app.command("get_state", { text: true })).text };
}

test("0.1: the preferences are in effect, and are kept when the app writes them", async (t) => {
  const { app, readBoth } = await startOn(t, "0.1");
  assert.deepEqual(JSON.parse(await view(app, "/appearance")), { theme: "dark", zoom: 125 });
  assert.match(await view(app, "/files?purpose=open"), /data-folder="\/home\/ada\/Exports"[^]*data-file="\/home\/ada\/BXP\/bxp-cli\.json"/);
  assert.match(await view(app, "/settings", { method: "POST" }), /The server is off[^]*value="localhost"[^]*>https:\/\/agent\.example<\/textarea>/);
  assert.equal((await app.command("get_state")).autoApprove, true);
  const [now, then] = readBoth("bxp-gui.json");
  assert.deepEqual(now, { ...then, "bxp-ui.recent": [app.config, ...then["bxp-ui.recent"]] });
});

test("0.1: the draft is recovered, and the saved version restored", async (t) => {
  const { app, draft } = await startOn(t, "0.1");
  await app.command("recover_draft", { recover: true });
  assert.equal(await draft(), configText('Účty 2027, "unsaved"'));
  assert.equal((await app.command("get_state")).changedOnDisk, false);
  const { versions } = await app.command("get_overview");
  assert.deepEqual(versions, [1798886212151]);
  await app.command("restore_version", { id: versions[0] });
  assert.equal(await draft(), configText("Účty"));
});

test("0.1: the tickers move to the book once, and one that is forgotten there stays so", async (t) => {
  const { app, readBoth } = await startOn(t, "0.1");
  const header = "Action,Time,ISIN,Ticker,No. of shares,Price / share,Total,Currency (Total)";
  await upload(app, { "history.csv": `${header}\nMarket buy,2025-02-03 10:00:00,IE00B3RBWM25,VWRL,4,100.00,400.00,EUR\n` });
  await app.command("keep_import_files");
  const status = () => execFileSync(binary("bxp-cli"), ["status", "--book", join(app.home, "BXP/book")], { encoding: "utf8" });
  const config = () => readFileSync(join(app.home, "BXP/book/bxp-cli.json"), "utf8");
  assert.match(status(), /holdings: 4 VWRL\.AS/);
  assert.match(config(), /Société Générale"?: "GLE\.PA"/);
  await app.command("map_symbol", { key: "Société Générale", ticker: "" });
  await app.command("map_symbol", { key: "NEW", ticker: "NEW.L" });
  assert.doesNotMatch(config(), /GLE\.PA/);
  const [now, then] = readBoth("symbols.json");
  assert.deepEqual(now, { ...then, moved_to: [join(app.home, "BXP/book")] });
});

test("0.1: a folder that IMPORT made for the editor opens and runs", async (t) => {
  const folder = scratch();
  cpSync(join(root, "tests/mcp/stored/0.1-customized"), folder, { recursive: true });
  const app = await startApp({ config: join(folder, "bxp-cli.json") });
  t.after(() => app.stop());
  await app.command("full_run");
  assert.match(readFileSync(join(folder, "converted", readdirSync(join(folder, "converted"))[0]), "utf8"), /DEPOSIT.*2000\.5[^]*WITHDRAWAL.*800/);
});

test("0.1: the tickers and the tracker go into an import, and the tickers are kept when one is added", async (t) => {
  const { app, readBoth } = await startOn(t, "0.1");
  const header = "Action,Time,ISIN,Ticker,No. of shares,Price / share,Total,Currency (Total)";
  await upload(app, { "history.csv": `${header}\nMarket buy,2025-02-03 10:00:00,IE00B3RBWM25,VWRL,4,100.00,400.00,EUR\n` });
  const { words, download } = await review(app);
  assert.match(words, /Ready for Ghostfolio/);
  assert.match(download, /VWRL\.AS/);
  await app.command("map_symbol", { key: "NEW", ticker: "NEW.L" });
  const [now, then] = readBoth("symbols.json");
  assert.deepEqual(now, { ...then, symbols: { ...then.symbols, NEW: "NEW.L" } });
});
