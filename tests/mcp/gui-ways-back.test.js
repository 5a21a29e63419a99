// No action drops text without a way back.

import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { AUTO_APPROVE, openShop, seatPerson, shop, SHOP, shopConfig } from "../support/agent.js";
import { replaceFile, scratch, until } from "../support/app.js";
import { view } from "../support/import.js";

const withItem = (expression) => SHOP.replace("UPPER(TRIM([Item]))", expression);
const draftOf = async (app) => (await app.command("get_state", { text: true })).text;
const versionsOf = async (app) => (await app.command("get_overview")).versions;

/** What restoring each of the versions gives. */
async function keptTexts(app) {
  const texts = [];
  for (const id of await versionsOf(app)) {
    await app.command("restore_version", { id }).catch((refusal) => assert.match(refusal.message, /says that already/));
    texts.push(await draftOf(app));
  }
  return texts;
}

test("a save that fails leaves the versions as they were", async (t) => {
  const { app, agent, config, setItem } = await openShop(t, { env: AUTO_APPROVE });
  for (let number = 1; number <= 10; number++) {
    await setItem(`'v${number}'`);
    await agent.call("save");
  }
  const before = await versionsOf(app);
  await setItem("'unsaved'");
  chmodSync(config, 0o444);
  for (let attempt = 0; attempt < 3; attempt++) await assert.rejects(app.command("save"), /read-only/);
  assert.equal(before.length, 10);
  assert.deepEqual(await versionsOf(app), before);
});

test("an undone edit can be redone after the editor has followed another program's change", async (t) => {
  const { app, config, draft, setItem } = await openShop(t);
  await setItem("'ours'");
  replaceFile(config, withItem("'theirs'"));
  await app.command("undo");
  await until(async () => (await draft()) === withItem("'theirs'"));
  await app.command("redo");
  assert.equal(await draft(), withItem("'ours'"));
});

test("what another program overwrites is among the versions, also if no app was running", async (t) => {
  const first = await openShop(t, { env: AUTO_APPROVE });
  replaceFile(first.config, withItem("'theirs'"));
  await until(async () => (await first.draft()) === withItem("'theirs'"));
  await first.setItem("'saved'");
  await first.agent.call("save");
  await first.app.stop();
  replaceFile(first.config, "");
  const { app } = await openShop(t, { config: first.config, home: first.app.home });
  await app.command("restore_version", { id: (await versionsOf(app))[0] });
  assert.deepEqual(await keptTexts(app), [withItem("'saved'"), withItem("'theirs'"), SHOP]);
});

test("recovering or discarding a draft, and exiting over edits, keep what they replace", async (t) => {
  const first = await openShop(t);
  await first.setItem("'crashed'");
  await first.app.stop("SIGKILL");
  const again = { config: first.config, home: first.app.home, env: AUTO_APPROVE };
  const second = await openShop(t, again);
  await second.setItem("'newer'");
  await second.app.command("recover_draft", { recover: true });
  await second.app.stop("SIGKILL");
  const third = await openShop(t, again);
  await third.app.command("recover_draft", { recover: false });
  await third.setItem("'at the exit'");
  await third.agent.call("exit");
  await third.app.exited;
  const { app } = await openShop(t, again);
  assert.equal((await app.command("get_overview")).recovered, null);
  assert.deepEqual(await keptTexts(app), ["'at the exit'", "'crashed'", "'newer'"].map(withItem));
});

test("undo does not show an agent what the file held before it was a config", async (t) => {
  const { agent, app, config } = await openShop(t, { files: { "bxp-cli.json": '{ password: "secret" }' } });
  replaceFile(config, SHOP);
  await until(async () => (await draftOf(app)) === SHOP);
  await agent.call("undo");
  assert.match(await agent.fail("get_state", { text: true }), /not a BXP config/);
});

