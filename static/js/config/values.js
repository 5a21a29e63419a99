// The live preview: first on a sample, and after a pause on all rows.

import { element, elements, on } from "../dom.js";
import { coalesced, post, show } from "../requests.js";

const PAUSE_MILLISECONDS = 250;

const pane = element("#values");
let wanted = { path: /** @type {string[]} */ ([]), source: "" };
/** The row in RUNNER from which the person last jumped. @type {{ input: string, number: number } | undefined} */
let origin;
let wholePass = new AbortController();

/**
 * No answer means that the expression is invalid. The last values then stay, dimmed.
 * @param {string | undefined} html
 */
async function present(html) {
  pane.classList.toggle("outdated", !html);
  if (html) await show(pane, html);
}

const refresh = coalesced(async () => {
  const [asked, { signal }] = [{ ...wanted, origin }, wholePass];
  await present(await post("/expression/values", { ...asked, whole: false }));
  if (!pane.querySelector("[data-has-more]") || pane.matches(".outdated")) return;
  setTimeout(async () => {
    const html = await post("/expression/values", { ...asked, whole: true }, { signal });
    if (html && !signal.aborted) await present(html);
  }, PAUSE_MILLISECONDS);
});

on("click", "#runner [data-jump]", (control) => {
  const [row] = control.closest(".row-detail") ? elements("#row-place [data-input]") : [];
  origin = row && { input: row.dataset.input ?? "", number: Number(row.dataset.number) };
});

/**
 * @param {string[]} path
 * @param {string} source
 */
export function showValues(path, source) {
  wholePass.abort();
  [wanted, wholePass] = [{ path, source }, new AbortController()];
  return refresh();
}
