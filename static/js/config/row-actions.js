// One bar of actions serves the whole tree. It goes to the line under the pointer, or else to the selected one.

import { openDialog } from "../dialogs.js";
import { element, elements, on, when } from "../dom.js";
import { currentTab } from "../tabs.js";
import { addComment, editTree, rename } from "./editing.js";
import { addressOf, itemOf, pathOf, refreshTree, reveal, selected, unfoldAll } from "./tree.js";

const bar = element("#row-actions");
/** @type {Element | null} */
let hoveredLine = null;
/** Each action starts from the tree that the one before has left. @type {Promise<unknown>} */
let lastAction = Promise.resolve();

/** @type {Record<string, (item: HTMLElement) => unknown>} */
const ACTIONS = {
  add: (item) => openDialog(`/config/add?${new URLSearchParams({ path: item.dataset.path ?? "" })}`),
  unfold: unfoldAll,
  rename,
  "comment-above": (item) => addComment(item, true),
  "comment-beside": (item) => addComment(item, false),
  "move-up": (item) => thenFocus(editTree("move_node", { path: pathOf(item), delta: -1 })),
  "move-down": (item) => thenFocus(editTree("move_node", { path: pathOf(item), delta: 1 })),
  duplicate: (item) => thenFocus(editTree("duplicate_node", { path: pathOf(item) })),
  delete: (item) => thenFocus(remove(item)),
};

/** @param {Promise<unknown>} edit */
async function thenFocus(edit) {
  await edit;
  selected()?.focus();
}

/** The selection goes to the sibling above, or else to the parent. @param {HTMLElement} item */
async function remove(item) {
  const { path, revision } = addressOf(item);
  const all = elements(`#tree [aria-level="${item.getAttribute("aria-level")}"][data-can~=comment-above]`);
  const above = all.findLast((other) => other.compareDocumentPosition(item) & Node.DOCUMENT_POSITION_FOLLOWING);
  const next = above && String(pathOf(above).slice(0, -1)) === String(path.slice(0, -1)) ? pathOf(above) : path.slice(0, -1);
  if (await editTree("delete_node", { path })) await reveal({ path: next, revision }, true);
}

function target() {
  const chosen = selected();
  if (!hoveredLine?.isConnected || (chosen && hoveredLine.contains(chosen))) return chosen;
  return /** @type {HTMLElement | undefined} */ (hoveredLine.firstElementChild ?? undefined);
}

/**
 * @param {HTMLElement | undefined} item
 * @param {string} action
 */
const allows = (item, action) => Boolean(item?.dataset.can?.split(" ").includes(action));

function place() {
  const item = target();
  bar.hidden = !item?.dataset.can;
  if (!item) return;
  for (const button of elements("button", bar)) button.hidden = !allows(item, button.dataset.rowAction ?? "");
  bar.style.top = `${item.getBoundingClientRect().top - element("#tree").getBoundingClientRect().top}px`;
}

/**
 * @param {string} action
 * @param {() => HTMLElement | undefined | Promise<HTMLElement | undefined>} find
 */
function perform(action, find) {
  const run = async () => {
    await refreshTree.pending();
    const item = await find();
    if (!item || !allows(item, action)) return;
    item.focus();
    await ACTIONS[action](item);
  };
  lastAction = lastAction.then(run, run);
}

/** @param {Element | null} line */
function hover(line) {
  if (line === hoveredLine) return;
  hoveredLine = line;
  place();
}

on("pointermove", "#tree .line", hover);
on("keydown", "#tree", () => hover(null));
element("#tree-pane").addEventListener("pointerleave", () => hover(null));
when("tree-changed", place);

on("click", "[data-row-action]", (button) => {
  const item = target();
  const address = item && addressOf(item);
  if (address) perform(button.dataset.rowAction ?? "", () => itemOf(address));
});
when("row-shortcut", (action) => currentTab() === "config" && !element("#tree-pane").hidden && perform(action, selected));
