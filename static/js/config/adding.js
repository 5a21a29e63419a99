// The dialog that adds a child.

import { element, elements, on, when } from "../dom.js";

const choices = () => elements("#dialog .choices button");

/** @param {HTMLElement} choice */
const keyOf = (choice) => element("code", choice).textContent;
const wanted = () => /** @type {HTMLInputElement} */ (element("#key-filter")).value.trim().toLowerCase();

/** A key that is typed in full means itself, even if it is there already and so is not on offer. */
function bestChoice() {
  const shown = choices().filter((choice) => !choice.hidden);
  return shown.find((choice) => keyOf(choice) === wanted()) ?? (isPresent() ? undefined : shown[0]);
}

const isPresent = () => wanted() !== "" && (element("#key-filter").dataset.present ?? "").split(" ").includes(wanted());

on("input", "#key-filter", () => {
  for (const choice of choices()) choice.hidden = !keyOf(choice).includes(wanted());
  element("#key-present").hidden = !isPresent();
  element("#no-key").hidden = isPresent() || choices().some((choice) => !choice.hidden);
});

on("keydown", "#key-filter", (_, event) => {
  if (event.key === "Enter") bestChoice()?.click();
  else if (event.key === "ArrowDown") choices().find((choice) => !choice.hidden)?.focus();
  else return;
  event.preventDefault();
});

// A variable's name is typed after the `$` that the field starts with.
when("shown:dialog", () => {
  const [name] = /** @type {HTMLInputElement[]} */ (elements("#dialog input[name=key]"));
  name?.setSelectionRange(name.value.length, name.value.length);
});
