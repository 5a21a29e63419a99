// The IMPORT tab: takes dropped files, sends the person's choices, and draws the review anew after each.

import { closeDialog } from "./dialogs.js";
import { announce, element, elements, on, when } from "./dom.js";
import { beforeActing, coalesced, command, get, post, show } from "./requests.js";
import { currentTab, showTab } from "./tabs.js";
import { toast } from "./toast.js";

const tab = element("#import");
/** Which activities are listed. */
const place = { page: "1", kind: "", account: "", scope: "" };
/** The changes that are on their way, in order. Each says whether it was taken. */
let changes = Promise.resolve(true);
let unfinished = 0;

/**
 * @template T
 * @param {Promise<T>} work
 */
async function busyWith(work) {
  tab.ariaBusy = String(++unfinished > 0);
  try {
    return await work;
  } finally {
    tab.ariaBusy = String(--unfinished > 0);
  }
}

const draw = coalesced(async () => {
  const [view] = elements("#import-view");
  const html = view && (await get(`/import/view?${new URLSearchParams(place)}`));
  if (!html) return;
  const unfolded = elements("details[open]", view);
  await show(view, html);
  for (const details of unfolded) details.toggleAttribute("open", true);
});

// Drawing it reads the whole library, which can wait until the tab is looked at.
const refresh = () => currentTab() === "import" && busyWith(draw());

/** @param {() => Promise<unknown>} send gives undefined if it was refused */
function change(send) {
  changes = busyWith(
    changes.then(async () => {
      const isTaken = (await send()) !== undefined;
      await draw();
      return isTaken;
    }),
  );
  return changes;
}

/** @param {File[]} files */
function add(files) {
  const { mostBytes, mostFiles, tooMuch = "" } = element("#import-picker").dataset;
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > Number(mostBytes) || files.length > Number(mostFiles)) return toast(tooMuch);
  if (!files.length) return;
  const body = new FormData();
  for (const file of files) body.append("file", file);
  Object.assign(place, { page: "1", kind: "", account: "", scope: "" });
  change(() => post("/import/files", body));
}

on("click", "[data-choose-files]", () => element("#import-picker").click());

on("change", "#import-picker", (target) => {
  const picker = /** @type {HTMLInputElement} */ (target);
  add([...(picker.files ?? [])]);
  picker.value = "";
});

/** @param {DragEvent} event */
const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");

// Anywhere in the window: a browser would otherwise leave the editor to show the file.
document.addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  tab.classList.add("dropping");
});

document.addEventListener("dragleave", (event) => event.relatedTarget || tab.classList.remove("dropping"));

document.addEventListener("drop", (event) => {
  tab.classList.remove("dropping");
  if (!event.dataTransfer || !carriesFiles(event)) return;
  event.preventDefault();
  const hasFolder = [...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
  if (hasFolder) return toast("That is a folder. Drop the files in it, or a ZIP of them.");
  showTab("import");
  add([...event.dataTransfer.files]);
});

// On Linux the app's window takes a drop itself.
when("dropped", ({ refusal }) => (refusal ? toast(refusal) : showTab("import")));

on("submit", "#import-choices", (_, event) => event.preventDefault());

on("change", "#import-choices", (form) => {
  const choices = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (form)));
  change(() => command("set_import_choices", choices));
});

/** @param {HTMLInputElement | HTMLSelectElement} field */
function isChanged(field) {
  if (field instanceof HTMLInputElement) return field.value !== field.defaultValue;
  return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
}

/**
 * Runs a form's `data-command` on its `data-values` and its fields. A dialog stays open if that is refused.
 * @param {HTMLElement} form
 * @param {object} answer takes the place of a field
 */
