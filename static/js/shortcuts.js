// A shortcut presses the button with its `data-shortcut`, so it does nothing while that is greyed.

import { refreshToolbar } from "./config/toolbar.js";
import { announce, isTextField } from "./dom.js";
import { sendUnsent } from "./requests.js";
import { currentTab } from "./tabs.js";

/** @type {{ name: string, keys: string[], reach: "anywhere" | "what_is_edited" | "tree" }[]} */
const SHORTCUTS = JSON.parse(document.body.dataset.shortcuts ?? "[]");
/** @type {Record<string, string>} */
const KEY_NAMES = { "+": "Plus", "=": "Plus", "-": "Minus", ArrowUp: "Up", ArrowDown: "Down" };
/** The others act once, however long the keys are held. */
const REPEATING = /^(undo|redo|zoom|move)/;
const IS_MAC = /Mac/.test(navigator.platform);

/** @param {KeyboardEvent} event */
function chord({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  // Alt on a Mac, and keyboards without Latin letters, give other characters than the key's own.
  const own = /^[ -~]+$/.test(key) ? key : code.replace(/^Key|^Digit/, "");
  const name = KEY_NAMES[own] ?? (own.length === 1 ? own.toUpperCase() : own);
  const needsShift = /^[^a-z]$/i.test(own);
  const held = [(IS_MAC ? metaKey : ctrlKey) && "Ctrl", altKey && "Alt", shiftKey && !needsShift && "Shift"];
  return [...held.filter(Boolean), name].join("+");
}

/** @param {KeyboardEvent} event */
async function press(event) {
  const keys = event.key && chord(event);
  const shortcut = SHORTCUTS.find((shortcut) => shortcut.keys.includes(keys));
  if (!shortcut || event.defaultPrevented) return;
  const isBare = !/Ctrl|Alt/.test(keys);
  const inTree = event.target instanceof Element && event.target.matches("[role=treeitem]");
  const inField = isTextField(event.target);
  if (shortcut.reach === "tree" && (inField || (isBare && !inTree))) return;
  event.preventDefault();
  if (event.repeat && !REPEATING.test(shortcut.name)) return;
  // WebKitGTK binds no keys to a field's own undo and redo.
  if (shortcut.reach === "what_is_edited" && inField) return void document.execCommand(shortcut.name);
  if (shortcut.reach === "what_is_edited" && currentTab() !== "config") return;
  if (document.querySelector("dialog:modal") && !shortcut.name.startsWith("zoom")) return;
  if (shortcut.reach === "tree") return announce("row-shortcut", shortcut.name);
  // The button has to be as the last keystroke has left it.
  await sendUnsent();
  await refreshToolbar();
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-shortcut="${shortcut.name}"]`))?.click();
}

document.addEventListener("keydown", press);
