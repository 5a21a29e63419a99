import { element, elements } from "./dom.js";

const SHOWN_MILLISECONDS = 8000;
const MOST_SHOWN = 3;
const toasts = element("#toasts");

/**
 * @param {string} message
 * @param {"error" | "warning" | "ok" | "note"} tone
 */
export function toast(message, tone = "error") {
  // A reason may start with a name or a path, which has to stay as it is.
  const sentence = message.replace(/^(the|that|there|this|it|its|an?|no|cannot|auto-approve) /, (word) => word[0].toUpperCase() + word.slice(1));
  const others = elements(".toast", toasts);
  others.filter((other, index) => other.textContent === sentence || index <= others.length - MOST_SHOWN).forEach((other) => other.remove());
  const shown = Object.assign(document.createElement("p"), { className: `toast ${tone}`, textContent: sentence });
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