async function submit(form, answer = {}) {
  const { command: name = "", values = "{}", changesOnly } = form.dataset;
  const fields = /** @type {HTMLInputElement[]} */ (elements(":is(input, select)[name]", form));
  const sent = fields.filter((field) => changesOnly === undefined || isChanged(field));
  const given = Object.fromEntries(sent.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]));
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const isTaken = await change(() => command(name, { ...JSON.parse(values), ...given, ...answer }));
  form.ariaBusy = null;
  if (isTaken && form.closest("dialog")) closeDialog();
}

on("submit", "form[data-command]", (form, event) => {
  event.preventDefault();
  submit(form);
});

on("click", "[data-answer]", (target, event) => {
  const { form, name, value } = /** @type {HTMLButtonElement} */ (target);
  // The second click of a double one would answer the next question.
  if (form && event.detail < 2) submit(form, { [name]: value });
});

on("change", "[data-mapping]", async (target) => {
  const field = /** @type {HTMLInputElement} */ (target);
  const values = { ...JSON.parse(field.dataset.mapping ?? "{}"), value: field.value };
  // The page never shows a choice that is not in effect.
  if (!(await change(() => command("change_mapping", values)))) field.value = field.dataset.value ?? field.defaultValue;
});

on("change", "[data-place]", (target) => {
  Object.assign(place, { page: "1", [target.dataset.place ?? ""]: /** @type {HTMLSelectElement} */ (target).value });
  refresh();
});

on("change", "[data-symbol]", async (target) => {
  const field = /** @type {HTMLInputElement} */ (target);
  const values = { key: field.dataset.symbol, ticker: field.value };
  if (!(await change(() => command("map_symbol", values)))) field.value = field.defaultValue;
});

on("change", "[data-category]", async (target) => {
  const field = /** @type {HTMLInputElement} */ (target);
  const words = field.closest("tr")?.querySelector("input")?.value.trim();
  const values = { key: words || field.dataset.category, category: field.value };
  if (!(await change(() => command("set_category", values)))) field.value = field.defaultValue;
});

on("click", "#import-activities :is([data-kind], [data-page])", ({ dataset: { kind = place.kind, page = "1" } }) => {
  Object.assign(place, { kind, page });
  element("#import-activities .table-card").scrollTop = 0;
  refresh();
});

on("change", "#activity-page", async (target) => {
  const field = /** @type {HTMLInputElement} */ (target);
  place.page = field.value.replace(/\D/g, "").slice(0, 9) || "1";
  await refresh();
  field.value = field.defaultValue;
});

/** @param {string} revision of the import as it is shown */
async function deliver(revision) {
  const synced = await command("sync_book", { revision: Number(revision) });
  for (const path of synced?.delivery?.files ?? []) {
    const href = `/import/delivered?${new URLSearchParams({ path })}`;
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  }
  if (synced) element("#import-body").scrollTop = 0;
  return synced;
}

on("click", "[data-deliver]", async (control, event) => {
  if (event.detail > 1) return event.preventDefault();
  const { id, dataset } = control;
  // Leaving a field for the button sends its change, and the file must have it.
  if (unfinished && event.isTrusted) {
    event.preventDefault();
    if (!(await changes)) return;
    await draw();
    document.getElementById(id)?.click();
  } else if (dataset.deliver) {
    change(() => deliver(dataset.deliver ?? ""));
  }
});

beforeActing(() => changes);
on("htmx:after:settle", "*", (target) => target === tab && refresh());
for (const name of ["import", "workspace", "missed", "shown:import"]) when(name, refresh);
when("done:save_mapping", (reply) => reply.path.length && announce("done:customize", reply));
when("downloaded", ({ path }) => (path ? toast(`Saved as ${path}`, "ok") : toast("The download could not be saved.")));

when("done:ask_assistant", async ({ file, prompt }) => {
  const shared = `Agents can now read ${file}.`;
  try {
    await navigator.clipboard.writeText(prompt);
    toast(`${shared} The prompt is copied: paste it to your assistant.`, "ok");
  } catch {
    toast(`${shared} The browser does not let this page copy, so ask your assistant to inspect that file in BXP.`);
  }
});
