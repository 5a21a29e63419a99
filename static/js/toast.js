import { element, elements } from "./dom.js";

const SHOWN_MILLISECONDS = 8000;
const MOST_SHOWN = 3;
const toasts = element("#toasts");

/**
 * @param {string} message
 * @param {"error" | "warning" | "ok" | "note"} tone
 */
export function toast(message, tone = "error") {
  const others = elements(".toast", toasts);
  others.filter((other, index) => other.textContent === message || index <= others.length - MOST_SHOWN).forEach((other) => other.remove());
  const shown = Object.assign(document.createElement("p"), { className: `toast ${tone}`, textContent: message });
  shown.addEventListener("click", () => getSelection()?.isCollapsed && shown.remove());
  placeToasts();
  toasts.append(shown);
  setTimeout(() => shown.remove(), SHOWN_MILLISECONDS);
}

/** Whatever is outside a modal dialog lies under it, and is not read out. */
export function placeToasts() {
  const host = elements("dialog:modal").at(-1) ?? document.body;
  if (toasts.parentElement !== host) host.append(toasts);
}
