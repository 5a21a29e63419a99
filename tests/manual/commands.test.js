// Every line of every `sh` block in the manual, and the output that the command line's page shows.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

import { root, scratch, startApp } from "../support/app.js";
import { blocks, PAGES, read } from "./pages.js";
import { brokerFiles, shell } from "./shell.js";

/** These install or build something, or need a program that is not ours. */
const NOT_RUN_HERE = [
  /^claude mcp add /, // assistants.test.js starts what it registers
  /^cargo install --locked --git |^sudo apt install /, // `make check-dist` tries what they install
  /^tar xzf target\/dist\/|^mkdir -p ~\/\.local\/bin /, // `make check-dist` tries the tarballs too
  /^cd tests\/mcp\/conformance |^npx conformance /, // as tests/mcp/gui-conformance.test.js does
  /^BXP_SOURCE=\w+ cargo test /, // a part of `make test`
  /^cargo install --locked cargo-fuzz|^tests\/(fuzz|bench)\/run/,
];

// Its balance proves the signs, so a draft of it has nothing to guess.
const statement = "Datum;Text;Betrag;Saldo\n02.01.2026;Sparrate;1.250,00;1.250,00\n15.01.2026;Umbuchung;-300,00;950,00\n";
const within = (folder, files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

/** What the reader has at hand when typing this line. */
function filesFor(line) {
  if (/history\.csv|trading212/.test(line)) return { "history.csv": read("tests/library/trading212/old-layout.csv") };
  const drafted = line.match(/(?:--draft|inspect) (\S+)/)?.[1];
  if (drafted) return { [drafted]: statement };
  const files = brokerFiles({ id: line.match(/--template (\w+)/)?.[1] });
  return { ...files, ...within("books", files), ...within("Downloads", files) };
}

async function opensTheApp(t, line, folder) {
  const [, config] = line.match(/^bxp-gui (\S+)$/);
  const app = await startApp({ config: join(folder, config) });
  t.after(() => app.stop());
  assert.equal((await app.health()).config_loaded, true);
}

/** `make` says what it would do. */
const isATarget = (line) => assert.equal(spawnSync("bash", ["-c", line.replace("make", "make -n")], { cwd: root }).status, 0, line);

function succeeds(line, folder) {
  assert.match(line, /\bbxp-(cli|mcp)\b/, "no test knows how to run this line");
  const { status, stdout, stderr } = shell(line, folder);
  assert.equal(status, 0, `${line}\n${stderr}`);
  assert.doesNotMatch(stdout, /records: 0 read|"isError":true|"error":\{/, line);
  assert.ok(stdout || /[<>]/.test(line), `${line} printed nothing`);
}

const commands = (page) =>
  blocks(page, "sh")
    .flatMap((block) => block.split("\n"))
    .map((line) => line.replace(/(^|\s+)# .*/, ""))
    .filter((line) => line && !NOT_RUN_HERE.some((pattern) => pattern.test(line)));

for (const page of PAGES.filter((page) => commands(page).length > 0)) {
  test(`the commands of ${page} work`, async (t) => {
    let folderToKeep;
    for (const line of commands(page)) {
      const folder = folderToKeep ?? scratch(filesFor(line));
      if (line.startsWith("make ")) isATarget(line);
      else if (line.startsWith("bxp-gui ")) await opensTheApp(t, line, folder);
      else succeeds(line, folder);
      // The next line needs the config or the book that this one has made.
      folderToKeep = /> bxp-cli\.json$|^bxp-cli (add|status|sync)\b/.test(line) ? folder : undefined;
    }
  });
}

test("the command line prints what its page shows", () => {
  const [progress, finding, debug] = blocks("docs/reference/cli.md", "text");
  const timeless = (text) => text.replace(/time:[\d.]+s/g, "").trim();
  const { stdout, stderr } = shell("bxp-cli", scratch(brokerFiles({ fee: "n/a" })));
  assert.equal(timeless(stdout), timeless(progress));
  assert.ok(stderr.includes(finding), stderr);

  const debugged = shell("bxp-cli --debug", scratch(brokerFiles({ fee: "n/a", keys: "row_rules_debug_missing: true," })));
  for (const sample of debug.split(/^.*<expression>.*\n/m)) assert.ok(debugged.stdout.includes(sample), debugged.stdout);
});
