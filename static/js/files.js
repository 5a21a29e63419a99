// The file dialog. The filter keeps the focus, and the arrow keys choose in the list.

import { closeDialog } from "./dialogs.js";
import { element, elements, on, stepThrough, when } from "./dom.js";
import { ask, coalesced, command, get, show } from "./requests.js";
import { currentTab, showTab } from "./tabs.js";

/** Where the person is going, until the dialog shows it. */
let destination = "";

const state = () => element("#files").dataset;
const options = () => elements("#file-list [role=option]");
const chosen = () => options().find((option) => option.getAttribute("aria-selected") === "true");
const filter = () => /** @type {HTMLInputElement} */ (element("#file-filter"));
const nameField = () => /** @type {HTMLInputElement | null} */ (document.querySelector("#file-name"));

const refresh = coalesced(async () => {
  const { purpose = "", shown = "" } = state();
  const all = element("#all-files").getAttribute("aria-checked") ?? "";
  const folder = destination || shown;
  const html = await get(`/files?${new URLSearchParams({ purpose, folder, all, filter: filter().value })}`);
  if (destination === folder) destination = "";
  if (html === undefined || !document.querySelector("#files")) return;
  const [focused, pastedBefore] = [document.activeElement, nameField()?.dataset.pasted];
  await show(element("#dialog > .dialog"), html);
  // htmx gives the focus to the field with `autofocus`, even in the middle of a word in another.
  if (focused instanceof HTMLInputElement) focused.focus();
  choose(options()[0]);
  // A path in the filter names the file too.
  const field = nameField();
  if (field && field.dataset.pasted !== pastedBefore) field.value = field.dataset.pasted ?? field.defaultValue;
});

/** @param {HTMLElement | undefined} option */
function choose(option) {
  options().forEach((other) => other.setAttribute("aria-selected", String(other === option)));
  if (!option) return;
  filter().setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

/** @param {string} path */
async function finish(path) {
  if (!(await command(state().endsIn ?? "", { path }))) return;
  closeDialog();
  if (currentTab() !== "runner") showTab("config");
}

/** @param {{ folder?: string, file?: string, name?: string }} place */
function enter({ folder, file, name = "" } = {}) {
  const field = nameField();
  if (folder) {
    [destination, filter().value] = [folder, ""];
    filter().focus();
    refresh();
  } else if (file && field) {
    field.value = name;
    field.focus();
  } else if (file) {
    finish(file);
  }
}

when("shown:dialog", () => {
  if (!document.querySelector("#files")) return;
  choose(options()[0]);
  nameField()?.setSelectionRange(0, nameField()?.value.lastIndexOf(".") ?? 0);
});

on("click", "#files :is([data-folder], [data-file])", ({ dataset }) => enter(dataset));
on("input", "#file-filter", refresh);
when("done:pin_folder", refresh);
when("done:copy_examples", ({ path }) => finish(path));

on("click", "#all-files", (toggle) => {
  toggle.setAttribute("aria-checked", String(toggle.getAttribute("aria-checked") !== "true"));
  refresh();
});

on("keydown", "#file-filter", async (_, event) => {
  const isTyping = filter().value !== "";
  const next = stepThrough(options(), chosen(), event.key);
  if (next && !(isTyping && ["Home", "End"].includes(event.key))) {
    event.preventDefault();
    choose(next);
  } else if (event.key === "Backspace" && !isTyping && !event.repeat) {
    enter(element("#folder-up").dataset);
  } else if (event.key === "Enter") {
    event.preventDefault();
    await refresh.pending();
    const isPasted = nameField()?.dataset.pasted && !chosen()?.dataset.folder;
    if (isPasted) await confirmName();
    else enter(chosen()?.dataset);
  }
});

async function confirmName() {
  const field = /** @type {HTMLInputElement} */ (nameField());
  const named = await ask(`/files/named?${new URLSearchParams({ folder: state().shown ?? "", name: field.value })}`, undefined, { method: "GET" });
  if (named?.file) return finish(named.file);
  if (!named) return;
  field.value = field.defaultValue;
  enter(named);
}

on("submit", "#file-choice", async (_, event) => {
  event.preventDefault();
  await refresh.pending();
  if (nameField()) await confirmName();
  else enter(chosen()?.dataset);
});
