// The RUNNER tab: follows the run, and ties the chosen file to the grid and the chosen row to its detail.

import { element, elements, on, stepThrough, when } from "../dom.js";
import { coalesced, get, show } from "../requests.js";
import { currentTab } from "../tabs.js";
import { freshOutlook, Grid } from "./grid.js";

/** @type {Map<string, import("./grid.js").Outlook>} */
const outlooks = new Map();
/** @type {Grid | undefined} */
let grid;
/** The query that names the run and the file in the grid. */
let shown = "";
let chosenKey = "";
/** @type {{ file: number, row: number } | undefined} */
let toReveal;
/** @type {string | undefined} */
let selectedRow;

const showRow = coalesced(async () => {
  const html = selectedRow && (await get(`/runner/row?${shown}&row=${selectedRow}`));
  if (html) {
    await show(element("#run-view"), html);
    return showMatchedRule();
  }
  for (const part of elements("[data-of-row], #row-banner")) part.replaceChildren();
  // The overview says why a row cannot be read any more.
  if (selectedRow) refresh();
});

/** It scrolls RULES alone, so that VARIABLES stays where the person has put it. */
function showMatchedRule() {
  const rules = element("#row-rules");
  const [matched] = elements(".matched", rules);
  if (matched) rules.scrollTop = matched.offsetTop - Math.max(element("h3", rules).offsetHeight, (rules.clientHeight - matched.offsetHeight) / 2);
}

/** @param {string | undefined} row */
function selectRow(row) {
  selectedRow = row;
  showRow();
}

/** @param {HTMLElement | undefined} entry the chosen one of FILES */
async function showFile(entry) {
  const run = entry?.closest("ul")?.dataset.run;
  const file = entry?.hasAttribute("data-has-rows") ? `run=${run}&file=${entry.dataset.file}` : "";
  if (file === shown) return;
  const head = (file && (await get(`/runner/grid?${file}`))) ?? "";
  const pane = element("#rows-in");
  const hadFocus = pane.contains(document.activeElement);
  grid?.close();
  grid = undefined;
  shown = head && file;
  pane.innerHTML = head;
  if (!head) return selectRow(undefined);
  const key = entry?.dataset.key ?? "";
  const outlook = outlooks.get(key) ?? freshOutlook();
  outlooks.set(key, outlook);
  grid = new Grid(pane, file, outlook, selectRow);
  if (hadFocus) element("table", pane).focus({ preventScroll: true });
}

const refresh = coalesced(async () => {
  const [view] = elements("#run-view");
  if (!view) return;
  const revealed = toReveal;
  const html = await get(`/runner/overview?${new URLSearchParams(revealed ? { file: String(revealed.file) } : { key: chosenKey })}`);
  if (!html) return;
  await show(view, html);
  // A hidden grid has no size to fill.
  if (currentTab() !== "runner") return;
  const [entry] = elements("[data-file][aria-current]", view);
  await showFile(entry);
  if (revealed && revealed === toReveal) {
    toReveal = undefined;
    chosenKey = entry?.dataset.key ?? "";
    grid?.goTo(revealed.row);
  }
});

/** @param {HTMLElement} entry */
function chooseFile(entry) {
  chosenKey = entry.dataset.key ?? "";
  entry.focus();
  refresh();
}

on("click", "#run-files [data-file]", chooseFile);

on("keydown", "#run-files [data-file]", (entry, event) => {
  const next = stepThrough(elements("#run-files [data-file]"), entry, event.key);
  if (!next) return;
  event.preventDefault();
  chooseFile(next);
});

on("click", "[data-go-to-line]", async ({ dataset }) => {
  const row = await get(`/runner/line?${shown}&line=${dataset.goToLine}`);
  if (row) grid?.goTo(Number(row));
});

on("htmx:after:settle", "*", (target) => target.id === "runner" && refresh());
for (const name of ["run", "workspace", "shown:runner"]) when(name, refresh);
// The person may have changed an input file in another program.
window.addEventListener("focus", refresh);

when("reveal-row", (place) => {
  toReveal = place;
  refresh();
});
