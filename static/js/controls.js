// Controls that need no script of their own. Their attributes say what they do.

import { announce, elements, on } from "./dom.js";
import { afterUnsent } from "./requests.js";
import { toast } from "./toast.js";

/** What acts when it is clicked. With `data-repeats` it does so for each click of a double one. */
const ACTING = ":is([hx-post], [hx-target], [data-row-action], [data-close], [data-folder], [data-file], [data-jump], [data-insert]):not([data-repeats])";

/** @param {import("htmx.org").HtmxRequestCtx} context */
const commandOf = ({ request }) => request.action.match(/^\/command\/(\w+)/)?.[1];

// A control with `hx-post="/command/<name>"` sends its `hx-vals` and its fields as JSON.
document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  const [name, control] = [commandOf(ctx), ctx.sourceElement];
  if (!name) return;
  const fields = /** @type {HTMLInputElement[]} */ (control.matches("select") ? [control] : elements("[name]", control));
  const values = Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
  Object.assign(ctx.request, { body: JSON.stringify({ ...JSON.parse(control.getAttribute("hx-vals") ?? "{}"), ...values }) });
  ctx.request.headers["Content-Type"] = "application/json";
  // An answer is about the draft as the question showed it.
  if (name !== "approve") afterUnsent(ctx);
});

// The reply is no HTML. The event `done:<name>` carries it.
document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  if (!commandOf(ctx) || !ctx.response?.raw.ok) return;
  event.preventDefault();
  announce(`done:${commandOf(ctx)}`, JSON.parse(ctx.text ?? "{}"));
});

/**
 * A text area holds a list.
 * @param {HTMLInputElement} field
 */
function valueOf({ type, value }) {
  if (type === "textarea") return value.split(/\s+/).filter(Boolean);
  if (type === "number") return Number(value);
  return type === "select-one" ? value : value.trim();
}

/** @param {EventTarget | null} target */
const acts = (target) => target instanceof Element && Boolean(target.closest("button, [role=option], [data-jump], [data-folder]")?.closest(ACTING));

// The first click changes what lies under the pointer, so the rest of a double one would act on something else.
let hasActed = false;
for (const type of /** @type {const} */ (["mousedown", "click", "dblclick"])) {
  const guard = (/** @type {MouseEvent} */ event) => {
    if (event.detail === 1 && type === "click") hasActed = acts(event.target);
    if (event.detail < 2 || !hasActed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener(type, guard, { capture: true });
}
on("keydown", "button", (button, event) => event.repeat && event.key === "Enter" && acts(button) && event.preventDefault());

on("click", "[data-copy]", async (button) => {
  try {
    await navigator.clipboard.writeText(button.dataset.copy ?? "");
    toast("Copied.", "ok");
  } catch {
    toast("The browser does not let this page copy. Select the text and copy it yourself.");
  }
});
