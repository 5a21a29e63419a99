// The expression panel. With no expression of the config in it, it is the playground.

import * as cm from "../../vendor/codemirror.js";
import { element, on, uniqueName, when } from "../dom.js";
import { ask, beforeActing, coalesced, command } from "../requests.js";
import { CodeInput, isTyped } from "./code-input.js";
import { completion } from "./completion.js";
import { follow } from "./following.js";
import { previewedTemplate, previewTemplateAt } from "./output.js";
import { selected } from "./tree.js";
import { showValues } from "./values.js";

/**
 * @typedef {object} Opened
 * @property {string} id Under which the server keeps the text while it is not applied.
 * @property {string} config
 * @property {string[]} path
 * @property {number} revision The one that `path` is of.
 * @property {string} source The config's expression as it was when the typing started.
 */

/** Half-typed text is nearly always invalid, so an error waits for the typing to stop. */
const PAUSE_BEFORE_ERROR_MILLISECONDS = 450;

const conflict = element("#expression-conflict");
/** @type {HTMLButtonElement} */
const applyButton = element("#expression-apply");
/** @type {Opened | undefined} */
let opened;
let playground = "";
/** What the server has yet to hear of, by the expression that it was typed in. @type {Map<Opened | undefined, string>} */
const unsent = new Map();
/** The text that was last found valid, and what `Apply` stores for it. @type {{ typed: string, value: string } | undefined} */
let applicable;
let lastTyped = 0;
let errorPause = 0;

const currentPath = () => opened?.path ?? previewedTemplate();
const isChanged = () => opened !== undefined && input.text !== opened.source;
const isCompleting = () => cm.completionStatus(input.view.state) === "active";

const input = new CodeInput(element("#expression-editor"), "Expression", [
  completion(currentPath),
  cm.placeholder("Type an expression. Ctrl+Space lists what fits."),
  cm.keymap.of([
    { key: "Mod-Enter", run: () => Boolean(apply()) },
    { key: "Escape", run: () => Boolean(opened && cancel()) },
  ]),
  cm.EditorView.updateListener.of((update) => {
    const wasCompleting = cm.completionStatus(update.startState) === "active";
    if (isTyped(update)) {
      lastTyped = performance.now();
      noteText();
      evaluate();
    } else if (update.selectionSet || wasCompleting !== isCompleting()) {
      check();
    }
  }),
]);

/**
 * @param {string} words
 * @param {string} tone
 */
function showState(words, tone = "") {
  Object.assign(element("#expression-state"), { textContent: words, className: `badge ${tone}`, hidden: !words });
}

const check = coalesced(async () => {
  const [source, path] = [input.text, currentPath()];
  const checked = await ask("/expression/check", { path, source, caret: input.caret });
  if (!checked || source !== input.text) return;
  input.colour(checked.marks);
  element("#expression-signature").innerHTML = checked.signature;
  applicable = checked.isValid ? { typed: source, value: checked.oneLine } : undefined;
  applyButton.disabled = !checked.isValid || !isChanged() || !conflict.hidden;
  const isBlank = !opened && !source.trim();
  const showVerdict = () => {
    const isMuted = isBlank || isCompleting();
    input.underline(isMuted ? [] : checked.underlines);
    element("#expression-findings").innerHTML = isMuted ? "" : checked.findings;
    if (isBlank) showState("");
    else if (checked.isValid) showState("valid", "ok");
    else showState(isMuted ? "checking" : "invalid", isMuted ? "" : "error");
  };
  clearTimeout(errorPause);
  const wait = lastTyped + PAUSE_BEFORE_ERROR_MILLISECONDS - performance.now();
  if (checked.isValid || isBlank || wait <= 0) return showVerdict();
  showState("checking");
  errorPause = setTimeout(() => source === input.text && showVerdict(), wait);
});

function evaluate() {
  check();
  showValues(currentPath(), input.text);
}

const send = coalesced(async () => {
  for (const [expression, text] of unsent) {
    unsent.delete(expression);
    if (expression) await command("set_aside", { ...expression, text }, expression.revision);
    else await command("set_playground", { text });
  }
});

/** The server keeps what is typed, so that it outlasts this page and this config's being open. */
function noteText() {
  if (!opened) playground = input.text;
  unsent.set(opened, input.text);
  return send();
}

