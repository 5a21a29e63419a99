// `kill -9` while the app writes.

import assert from "node:assert/strict";
import { readdirSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openShop, SHOP, shop } from "../support/agent.js";
import { configStore, privateFolder } from "../support/app.js";

/** Long enough to write that a kill finds the app at it. */
const OLD = `${SHOP}/* ${"padding ".repeat(250_000)}*/\n`;
const [NEW, NEWER] = ["Edited", "Edited again"].map((description) => OLD.replace("Orders", description));

const describeAs = (app, value) => app.command("edit_node", { path: shop("description"), value });
const temporaries = (folder) => readdirSync(folder, { recursive: true }).filter((name) => /(^|[\\/])\.[^\\/]+$/.test(name));

/** Kills the app as soon as `act` has made it touch `folder`. */
async function killAtWork(app, folder, act) {
  const watcher = watch(folder, () => app.stop("SIGKILL"));
  const [ending] = await Promise.allSettled([app.exited, act()]);
  watcher.close();
  assert.equal(ending.value, "SIGKILL");
}

for (const [moment, place, act] of [
  ["keeps the old version", (config, store) => join(store, "versions"), (app) => app.command("save")],
  ["writes the config", (config) => join(config, ".."), (app) => app.command("save")],
  ["stores the draft", (config, store) => join(store, "drafts"), (app) => describeAs(app, "Edited again")],
]) {
  test(`a kill while it ${moment} leaves the config whole, the edits at hand and no temporary file`, async (t) => {
    const { app, config, folder, read } = await openShop(t);
    await app.command("replace_text", { text: OLD });
    await app.command("save");
    await describeAs(app, "Edited");
    const written = place(config, configStore(app.home, config));
    await killAtWork(app, written, () => act(app));
    assert.ok([OLD, NEW].includes(read()));
    // The kill may have come too late to leave one.
    writeFileSync(join(written, ".bxp-killed.partial"), OLD.slice(0, 100));

    const next = await openShop(t, { config, home: app.home });
    const { recovered, versions } = await next.app.command("get_overview");
    assert.ok([NEW, NEWER].includes(recovered?.text ?? read()));
    assert.deepEqual([...temporaries(folder), ...temporaries(privateFolder(app.home))], []);
    for (const id of versions) {
      await next.app.command("replace_text", { text: "{}" });
      await next.app.command("restore_version", { id });
      assert.ok([SHOP, OLD].includes(await next.draft()));
    }
  });
}
