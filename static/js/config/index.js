// The CONFIG tab, and the ways into it from elsewhere.

import { closeDialog } from "../dialogs.js";
import { element, elements, on, when } from "../dom.js";
import { ask, sendUnsent } from "../requests.js";
import { showTab } from "../tabs.js";
import { toast } from "../toast.js";
import "./adding.js";
import { editValue } from "./editing.js";
import { openExpression } from "./expression.js";
import "./reference.js";
import "./row-actions.js";
import { goToError, refreshText } from "./text.js";
import { refreshToolbar } from "./toolbar.js";
import { refreshTree, reveal } from "./tree.js";

/** @param {string} view `tree` or `text` */
async function showView(view) {
  await sendUnsent();
  for (const button of elements("#view-bar [data-view]")) {
    button.setAttribute("aria-pressed", String(button.dataset.view === view));
  }
  element("#tree-pane").hidden = element("#tree-search").hidden = view !== "tree";
  element("#text-pane").hidden = view !== "text";
  await (view === "tree" ? refreshTree() : refreshText());
}

/** @param {import("./tree.js").Address} address */
async function goTo(address) {
  showTab("config");
  await showView("tree");
  const item = await reveal(address);
  item?.focus();
  return item;
}

on("click", "[data-view]", async (button) => {
  await showView(button.dataset.view ?? "");
  if ("toError" in button.dataset) goToError();
});

on("click", "#tree-search", async (field) => {
  showTab("config");
  if (field.hidden) await showView("tree");
  field.focus();
});

/** @param {import("./tree.js").Address} address */
async function jumpTo(address) {
  await goTo(address);
  await openExpression(address);
}

on("click", "[data-jump]", async (control) => {
  const { jump = "[]", revision } = control.dataset;
  const shown = { path: JSON.parse(jump), revision: Number(revision) || undefined, ofLastRun: Boolean(control.closest("#runner")) };
  const address = await ask("/config/follow", shown);
  if (address === null) toast("That entry is not in the open config any more.", "warning");
  else if (address) await jumpTo(address);
});
for (const command of ["customize", "open_book_config"]) {
  when(`done:${command}`, async ({ path }) => {
    // The toolbar tells the page that another config is open, which closes any expression.
    await refreshToolbar();
    await jumpTo({ path });
  });
}

for (const command of ["add_child", "start_rule"]) {
  when(`done:${command}`, async ({ path, revision }) => {
    closeDialog();
    const item = await goTo({ path, revision });
    if (item && item.dataset.editor !== "boolean") editValue(item);
  });
}

// An agent's work is shown without taking the keyboard from the person.
when("reveal-node", ({ path }) => {
  showTab("config");
  if (path.length > 0) reveal({ path });
});