test("an agent cannot end the person's full run without a word", async (t) => {
  const slow = { data_dir: "in", file_pattern_in: ".csv", input_schema: { $a: "LEN(REPLACE(LPAD([Id], 900, 'x'), 'x', 'yz'))" }, output_schema: { a: "$a" } };
  const templates = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`slow${at}`, { ...slow, file_pattern_out: `.out${at}` }]));
  const files = { "bxp-cli.json": JSON.stringify({ conversion_templates: templates }), "in/orders.csv": `Id\n${"1\n".repeat(200_000)}` };
  const { app, agent } = await openShop(t, { files });
  const person = await seatPerson(app);
  await app.command("start_run", { full: true });
  for (const [name, values] of [["open_config", { path: shopConfig() }], ["exit", {}]]) {
    const [question, answer] = await person.answer(agent.call(name, values), false);
    assert.match(question.text, /full run that is under way will be cancelled/);
    assert.equal(answer.rejected, true);
  }
  await app.command("set_agent_control", { auto_approve: true });
  assert.match((await agent.call("open_config", { path: shopConfig() })).reason, /full run is under way/);
  assert.equal((await agent.call("get_state")).status, "running");
});

test("the person's full run asks before it writes where an agent has pointed it", async (t) => {
  const { app, agent } = await openShop(t);
  const [person, outside] = [await seatPerson(app), scratch({ "orders.csvx": "unrelated" })];
  const unrelated = join(outside, "orders.csvx");
  const ranToTheEnd = () => until(async () => (await agent.call("get_state")).status === "done");
  await agent.call("insert_node", { path: shop(), key: "output_dir", value: outside });
  await agent.call("dry_run");
  await assert.rejects(person.answer(app.command("start_run", { full: true }), false), /cancelled/);
  assert.equal(readFileSync(unrelated, "utf8"), "unrelated");

  const [question] = await person.answer(app.command("start_run", { full: true }), true);
  assert.deepEqual(question.detail.Files, [{ path: unrelated, action: "replace" }]);
  await ranToTheEnd();
  assert.match(readFileSync(unrelated, "utf8"), /SELL/);
  // Neither what has been allowed, nor the person's own choice, nor a folder beside the config is asked about.
  for (const choose of [() => {}, () => app.command("edit_node", { path: shop("output_dir"), value: scratch() }), () => agent.call("edit_node", { path: shop("output_dir"), value: "out" })]) {
    await choose();
    await app.command("start_run", { full: true });
    await ranToTheEnd();
  }
});

test("it asks too if the template only inherits that place", async (t) => {
  const { app, agent } = await openShop(t);
  const [person, outside] = [await seatPerson(app), scratch()];
  await app.command("insert_node", { path: ["conversion_templates"], key: "heir", value: { extends: "shop", file_pattern_out: ".heir" } });
  await app.command("set_template", { template: "heir" });
  await agent.call("insert_node", { path: shop(), key: "output_dir", value: outside });
  const [question] = await person.answer(app.command("start_run", { full: true }), true);
  assert.deepEqual(question.detail.Files, [{ path: join(outside, "orders.heir"), action: "create" }]);
});

