// What each release left in the private folder still opens. A folder of `stored` is as that release wrote it,
// apart from the paths in it: never change one, and add another when a format changes.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { configStore, privateFolder, root, scratch, startApp } from "../support/app.js";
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
