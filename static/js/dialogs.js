// The one dialog that the person opens, and above it the one for the app's questions.

import htmx from "../vendor/htmx.js";
import { announce, element, on, when } from "./dom.js";
import { coalesced, command, get, sendUnsent } from "./requests.js";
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
  htmx.trigger(content, "htmx:after:settle", {});
  if (!frame.open) frame.showModal();
  /** @type {HTMLElement | null} */ (content.querySelector("[autofocus]"))?.focus();
  placeToasts();
}

/** @param {string} url */
export async function openDialog(url) {
  await sendUnsent();
  const html = await get(url);
  if (html === undefined) return;
  present(dialog, html);
  announce("shown:dialog");
}

export function closeDialog() {
  dialog.close();
}

on("click", "[data-dialog]", (opener) => openDialog(opener.dataset.dialog ?? ""));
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

question.addEventListener("cancel", (event) => {
  event.preventDefault();
  command("approve", { id: Number(shownQuestion()), allow: false });
});
