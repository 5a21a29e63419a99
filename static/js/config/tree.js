// The tree's folds, search and selection. The server renders the lines that they leave in sight.

import { announce, element, elements, on, stepThrough, when } from "../dom.js";
import { ask, coalesced, post, show } from "../requests.js";
import { follow } from "./following.js";
import { previewTemplateAt } from "./output.js";

/**
 * @typedef {{ path: string[], revision?: number }} Address A node, by its path in that revision or else in the present one.
 * @typedef {Address & { action: "close" | "open" | "open-all" | "turn-to" | "reveal" }} Folding
 */

const tree = element("#tree");
/** @type {HTMLInputElement} */
const search = element("#tree-search");
/** @type {Folding[]} */
let ownFoldings = [];
/** What is found is folded apart, so that the tree is as it was when the search ends. @type {Folding[]} */
let searchFoldings = [];
/** @type {Address} */
let selection = { path: [] };

const foldings = () => (search.value ? searchFoldings : ownFoldings);
const shown = () => /** @type {HTMLElement | null} */ (tree.firstElementChild)?.dataset ?? {};
const items = () => elements("[role=treeitem]", tree);

/** @param {HTMLElement} item @returns {string[]} */
export const pathOf = (item) => JSON.parse(item.dataset.path ?? "[]");

/** @param {string[]} path */
export function itemAt(path) {
  const wanted = JSON.stringify(path);
  return items().findLast((item) => item.dataset.path === wanted);
}

/** The item at `path`, or else the nearest around it. @param {string[]} path @returns {HTMLElement | undefined} */
const nearest = (path) => itemAt(path) ?? (path.length > 0 ? nearest(path.slice(0, -1)) : undefined);

export const selected = () => nearest(selection.path);

/** The revision that the lines show. */
export const shownRevision = () => Number(shown().revision) || undefined;

/** @param {HTMLElement} item @returns {Address} */
export const addressOf = (item) => ({ path: pathOf(item), revision: shownRevision() });

/**
 * The line of a node, wherever that has gone since.
 * @param {Address} address
 * @returns {Promise<HTMLElement | undefined>}
 */
export async function itemOf(address) {
  if (address.revision === shownRevision()) return itemAt(address.path);
  const now = await ask("/config/follow", address);
  if (!now) return undefined;
  if (now.revision !== shownRevision()) await refreshTree();
  return shownRevision() && !element("#tree-pane").hidden ? itemOf(now) : undefined;
}

function markSelected() {
  const chosen = selected();
  for (const item of elements("[aria-selected]", tree)) {
    item.removeAttribute("aria-selected");
    item.tabIndex = -1;
  }
  chosen?.setAttribute("aria-selected", "true");
  if (chosen) chosen.tabIndex = 0;
  announce("tree-changed");
}

/** The server follows the folds and the selection to where their nodes are now, and sends them back. */
export const refreshTree = coalesced(async () => {
  if (element("#tree-pane").hidden) return;
  const [list, sent, earlier] = [foldings(), foldings().length, selection];
  const html = await post("/config/tree", { foldings: list, selected: selection, search: search.value });
  if (html === undefined) return;
  const [hadFocus, latest] = [document.activeElement?.matches("#tree [role=treeitem]"), selection];
  await show(tree, html);
  const { foldings: followed, selected: path } = shown();
  if (followed) list.splice(0, sent, ...JSON.parse(followed));
  selection = path && latest === earlier ? { path: JSON.parse(path), revision: shownRevision() } : latest;
  // The person has chosen another line meanwhile, in the tree as it was.
  if (path && selection.revision !== shownRevision()) refreshTree();
  markSelected();
  if (hadFocus && selection.revision === shownRevision()) selected()?.focus({ preventScroll: true });
});

/** @param {HTMLElement} item */
function select(item) {
  selection = addressOf(item);
  markSelected();
  previewTemplateAt(selection.path);
}

/**
 * @param {Address} address
 * @param {Folding["action"]} action
 */
function fold(address, action) {
  foldings().push({ ...address, action });
  return refreshTree();
}

/**
 * Unfolds the way to a node, and selects it.
 * @param {Address} address
 * @param {boolean} keepsSearch
 */
export async function reveal(address, keepsSearch = false) {
  if (!keepsSearch) search.value = "";
  selection = address;
  await fold(address, "reveal");
  const item = selected();
  if (!item) return undefined;
  select(item);
  item.scrollIntoView({ block: "nearest" });
  return item;
}

/** @param {HTMLElement} item */
export const unfoldAll = (item) => fold(addressOf(item), "open-all");

/**
 * @param {HTMLElement} item
 * @param {boolean} open
 */
export const setOpen = (item, open) => fold(addressOf(item), open ? "open" : "close");

/** @param {HTMLElement} item */
export const isFolded = (item) => item.getAttribute("aria-expanded") === "false";

on("focusin", "#tree [role=treeitem]", select);

on("click", "#tree [aria-expanded]", (item, { target, altKey }) => {
  const part = /** @type {Element} */ (target);
  if (part.closest(".value")) return;
  if (altKey) unfoldAll(item);
  // A click on the key never folds, because it may be the first of two.
  else if (isFolded(item) || !part.closest(".key")) setOpen(item, isFolded(item));
});

on("click", "#tree [data-at]", (button) => {
  const { path, revision } = addressOf(/** @type {HTMLElement} */ (button.parentElement));
  fold({ path: path.with(-1, button.dataset.at ?? ""), revision }, "turn-to");
});

on("keydown", "#tree [role=treeitem]", (item, event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (target !== item || ctrlKey || metaKey || altKey) return;
  const turn = /** @type {HTMLElement | null} */ (key.startsWith("Arrow") ? item.querySelector(`[data-turn=${key}]`) : null);
  const isOpen = item.getAttribute("aria-expanded") === "true";
  if (turn) turn.click();
  else if (key === "ArrowRight" && isFolded(item)) setOpen(item, true);
  else if (key === "ArrowRight") stepThrough(items(), item, isOpen ? "ArrowDown" : "")?.focus();
  else if (key === "ArrowLeft" && isOpen) setOpen(item, false);
  else if (key === "ArrowLeft") nearest(pathOf(item).slice(0, -1))?.focus();
  else if (stepThrough(items(), item, key)) stepThrough(items(), item, key)?.focus();
  else return;
  event.preventDefault();
});

search.addEventListener("input", () => {
  searchFoldings = [];
  refreshTree();
});

search.addEventListener("keydown", async (event) => {
  if (event.key === "Escape") {
    (await reveal(selection))?.focus();
  } else if (event.key === "ArrowDown" || event.key === "Enter") {
    event.preventDefault();
    await refreshTree.pending();
    (items().find((item) => item.dataset.editor) ?? items()[0])?.focus();
  }
});

when("another-config", () => {
  [ownFoldings, search.value, selection] = [[], "", { path: [] }];
  refreshTree();
});
follow(["workspace", "preview", "returned"], refreshTree);
