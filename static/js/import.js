// The IMPORT tab: takes dropped files, sends the person's choices, and draws the review anew after each.

import { element, elements, on, when } from "./dom.js";
import { beforeActing, coalesced, command, get, post, show } from "./requests.js";
import { currentTab, showTab } from "./tabs.js";
import { toast } from "./toast.js";

const tab = element("#import");
/** Which activities are listed. */
const place = { page: "1", kind: "" };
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
  Object.assign(place, { page: "1", kind: "" });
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

on("change", "#import-choices", async (form, { target }) => {
  const choices = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (form)));
  const isTaken = await change(() => command("set_import_choices", choices));
  // The page never shows a choice that is not in effect.
  if (!isTaken && target instanceof HTMLInputElement) target.value = target.defaultValue;
});

on("change", "[data-symbol]", async (target) => {
  const field = /** @type {HTMLInputElement} */ (target);
  const values = { key: field.dataset.symbol, ticker: field.value };
  if (!(await change(() => command("map_symbol", values)))) field.value = field.defaultValue;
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

// Leaving a field for the button sends its change, and the file must have it.
on("click", "#import a[download]", async (link, event) => {
  if (!unfinished || !event.isTrusted) return;
  event.preventDefault();
  const { id } = link;
  if (!(await changes)) return;
  await draw();
  document.getElementById(id)?.click();
});

beforeActing(() => changes);
on("htmx:after:settle", "*", (target) => target === tab && refresh());
for (const name of ["import", "shown:import"]) when(name, refresh);
when("done:customize", ({ folder }) => toast(`The template and copies of its files are in ${folder}`, "ok"));
when("downloaded", ({ path }) => (path ? toast(`Saved as ${path}`, "ok") : toast("The download could not be saved.")));
