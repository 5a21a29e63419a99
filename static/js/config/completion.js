import * as cm from "../../vendor/codemirror.js";
import { ask } from "../requests.js";

/** @typedef {{ kind: string, label: string, insert: string, snippet: string | null, detail: string, description: string }} Offer */

/** Unasked, the list opens only in a word, after `[`, `$` or an opening quote, and where `LOOKUP` starts. */
const INVITING = /([\p{L}\d_$[]|[(,]\s*'|LOOKUP\()$/iu;

/** @param {Offer} offer */
function option({ kind, label, insert, snippet, detail, description }) {
  return {
    label,
    type: kind,
    detail: detail.startsWith(label) ? detail.slice(label.length) : detail,
    info: description.replaceAll("`", "") || undefined,
    apply: snippet ? cm.snippet(snippet) : insert,
  };
}

/**
 * At the end of an argument, goes past the next comma or closing bracket.
 * @param {import("@codemirror/view").EditorView} view
 */
function leaveArgument(view) {
  const { to } = view.state.selection.main;
  const [end] = view.state.sliceDoc(to).match(/^['\]]?\s*(\)|,\s*)/) ?? [];
  if (end) view.dispatch({ selection: { anchor: to + end.length } });
  return Boolean(end);
}

/**
 * The engine's completions, for the expression that stands at `path()`.
 * @param {() => string[]} path
 */
export function completion(path) {
  /** @param {import("@codemirror/autocomplete").CompletionContext} context */
  async function offers({ state, pos: caret, explicit }) {
    if (!explicit && !INVITING.test(state.sliceDoc(0, caret))) return null;
    const found = await ask("/expression/complete", { path: path(), source: state.doc.toString(), caret });
    return found ? { from: found.from, to: found.to, filter: false, options: found.items.map(option) } : null;
  }
  return [
    cm.autocompletion({ override: [offers], icons: false, optionClass: ({ type }) => `offer-${type}` }),
    cm.keymap.of([{ key: "Tab", run: (view) => cm.acceptCompletion(view) || leaveArgument(view) }]),
  ];
}
