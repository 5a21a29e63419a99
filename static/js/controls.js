// Controls that need no script of their own. Their attributes say what they do.

import { announce, elements, on } from "./dom.js";
import { command, sendUnsent } from "./requests.js";
import { toast } from "./toast.js";

/**
 * Runs the control's `data-command`. Then the event `done:<command>` carries its reply.
 * @param {HTMLElement} control
 * @param {object} values
 */
async function act(control, values = {}) {
  const { command: name = "", arguments: given = "{}", revision } = control.dataset;
  // An answer is about the draft as the question showed it.
  if (name !== "approve") await sendUnsent();
  const reply = await command(name, { ...JSON.parse(given), ...values }, revision);
  if (reply) announce(`done:${name}`, reply);
}

on("click", "button[data-command]", (button) => act(button));

on("change", "select[data-command]", (target) => {
  const select = /** @type {HTMLSelectElement} */ (target);
  act(select, { [select.name]: select.value });
});

on("submit", "form[data-command]", (form, event) => {
  event.preventDefault();
  const fields = /** @type {HTMLInputElement[]} */ (elements("[name]", form));
  act(form, Object.fromEntries(fields.map((field) => [field.name, valueOf(field)])));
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
