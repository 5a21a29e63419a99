import { elements, on } from "../dom.js";

on("input", "#reference-search", (field) => {
  const wanted = /** @type {HTMLInputElement} */ (field).value.trim().toLowerCase();
  for (const term of elements("#reference .term")) term.hidden = !term.textContent.toLowerCase().includes(wanted);
});
