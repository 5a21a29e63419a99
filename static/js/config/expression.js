// The expression panel. With no expression of the config in it, it is the playground.

import * as cm from "../../vendor/codemirror.js";
import { element, on, when } from "../dom.js";
import { ask, coalesced, command } from "../requests.js";
import { toast } from "../toast.js";
import { CodeInput, isTyped } from "./code-input.js";
import { completion } from "./completion.js";
import { follow } from "./following.js";
import { previewedTemplate, previewTemplateAt } from "./output.js";
import { openConfig, refreshToolbar } from "./toolbar.js";
import { selected } from "./tree.js";
import { showValues } from "./values.js";

/** @typedef {{ path: string[], source: string, revision: number }} Opened */

/** Half-typed text is nearly always invalid, so an error waits for the typing to stop. */
const PAUSE_BEFORE_ERROR_MILLISECONDS = 450;

const STORAGE_KEY = "unapplied-expressions";

const conflict = element("#expression-conflict");
/** @type {HTMLButtonElement} */
const applyButton = element("#expression-apply");
/** The config's expression as it was when the typing started. @type {Opened | undefined} */
let opened;
/** Text that was left unapplied, by path, to come back to. @type {Map<string, { opened?: Opened, text: string }>} */
let setAside = new Map();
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
  applyButton.disabled = !checked.isValid || !isChanged();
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

/** @param {Opened | undefined} expression */
const keyOf = (expression) => JSON.stringify(expression?.path ?? null);

/** What is set aside, and the panel's own text if it is unapplied. */
function unapplied() {
  const all = new Map(setAside);
  return isChanged() || (!opened && input.text) ? all.set(keyOf(opened), { opened, text: input.text }) : all;
}

/** @param {Opened | undefined} expression */
function load(expression) {
  setAside = unapplied();
  const earlier = setAside.get(keyOf(expression));
  setAside.delete(keyOf(expression));
  opened = earlier?.opened ?? expression;
  input.load(earlier?.text ?? opened?.source ?? "");
  element("#expression-title").textContent = opened ? "EXPRESSION" : "PLAYGROUND";
  Object.assign(element("#expression-path"), { textContent: opened?.path.slice(2).join(" › ") ?? "", title: opened?.path.join(".") ?? "" });
  applyButton.hidden = element("#expression-cancel").hidden = !opened;
  applyButton.disabled = conflict.hidden = true;
  if (earlier?.opened) catchUp();
  else evaluate();
}

/**
 * Does nothing where the config has no expression.
 * @param {string[]} path
 */
export async function openExpression(path) {
  const stored = await ask("/expression/source", { path });
  if (!stored) return;
  previewTemplateAt(path);
  load({ path, ...stored });
  // A new rule's blank text is there to be filled in.
  if (input.text === "''") input.view.dispatch({ selection: { anchor: 1 } });
  input.view.focus();
}

/** Follows the draft, unless that would replace what the person has typed. */
const catchUp = coalesced(async () => {
  const shown = opened;
  const stored = shown && (await ask("/expression/source", { path: shown.path }));
  if (shown && shown === opened && stored !== undefined) {
    if (stored === null && !isChanged()) return load(undefined);
    if (stored && (!isChanged() || stored.source === input.text)) {
      opened = { ...shown, ...stored };
      input.follow(stored.source);
      conflict.hidden = true;
    } else if (stored?.source !== shown.source) {
      showConflict(stored);
    } else {
      conflict.hidden = true;
    }
  }
  evaluate();
});

/** @param {{ source: string } | null} stored */
function showConflict(stored) {
  element("span", conflict).textContent = stored ? `The config has changed meanwhile. Here it now reads: ${stored.source}` : "This expression is no longer in the config.";
  element("#expression-keep").hidden = !stored;
  conflict.hidden = false;
}

async function apply() {
  await check();
  if (!opened || !isChanged() || applicable?.typed !== input.text) return;
  const [{ path, source, revision }, { typed, value }] = [opened, applicable];
  const isStored = value === source || (await command("edit_node", { path, value }, revision));
  if (opened?.path !== path) return;
  if (!isStored) return showConflict(await ask("/expression/source", { path }));
  if (input.text === typed) input.follow(value);
  opened = { path, source: value, revision };
  // Typing may have gone on, and its next Apply needs the revision that this one made.
  const stored = await ask("/expression/source", { path });
  if (opened?.path === path && stored?.source === value) opened = { path, ...stored };
  await catchUp();
}

function cancel() {
  input.follow(opened?.source ?? "");
  load(undefined);
  selected()?.focus();
  return true;
}

on("click", "#expression-apply", async () => {
  input.view.focus();
  await apply();
});
on("click", "#expression-cancel", cancel);

on("click", "#expression-keep", async () => {
  const path = opened?.path;
  const stored = await ask("/expression/source", { path });
  if (path && stored) opened = { path, ...stored };
  conflict.hidden = true;
  input.view.focus();
  check();
});

on("click", "[data-insert]", (button) => {
  input.view.dispatch(input.view.state.replaceSelection(button.dataset.insert ?? ""));
  input.view.focus();
});

when("another-template", () => opened || evaluate());
when("another-config", () => {
  input.follow(opened?.source ?? input.text);
  setAside.clear();
  load(undefined);
});
when("done:save", () => isChanged() && toast("The text in the expression panel was not saved: Apply it first.", "warning"));
follow(["workspace", "returned"], catchUp);

// Unapplied text outlasts a reload of the page.
const left = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
refreshToolbar().then(() => {
  if (left && left.config === openConfig) {
    setAside = new Map(left.texts);
    if (left.opened) previewTemplateAt(left.opened.path);
    load(left.opened);
  }
  window.addEventListener("pagehide", () => {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ config: openConfig, opened: isChanged() ? opened : undefined, texts: [...unapplied()] }));
  });
});
