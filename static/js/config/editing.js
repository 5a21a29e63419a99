// Changing a value, a key or a comment where it stands in the tree.

import { element, on, when } from "../dom.js";
import { beforeActing, command } from "../requests.js";
import { openExpression } from "./expression.js";
import { addressOf, isFolded, itemOf, pathOf, refreshTree, reveal, selected, setOpen, shownRevision } from "./tree.js";

/**
 * @typedef {object} Editing
 * @property {import("./tree.js").Address} address
 * @property {HTMLElement | undefined} item Its line, while it has one.
 * @property {string} part What the field covers, within the item.
 * @property {string} initial
 * @property {(text: string) => [name: string, values: object]} edit
 */

/** @type {HTMLTextAreaElement} */
const field = element("#in-place");
/** @type {Editing | undefined} */
let editing;

/**
 * Makes an edit of the tree as shown, and follows the node to where it then is.
 * @param {string} name
 * @param {object} values
 * @param {number | undefined} revision
 */
export async function editTree(name, values, revision = shownRevision()) {
  const reply = await command(name, values, revision);
  const place = reply && name !== "delete_node" && (reply.newPath ?? reply.path);
  const shown = place ? reveal({ path: place }, true) : refreshTree();
  // After a refusal the field has to take keys again at once.
  if (reply) await shown;
  return reply;
}

function position() {
  const item = editing?.item;
  if (!editing || !item) return;
  const [frame, box] = [element("#tree").getBoundingClientRect(), item.getBoundingClientRect()];
  const left = (item.querySelector(editing.part) ?? item).getBoundingClientRect().left - frame.left;
  field.style.setProperty("--left", `${left}px`);
  field.style.top = `${box.top - frame.top}px`;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight}px`;
}

/**
 * @param {HTMLElement} item
 * @param {string} label
 * @param {Pick<Editing, "part" | "initial" | "edit">} how
 */
function begin(item, label, how) {
  editing = { address: addressOf(item), item, ...how };
  Object.assign(field, { hidden: false, value: how.initial, placeholder: label });
  field.setAttribute("aria-label", label);
  // A text area has its own idea of line ends.
  editing.initial = field.value;
  position();
  field.focus();
  field.select();
}

/** @param {boolean} keeps Whether the text is to be stored. */
async function end(keeps) {
  const [ended, hadFocus] = [editing, document.activeElement === field];
  if (!ended) return;
  editing = undefined;
  const isRefused = keeps && field.value !== ended.initial && !(await editTree(...ended.edit(field.value), ended.address.revision));
  if (editing) return;
  if (isRefused && hadFocus) {
    editing = ended;
    return;
  }
  if (document.activeElement === field) selected()?.focus();
  field.hidden = true;
}

/**
 * @param {string} text
 * @param {string} kind
 */
function typed(text, kind) {
  if (kind === "number" && /^\s*-?\d+(\.\d+)?\s*$/.test(text)) return Number(text);
  return kind === "character" && text === "\\t" ? "\t" : text;
}

/** @param {HTMLElement} item */
export function editValue(item) {
  const [path, kind = "", value] = [pathOf(item), item.dataset.editor, item.querySelector(".value")];
  if (!(value instanceof HTMLElement) || !kind) {
    if (item.hasAttribute("aria-expanded")) setOpen(item, true);
  } else if (kind === "expression") {
    openExpression(addressOf(item));
  } else if (kind === "boolean") {
    editTree("edit_node", { path, value: value.getAttribute("aria-checked") !== "true" });
  } else if (kind === "choice") {
    value.focus();
  } else {
    begin(item, kind === "comment" ? "Comment" : "Value", {
      part: ".value",
      initial: value.dataset.text ?? "",
      edit: (text) => (kind === "comment" && !text.trim() ? ["delete_node", { path }] : ["edit_node", { path, value: typed(text, kind) }]),
    });
  }
}

/** @param {HTMLElement} item */
export function rename(item) {
  const path = pathOf(item);
  begin(item, "Key", { part: ".key", initial: element(".key", item).textContent, edit: (key) => ["rename_key", { path, new_key: key, update_uses: true }] });
}

/**
 * @param {HTMLElement} item
 * @param {boolean} above
 */
export function addComment(item, above) {
  const path = pathOf(item);
  const label = above ? "Comment above" : "Comment at the end of the line";
  begin(item, label, { part: ".value, .summary", initial: "", edit: (text) => ["add_comment", { path, text, above }] });
}

/** @param {HTMLElement} part */
const itemAround = (part) => /** @type {HTMLElement} */ (part.closest("[role=treeitem]"));

on("click", "#tree .value:not(select)", (value) => {
  const item = itemAround(value);
  if (value.dataset.child) openExpression({ ...addressOf(item), path: [...pathOf(item), value.dataset.child] });
  else editValue(item);
});
on("dblclick", "#tree [data-can~=rename] > .key", (key) => rename(itemAround(key)));
on("change", "#tree select", (select) => {
  editTree("edit_node", { path: pathOf(itemAround(select)), value: /** @type {HTMLSelectElement} */ (select).value });
});
on("keydown", "#tree select", (select, { key }) => key === "Escape" && itemAround(select).focus());

on("keydown", "#tree [role=treeitem]", (item, event) => {
  if (event.target !== item || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  if (item.hasAttribute("aria-expanded")) setOpen(item, isFolded(item));
  else if (item.dataset.editor) editValue(item);
  else /** @type {HTMLElement | null} */ (item.querySelector(".link"))?.click();
});

field.addEventListener("keydown", (event) => {
  if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  end(event.key === "Enter");
});
field.addEventListener("input", position);
field.addEventListener("blur", () => {
  // Another window, a question or a tab that an agent brings up is no reason to store half a word.
  const isInterrupted = document.activeElement === field || document.querySelector("dialog:modal") || !field.offsetParent;
  if (!isInterrupted) end(true);
});
when("tree-changed", async () => {
  const current = editing;
  if (current) current.item = await itemOf(current.address);
  position();
});
beforeActing(() => end(true));
