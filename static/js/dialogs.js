// The one dialog that the person opens, and above it the one for the app's questions.

import htmx from "../vendor/htmx.js";
import { announce, element, isTextField, on, when } from "./dom.js";
import { afterUnsent, coalesced, command, get } from "./requests.js";
import { placeToasts } from "./toast.js";

/** @type {HTMLDialogElement} */
const dialog = element("#dialog");
/** @type {HTMLDialogElement} */
const question = element("#question");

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

/**
 * A key that was meant for something else must not answer. So a question that the person has not asked for
 * puts the focus on no button, and leaves it alone altogether while it is in a text field.
 * @param {string} html
 */
function present(html) {
  const frame = element(":scope > .dialog", question);
  frame.innerHTML = html;
  htmx.process(frame);
  const isUnasked = Boolean(frame.querySelector("[data-unasked]"));
  if (isUnasked && isTextField(document.activeElement) && !dialog.open) {
    question.open = true;
    return;
  }
  if (!question.matches(":modal")) {
    question.open = false;
    question.showModal();
  }
  element(isUnasked ? "h2" : "button", frame).focus();
  placeToasts();
}

when(
  "questions",
  coalesced(async () => {
    const html = await get("/question");
    if (!html?.trim()) question.close();
    else if (!html.includes(`data-question="${shownQuestion()}"`)) present(html);
  }),
);

on("mousedown", "#question:not(:modal)", (_, event) => event.preventDefault());
when("disconnected", () => question.close());

question.addEventListener("cancel", (event) => {
  event.preventDefault();
  command("approve", { id: Number(shownQuestion()), allow: false });
});
