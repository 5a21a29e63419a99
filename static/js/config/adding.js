// The dialog that adds a child.

import { element, elements, on, when } from "../dom.js";

const choices = () => elements("#dialog .choices button");

on("input", "#key-filter", (field) => {
  const wanted = /** @type {HTMLInputElement} */ (field).value.trim().toLowerCase();
  for (const choice of choices()) choice.hidden = !element("code", choice).textContent.includes(wanted);
  element("#no-key").hidden = choices().some((choice) => !choice.hidden);
});

on("keydown", "#key-filter", (_, event) => {
  const first = choices().find((choice) => !choice.hidden);
  if (event.key === "Enter") first?.click();
  else if (event.key === "ArrowDown") first?.focus();
  else return;
  event.preventDefault();
});

// A variable's name is typed after the `$` that the field starts with.
when("shown:dialog", () => {
  const [name] = /** @type {HTMLInputElement[]} */ (elements("#dialog input[name=key]"));
  name?.setSelectionRange(name.value.length, name.value.length);
});
