// Dividers between panes. Each remembers the share of its split that the sized pane takes.

import { elements, on } from "./dom.js";

const KEY_STEP = 0.03;

/** @param {HTMLElement} divider */
function surroundings(divider) {
  const [before, after] = [divider.previousElementSibling, divider.nextElementSibling];
  const isBefore = before?.classList.contains("sized");
  const pane = /** @type {HTMLElement} */ (isBefore ? before : after);
  const split = /** @type {HTMLElement} */ (divider.parentElement);
  const isAcross = split.classList.contains("across");
  const length = isAcross ? "offsetWidth" : "offsetHeight";
  return { pane, isAcross, sign: isBefore ? 1 : -1, whole: split[length], share: pane[length] / split[length] };
}

/** @param {HTMLElement} divider */
const storageKey = (divider) => `divider:${divider.dataset.divider}`;

/**
 * @param {HTMLElement} divider
 * @param {number} share
 */
function resize(divider, share) {
  localStorage.setItem(storageKey(divider), String(Math.max(0.08, Math.min(0.9, share))));
  restore(divider);
}

/** @param {HTMLElement} divider */
function restore(divider) {
  const share = Number(localStorage.getItem(storageKey(divider)));
  const { pane, isAcross } = surroundings(divider);
  divider.setAttribute("aria-orientation", isAcross ? "vertical" : "horizontal");
  pane.style.flexBasis = share ? `${share * 100}%` : "";
  if (share) divider.setAttribute("aria-valuenow", String(Math.round(share * 100)));
}

on("pointerdown", ".divider", (divider, start) => {
  const { isAcross, sign, whole, share } = surroundings(divider);
  const axis = isAcross ? "clientX" : "clientY";
  start.preventDefault();
  divider.setPointerCapture(start.pointerId);
  divider.onpointermove = (now) => resize(divider, share + (sign * (now[axis] - start[axis])) / whole);
  divider.onlostpointercapture = () => (divider.onpointermove = null);
});

on("keydown", ".divider", (divider, event) => {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const { sign, share } = surroundings(divider);
  resize(divider, share + sign * step * KEY_STEP);
});

on("dblclick", ".divider", (divider) => {
  localStorage.removeItem(storageKey(divider));
  restore(divider);
});

// In a small window a pane may be scrolled out of sight, and a code input takes the focus without scrolling.
on("focusin", "#expression-editor", (editor) => editor.scrollIntoView({ block: "nearest" }));

on("htmx:after:settle", "*", (target) => elements(".divider", target).forEach(restore));
elements(".divider").forEach(restore);
