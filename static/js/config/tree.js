// The tree's folds, search and selection. The server renders the lines that they leave in sight.

import { announce, element, elements, on, stepThrough, when } from "../dom.js";
import { coalesced, post, show } from "../requests.js";
import { follow } from "./following.js";
import { previewTemplateAt } from "./output.js";

/** @typedef {{ path: string[], open: boolean, deep?: boolean, at?: string }} Fold */

const tree = element("#tree");
/** @type {HTMLInputElement} */
const search = element("#tree-search");
/** @type {Map<string, Fold>} */
const ownFolds = new Map();
/** What is found is folded apart, so that the tree is as it was when the search ends. @type {Map<string, Fold>} */
const searchFolds = new Map();
/** As JSON. */
let selectedPath = "[]";

const folds = () => (search.value ? searchFolds : ownFolds);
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

export const selected = () => nearest(JSON.parse(selectedPath));

/** The revision that the lines show. */
export const shownRevision = () => /** @type {HTMLElement | null} */ (tree.firstElementChild)?.dataset.revision;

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

export const refreshTree = coalesced(async () => {
  if (element("#tree-pane").hidden) return;
  const html = await post("/config/tree", { folds: [...folds().values()], search: search.value });
  if (html === undefined) return;
  const [hadFocus, path] = [document.activeElement?.matches("#tree [role=treeitem]"), selectedPath];
  await show(tree, html);
  selectedPath = path;
  markSelected();
  if (hadFocus) selected()?.focus({ preventScroll: true });
});

/** @param {HTMLElement} item */
function select(item) {
  selectedPath = item.dataset.path ?? "[]";
  markSelected();
  previewTemplateAt(pathOf(item));
}

/**
 * @param {string[]} path
 * @param {Partial<Fold>} change
 */
function fold(path, change) {
  const key = JSON.stringify(path);
  folds().set(key, { path, open: true, ...folds().get(key), ...change });
}

/**
 * Unfolds the way to a node, and selects it.
 * @param {string[]} path
 * @param {boolean} keepsSearch
 */
export async function reveal(path, keepsSearch = false) {
  if (!keepsSearch) search.value = "";
  path.forEach((child, depth) => fold(path.slice(0, depth), { open: true, ...(!child.startsWith("$comm_") && { at: child }) }));
  await refreshTree();
  const item = nearest(path);
  if (!item) return undefined;
  select(item);
  item.scrollIntoView({ block: "nearest" });
  return item;
}

/** @param {HTMLElement} item */
export function unfoldAll(item) {
  const path = pathOf(item);
  for (const [key, inner] of folds()) {
    if (path.every((segment, depth) => inner.path[depth] === segment)) folds().delete(key);
  }
  fold(path, { deep: true });
  return refreshTree();
}

/**
 * @param {HTMLElement} item
 * @param {boolean} open
 */
export function setOpen(item, open) {
  fold(pathOf(item), { open, deep: false });
  return refreshTree();
}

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
  fold(pathOf(/** @type {HTMLElement} */ (button.parentElement)).slice(0, -1), { at: button.dataset.at });
  refreshTree();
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
  searchFolds.clear();
  refreshTree();
});

search.addEventListener("keydown", async (event) => {
  if (event.key === "Escape") {
    (await reveal(JSON.parse(selectedPath)))?.focus();
  } else if (event.key === "ArrowDown" || event.key === "Enter") {
    event.preventDefault();
    await refreshTree.pending();
    (items().find((item) => item.dataset.editor) ?? items()[0])?.focus();
  }
});

when("another-config", () => {
  ownFolds.clear();
  [search.value, selectedPath] = ["", "[]"];
  refreshTree();
});
follow(["workspace", "preview", "returned"], refreshTree);