/** Whole numbers below a limit, the same ones for the same seed. */
function dice(seed) {
  let state = seed;
  return (limit) => Math.floor(((state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32) * limit);
}

for (const seed of process.env.BXP_SEED?.split(",").map(Number) ?? [1, 2, 3]) {
  test(`every text that was applied, saved or typed can be reached after a mix of everything (seed ${seed})`, async (t) => {
    const { app, agent, config } = await openShop(t, { env: AUTO_APPROVE });
    const [roll, person, configs] = [dice(seed), await seatPerson(app), [config, shopConfig()]];
    const [drafts, typed] = [0, 1].map(() => new Map(configs.map((path) => [path, new Set()])));
    let [open, count, older] = [config, 0, undefined];

    const fresh = () => `'text ${(count += 1)}'`;
    const rules = async () => (await agent.call("get_state", { path: shop("row_rules") })).node;
    const someRule = async () => shop("row_rules", String(roll((await rules()).length)));
    const revision = async () => (await app.command("get_overview")).revision;
    /** The person agrees to every question. */
    async function asPerson(...request) {
      let isOver = false;
      const reply = app.command(...request).catch(({ message }) => assert.doesNotMatch(message, /fault in the app|Bad arguments|no command/));
      reply.finally(() => (isOver = true)).catch(() => {});
      while (!isOver) for (const { id } of await person.questions()) await app.command("approve", { id, allow: true }).catch(() => {});
      return reply;
    }
    const asAnyone = (name, values) => (roll(2) ? asPerson(name, values) : agent.call(name, values));

    const edit = async () => asAnyone("edit_node", { path: [...(await someRule()), "when"], value: fresh() });
    const undo = () => asAnyone("undo");
    const actions = [
      edit,
      edit,
      undo,
      undo,
      () => asAnyone("redo"),
      () => asAnyone("save"),
      () => asAnyone("reload"),
      () => asPerson("reset"),
      async () => asAnyone("move_node", { path: await someRule(), delta: roll(2) ? 1 : -1 }),
      () => asAnyone("insert_node", { path: shop("row_rules"), index: roll(3), value: { when: fresh(), skip: fresh() } }),
      async () => (await rules()).length > 2 && asAnyone("delete_node", { path: await someRule() }),
      async () => asPerson("replace_text", { text: `${await draftOf(app)}// ${fresh()}\n` }),
      async function restore() {
        const versions = await versionsOf(app);
        if (versions.length) await asPerson("restore_version", { id: versions[roll(versions.length)] });
      },
      async function failToSave() {
        const [before, file] = [readFileSync(open, "utf8"), open];
        chmodSync(file, 0o444);
        await asAnyone("save");
        chmodSync(file, 0o644);
        assert.equal(readFileSync(file, "utf8"), before);
      },
      function changeOutside() {
        const file = configs[roll(2)];
        replaceFile(file, readFileSync(file, "utf8").replace(/description: "[^"]*"/, `description: "${fresh()}"`));
      },
      async function openTheOther() {
        open = configs.find((path) => path !== open);
        await asAnyone("open_config", { path: open });
      },
      async function type() {
        const [path, text] = [[...(await someRule()), "when"], fresh()];
        await app.command("set_aside", { id: text, config: open, path, source: "", text });
        typed.get(open).add(text);
      },
      async function editFromAnOlderPage() {
        const [shown, before] = [older, await rules()];
        older = { revision: await revision(), rules: before };
        if (!shown) return;
        const [at, value] = [roll(shown.rules.length), fresh()];
        const reply = await asPerson("edit_node", { path: shop("row_rules", String(at), "when"), value }, { "bxp-revision": shown.revision });
        if (reply) assert.equal(before[reply.edited[3]].when, shown.rules[at].when, "it has replaced what that page showed");
      },
    ];

    for (let step = 0; step < 150; step++) {
      drafts.get(open).add(await draftOf(app));
      await actions[roll(actions.length)]();
      drafts.get(open).add(await draftOf(app));
      // A run looks at the file first, so the watcher's timing plays no part.
      await agent.call("dry_run");
    }

    assert.ok(configs.flatMap((path) => [...drafts.get(path)]).length > 25);
    for (const path of configs) {
      await asPerson("open_config", { path });
      const reached = new Set([await draftOf(app)]);
      for (const name of ["undo", "redo"]) {
        while (await asPerson(name)) reached.add(await draftOf(app));
      }
      const listed = await view(app, "/config/unapplied");
      for (const text of await keptTexts(app)) reached.add(text);
      assert.deepEqual([...drafts.get(path)].filter((text) => !reached.has(text)), []);
      assert.deepEqual([...typed.get(path)].filter((text) => !listed.includes(`${text.slice(1, -1)}&`)), []);
    }
  });
}
