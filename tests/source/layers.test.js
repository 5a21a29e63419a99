import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root } from "../support/app.js";

/** For each top-level module of a crate, the others that it names. */
function dependencies(source) {
  const files = readdirSync(source, { recursive: true }).filter((file) => file.endsWith(".rs"));
  const moduleOf = (file) => file.match(/^\w+/)[0];
  const found = new Map(files.map((file) => [moduleOf(file), new Set()]));
  for (const file of files) {
    for (const [, one, group] of readFileSync(join(source, file), "utf8").matchAll(/\bcrate::(?:(\w+)|\{([^;]*)\};)/g)) {
      const names = (one ?? group).match(/\w+/g).map((name) => (name === "App" ? "app" : name));
      for (const name of names) if (found.has(name) && name !== moduleOf(file)) found.get(moduleOf(file)).add(name);
    }
  }
  return found;
}

function assertNoCycle(uses) {
  const cleared = new Set();
  const visit = (module, way) => {
    assert.ok(!way.includes(module), `a cycle: ${[...way, module].join(" → ")}`);
    if (!cleared.has(module)) uses.get(module).forEach((next) => visit(next, [...way, module]));
    cleared.add(module);
  };
  for (const module of uses.keys()) visit(module, []);
}

for (const [crate, user, used] of [
  ["server", "command", "workspace"],
  ["engine", "library", "run"],
]) {
  test(`the ${crate}'s modules form no cycle`, () => {
    const uses = dependencies(join(root, crate, "src"));
    assert.ok(uses.get(user).has(used));
    assertNoCycle(uses);
  });
}
