// The one dialog that the person opens, and above it the one for the app's questions.

import htmx from "../vendor/htmx.js";
import { announce, element, on, when } from "./dom.js";
import { afterUnsent, coalesced, command, get } from "./requests.js";
import { placeToasts } from "./toast.js";

/** @type {HTMLDialogElement} */
const dialog = element("#dialog");
/** @type {HTMLDialogElement} */
const question = element("#question");

/**
 * @param {HTMLDialogElement} frame
 * @param {string} html
 */
function present(frame, html) {
  const content = element(":scope > .dialog", frame);
  content.innerHTML = html;
  htmx.process(content);
  if (!frame.open) frame.showModal();
  /** @type {HTMLElement | null} */ (content.querySelector("[autofocus]"))?.focus();
  placeToasts();
}

const content = element("#dialog-content");

/**
 * A control does the same with `hx-get` and `hx-target="#dialog-content"`.
 * @param {string} url
 */
export function openDialog(url) {
  return htmx.ajax("GET", url, content);
}

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.target !== content) return;
  // A morph would keep what was typed in the dialog before.
  ctx.swap = "innerHTML settle:0";
  afterUnsent(ctx);
});

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.target !== content || !ctx.response?.raw.ok) return;
  if (!dialog.open) dialog.showModal();
  placeToasts();
  announce("shown:dialog");
});

export function closeDialog() {
  dialog.close();
}

on("click", "[data-close]", (button) => button.closest("dialog")?.close());
on("mousedown", "#dialog", (_, { target }) => target === dialog && dialog.close());
for (const frame of [dialog, question]) frame.addEventListener("close", placeToasts);

const shownQuestion = () => (question.open ? element("[data-question]", question).dataset.question : undefined);

when(
  "questions",
  coalesced(async () => {
    const html = await get("/question");
    if (!html?.trim()) question.close();
    else if (!html.includes(`data-question="${shownQuestion()}"`)) present(question, html);
  }),
);

when("disconnected", () => question.close());

question.addEventListener("cancel", (event) => {
  event.preventDefault();
  command("approve", { id: Number(shownQuestion()), allow: false });
});
