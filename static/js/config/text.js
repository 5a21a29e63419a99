// The text view. What is typed becomes the draft after a short pause.

import * as cm from "../../vendor/codemirror.js";
import { element, on, when } from "../dom.js";
import { ask, beforeActing, coalesced, command } from "../requests.js";
import { CodeInput, isTyped } from "./code-input.js";
import { follow } from "./following.js";

const PAUSE_MILLISECONDS = 300;

const pane = element("#text-pane");
const conflict = element("#text-conflict");
/** The draft that the typing started from. */
let base = { revision: 0, text: "", lineEnd: "\n", isOpen: false };
/** @type {import("./code-input.js").Underline[]} */
let underlines = [];
let pause = 0;

const input = new CodeInput(element("#text-editor"), "The config's text", [
  cm.lineNumbers(),
  cm.placeholder("Open a config, and its text appears here."),
  cm.EditorState.changeFilter.of((change) => base.isOpen || !change.annotation(cm.Transaction.userEvent)),
  cm.EditorView.updateListener.of((update) => {
    if (!isTyped(update)) return;
    clearTimeout(pause);
    pause = setTimeout(exchange, PAUSE_MILLISECONDS);
  }),
]);

const hasUnsent = () => input.text !== base.text;

/** Sends what has been typed, then takes the draft as it is now. */
const exchange = coalesced(async () => {
  clearTimeout(pause);
  let isRefused = false;
  if (hasUnsent() && conflict.hidden) {
    const text = input.text;
    const reply = await command("replace_text", { text: text.replaceAll("\n", base.lineEnd) }, base.revision);
    if (reply) base = { ...base, text, revision: reply.revision };
    isRefused = !reply;
  }
  const draft = await ask("/config/text", {});
  if (!draft) return;
  if (hasUnsent() && input.text !== draft.text) {
    if (isRefused && draft.text !== base.text) conflict.hidden = false;
    // Typing has gone on, and its own pause will send it.
    if (!isRefused && conflict.hidden) pause = setTimeout(exchange, PAUSE_MILLISECONDS);
    return;
  }
  [base, underlines, conflict.hidden] = [draft, draft.underlines, true];
  input.follow(draft.text);
  if (draft.marks) input.colour(draft.marks);
  input.underline(underlines);
});

export async function refreshText() {
  if (!pane.hidden) await exchange();
}

export function goToError() {
  const anchor = Math.min(underlines.find(({ severity }) => severity === "error")?.from ?? 0, input.text.length);
  input.view.dispatch({ selection: { anchor }, effects: cm.EditorView.scrollIntoView(anchor, { y: "center" }) });
  input.view.focus();
}

on("click", "#text-keep", async () => {
  base = (await ask("/config/text", {})) ?? base;
  conflict.hidden = true;
  exchange();
});

on("click", "#text-drop", () => {
  input.follow(base.text);
  exchange();
});

when("another-config", () => {
  if (!hasUnsent()) input.load(base.text, 0);
});
follow(["workspace"], refreshText);
beforeActing(async () => hasUnsent() && exchange());
window.addEventListener("beforeunload", (event) => hasUnsent() && event.preventDefault());