function showPath() {
  Object.assign(element("#expression-path"), { textContent: opened?.path.slice(2).join(" › ") ?? "", title: opened?.path.join(".") ?? "" });
}

/**
 * @param {Opened} [expression]
 * @param {string} text
 */
function load(expression, text = expression?.source ?? playground) {
  opened = expression;
  input.load(text);
  element("#expression-title").textContent = opened ? "EXPRESSION" : "PLAYGROUND";
  showPath();
  applyButton.hidden = element("#expression-cancel").hidden = !opened;
  applyButton.disabled = conflict.hidden = true;
  if (isChanged()) catchUp();
  else evaluate();
}

/**
 * False where the config has no expression.
 * @param {import("./tree.js").Address} address
 */
async function loadFrom(address) {
  await send.pending();
  const stored = await ask("/expression/source", address);
  if (!stored) return false;
  const { config, path, revision, unapplied } = stored;
  previewTemplateAt(path);
  load({ config, path, revision, id: unapplied?.id ?? uniqueName(), source: (unapplied ?? stored).source }, unapplied?.text);
  return true;
}

/** @param {import("./tree.js").Address} address */
export async function openExpression(address) {
  if (!(await loadFrom(address))) return;
  // A new rule's blank text is there to be filled in.
  if (input.text === "''") input.view.dispatch({ selection: { anchor: 1 } });
  input.view.focus();
}

/** Follows the expression to where it is now, and takes its text unless that would replace what the person has typed. */
const catchUp = coalesced(async () => {
  const shown = opened;
  const stored = shown && (await ask("/expression/source", shown));
  if (shown && shown === opened && stored !== undefined) {
    if (stored === null && !isChanged()) return load();
    if (stored) Object.assign(shown, { path: stored.path, revision: stored.revision });
    if (stored && (!isChanged() || stored.source === input.text)) {
      shown.source = stored.source;
      input.follow(stored.source);
    }
    showPath();
    element("span", conflict).textContent = stored ? `The config has changed meanwhile. Here it now reads: ${stored.source}` : "This expression is no longer in the config.";
    element("#expression-keep").hidden = !stored;
    conflict.hidden = stored?.source === shown.source;
  }
  evaluate();
});

const apply = coalesced(async () => {
  await check();
  const [expression, checked] = [opened, applicable];
  if (!expression || !isChanged() || !conflict.hidden || checked?.typed !== input.text) return;
  const { typed, value } = checked;
  if (value === expression.source || (await command("edit_node", { path: expression.path, value }, expression.revision))) {
    expression.source = value;
    if (expression === opened && input.text === typed) input.follow(value);
    // Typing may have gone on.
    unsent.set(expression, expression === opened ? input.text : value);
    await send();
  }
  await catchUp();
});

/** The versions keep what was typed. */
async function cancel() {
  const [cancelled, wasChanged] = [opened, isChanged()];
  load();
  selected()?.focus();
  await send.pending();
  if (wasChanged) await command("discard_unapplied", { id: cancelled?.id });
}

/** Goes on with what was typed last in the open config. */
async function resume() {
  const { playground: kept = "", address } = (await ask("/expression/latest", {})) ?? {};
  if (!opened && !playground && kept) load(undefined, (playground = kept));
  if (!opened && address) await loadFrom(address);
}

on("click", "#expression-apply", async () => {
  input.view.focus();
  await apply();
});
on("click", "#expression-cancel", cancel);

on("click", "#expression-keep", async () => {
  const shown = opened;
  const stored = await ask("/expression/source", shown);
  if (shown && stored) shown.source = stored.source;
  noteText();
  input.view.focus();
  catchUp();
});

on("click", "[data-insert]", (button) => {
  input.view.dispatch(input.view.state.replaceSelection(button.dataset.insert ?? ""));
  input.view.focus();
});

when("another-template", () => opened || evaluate());
when("another-config", async () => {
  load();
  await send.pending();
  await resume();
});
when("done:discard_unapplied", ({ id }) => id === opened?.id && load());
follow(["workspace", "returned"], catchUp);
beforeActing(() => apply.pending().then(send.pending));
resume();
