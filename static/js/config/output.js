// The output preview. It shows the template that the person is working in.

import { announce, element, on } from "../dom.js";
import { region } from "../requests.js";
import { follow } from "./following.js";

const pane = element("#output");
/** @type {string | undefined} */
let wanted;
/** @type {string | undefined} */
let announced;

const render = region(pane, "/config/output", () => ({ template: wanted }));

/** The path of the template on show, or the empty path. */
export function previewedTemplate() {
  return announced ? ["conversion_templates", announced] : [];
}

async function refresh() {
  await render();
  const shown = /** @type {HTMLElement | null} */ (pane.firstElementChild)?.dataset.template;
  if (shown === announced) return;
  announced = shown;
  announce("another-template");
}

/** @param {string[]} path */
export function previewTemplateAt([section, id]) {
  if (section !== "conversion_templates" || id === undefined || id.startsWith("$") || id === wanted) return;
  wanted = id;
  refresh();
}

follow(["workspace", "preview", "returned"], refresh);
on("change", "#previewed", (select) => previewTemplateAt(["conversion_templates", /** @type {HTMLSelectElement} */ (select).value]));
// The person may have been away to put an export into the folder.
window.addEventListener("focus", () => announce("returned"));
