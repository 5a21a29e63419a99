// Controls that need no script of their own. Their attributes say what they do.

import { announce, elements, on } from "./dom.js";
import { beforeActing, command, sendUnsent } from "./requests.js";
import { toast } from "./toast.js";

/** What a drop-down has chosen must be in effect before a button acts on it. */
let choosing = Promise.resolve();
beforeActing(() => choosing);

/**
 * Runs the control's `data-command`. Then the event `done:<command>` carries its reply.
 * @param {HTMLElement} control
 * @param {object} values
 */
async function act(control, values = {}) {
  const { command: name = "", arguments: given = "{}", revision } = control.dataset;
  const reply = await command(name, { ...JSON.parse(given), ...values }, revision);
  if (reply) announce(`done:${name}`, reply);
}

on("click", "button[data-command]", async (button) => {
  // An answer is about the draft as the question showed it.
  if (button.dataset.command !== "approve") await sendUnsent();
  await act(button);
});

on("change", "select[data-command]", (target) => {
  const select = /** @type {HTMLSelectElement} */ (target);
  const values = { [select.name]: select.value };
  choosing = choosing.then(() => act(select, values));
});

on("submit", "form[data-command]", async (form, event) => {
  event.preventDefault();
  const fields = /** @type {HTMLInputElement[]} */ (elements("[name]", form));
  const values = Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
  await sendUnsent();
  await act(form, values);
});

/**
 * A text area holds a list.
 * @param {HTMLInputElement} field
 */
function valueOf({ type, value }) {
  if (type === "textarea") return value.split(/\s+/).filter(Boolean);
  return type === "number" ? Number(value) : value.trim();
}

on("click", "[data-copy]", async (button) => {
  try {
    await navigator.clipboard.writeText(button.dataset.copy ?? "");
    toast("Copied.", "ok");
  } catch {
    toast("The browser does not let this page copy. Select the text and copy it yourself.");
  }
});
