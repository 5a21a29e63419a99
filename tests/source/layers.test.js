import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root } from "../support/app.js";

const SOURCE = join(root, "server/src");

/** For each top-level module of the server, the others that it names. */
function dependencies() {
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith(".rs"));
  const moduleOf = (file) => file.match(/^\w+/)[0];
  const found = new Map(files.map((file) => [moduleOf(file), new Set()]));
  for (const file of files) {
    for (const [, one, group] of readFileSync(join(SOURCE, file), "utf8").matchAll(/\bcrate::(?:(\w+)|\{([^;]*)\};)/g)) {
      const names = (one ?? group).match(/\w+/g).map((name) => (name === "App" ? "app" : name));
      for (const name of names) if (found.has(name) && name !== moduleOf(file)) found.get(moduleOf(file)).add(name);
    }
  }
  return found;
}

test("the server's modules form no cycle", () => {
  const uses = dependencies();
  assert.ok(uses.get("command").has("workspace"));
  const cleared = new Set();
  const visit = (module, way) => {
    assert.ok(!way.includes(module), `a cycle: ${[...way, module].join(" → ")}`);
    if (!cleared.has(module)) uses.get(module).forEach((next) => visit(next, [...way, module]));
    cleared.add(module);
  };
  for (const module of uses.keys()) visit(module, []);
});
