// The text view. What is typed becomes the draft after a short pause. If the draft has changed
// meanwhile, the server sets the text aside instead, and shows it here until the person has decided.

import * as cm from "../../vendor/codemirror.js";
import { element, on, uniqueName } from "../dom.js";
import { ask, beforeActing, coalesced, command } from "../requests.js";
import { CodeInput, isTyped } from "./code-input.js";
import { follow } from "./following.js";

const PAUSE_MILLISECONDS = 300;

const pane = element("#text-pane");
const conflict = element("#text-conflict");
/** The draft that the typing started from, and the id under which the text would be set aside. */
let base = { revision: 0, text: "", lineEnd: "\n", config: "", id: "" };
/** @type {import("./code-input.js").Underline[]} */
let underlines = [];
let pause = 0;

const input = new CodeInput(element("#text-editor"), "The config's text", [
  cm.lineNumbers(),
  cm.placeholder("Open a config, and its text appears here."),
  cm.EditorState.changeFilter.of((change) => base.config !== "" || !change.annotation(cm.Transaction.userEvent)),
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
  if (hasUnsent()) {
    const [text, { id, config, lineEnd, revision }] = [input.text, base];
    const reply = await command("replace_text", { text: text.replaceAll("\n", lineEnd), or_set_aside: { id, config } }, revision);
    if (reply === undefined) return;
    base = { ...base, text, revision: reply?.revision ?? 0 };
  }
  const draft = await ask("/config/text", {});
  // If typing has gone on, its own pause will send it.
  if (!draft || hasUnsent()) return;
  if (draft.config === base.config) input.follow(draft.text);
  else input.load(draft.text, 0);
  [base, underlines, conflict.hidden] = [{ ...draft, id: draft.unapplied ?? uniqueName() }, draft.underlines, !draft.unapplied];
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

for (const [button, name] of [["#text-keep", "apply_text"], ["#text-drop", "discard_unapplied"]]) {
  on("click", button, async () => {
    await exchange();
    if (!conflict.hidden) await command(name, { id: base.id });
  });
}

follow(["workspace"], refreshText);
beforeActing(async () => hasUnsent() && exchange());
window.addEventListener("beforeunload", (event) => hasUnsent() && event.preventDefault());
