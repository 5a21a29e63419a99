// CodeMirror without a grammar: colours and underlines come from the engine.

import * as cm from "../../vendor/codemirror.js";
import { element } from "../dom.js";

/**
 * @typedef {[from: number, to: number, kind: string]} Mark
 * @typedef {{ from: number, to: number, severity: "error" | "warning" | "info", message: string }} Underline
 * @typedef {import("@codemirror/state").Extension} Extension
 */

/** @type {import("@codemirror/state").StateEffectType<Mark[]>} */
const paint = cm.StateEffect.define();
/** Marks a change that the person did not type. */
const fromElsewhere = cm.Annotation.define();

/** Until new colours arrive, the old ones move with the text. */
const colours = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(painted, { changes, effects }) {
    const marks = effects.find((effect) => effect.is(paint))?.value;
    if (!marks) return painted.map(changes);
    /** @param {Mark} mark */
    const range = ([from, to, kind]) => cm.Decoration.mark({ class: `code-${kind}` }).range(from, to);
    return cm.Decoration.set(marks.filter((/** @type {Mark} */ [from, to]) => from < to).map(range), true);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

/** Left to itself, Chromium carries the colour of replaced text over in an inline style, which the CSP forbids. */
const typingOverSelection = cm.EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export class CodeInput {
  /**
   * @param {HTMLElement} parent
   * @param {string} label
   * @param {Extension} extensions
   */
  constructor(parent, label, extensions) {
    this.extensions = [
      extensions,
      colours,
      typingOverSelection,
      cm.history(),
      cm.keymap.of([{ key: "Enter", run: cm.insertNewlineKeepIndent }, ...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.EditorView.lineWrapping,
      cm.EditorView.cspNonce.of(element("#page-style").nonce ?? ""),
      cm.EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      // A CR that the text already has is kept, and none is brought in.
      cm.EditorState.lineSeparator.of("\n"),
      cm.EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
    ];
    this.view = new cm.EditorView({ parent, extensions: this.extensions });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  get caret() {
    return this.view.state.selection.main.head;
  }

  /**
   * Starts afresh, with no history.
   * @param {string} text
   * @param {number} caret
   */
  load(text, caret = text.length) {
    this.view.setState(cm.EditorState.create({ doc: text, selection: { anchor: caret }, extensions: this.extensions }));
  }

  /**
   * Changes only the stretch that differs, so that the caret and the scroll position stay.
   * @param {string} text
   */
  follow(text) {
    const old = this.text;
    if (old === text) return;
    const most = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < most && old[start] === text[start]) start += 1;
    while (end < most - start && old.at(-1 - end) === text.at(-1 - end)) end += 1;
    const changes = { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
    this.view.dispatch({ changes, annotations: [fromElsewhere.of(true), cm.Transaction.addToHistory.of(false)] });
  }

  /** @param {Mark[]} marks */
  colour(marks) {
    this.view.dispatch({ effects: paint.of(marks) });
  }

  /** @param {Underline[]} underlines */
  underline(underlines) {
    this.view.dispatch(cm.setDiagnostics(this.view.state, underlines));
  }
}

/** @param {import("@codemirror/view").ViewUpdate} update */
export function isTyped(update) {
  return update.docChanged && !update.transactions.some((change) => change.annotation(fromElsewhere));
}
