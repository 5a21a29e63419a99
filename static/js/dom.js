/**
 * The element that the page is known to have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {T}
 */
export function element(selector, within = document) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {T[]}
 */
export function elements(selector, within = document) {
  return /** @type {T[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * Handles an event from inside any element that matches, now or later.
 * @template {keyof DocumentEventMap} K
 * @param {K} type
 * @param {string} selector
 * @param {(target: HTMLElement, event: DocumentEventMap[K]) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target instanceof Element ? event.target.closest(selector) : null;
    if (target instanceof HTMLElement) handle(target, event);
  });
}

/**
 * Tells the whole page, htmx triggers with `from:body` included.
 * @param {string} name
 * @param {unknown} [detail]
 */
export function announce(name, detail = {}) {
  document.body.dispatchEvent(new CustomEvent(name, { detail }));
}

/**
 * @param {string} name
 * @param {(detail: any) => unknown} handle
 */
export function when(name, handle) {
  document.body.addEventListener(name, (event) => handle(/** @type {CustomEvent} */ (event).detail));
}

/**
 * Whether keys pressed here write text.
 * @param {EventTarget | null} target
 */
export function isTextField(target) {
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea"));
}

/**
 * Where a key moves to in a list, or undefined if it is no such key.
 * @template T
 * @param {T[]} items
 * @param {T} current
 * @param {string} key
 */
export function stepThrough(items, current, key) {
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[key];
  return step === undefined ? undefined : items[Math.max(0, Math.min(items.length - 1, items.indexOf(current) + step))];
}

/** A pause that is shorter belongs to the typing. */
const TYPING_PAUSE_MILLISECONDS = 5000;
let lastTyped = -Infinity;
document.addEventListener("beforeinput", ({ timeStamp }) => (lastTyped = timeStamp), { capture: true });
document.addEventListener("focusin", ({ timeStamp }) => (lastTyped = timeStamp));

/** Whether the person is in the middle of writing something, which an agent must not interrupt. */
export function isTyping() {
  return isTextField(document.activeElement) && performance.now() - lastTyped < TYPING_PAUSE_MILLISECONDS;
}

/** A name that no other page has chosen. */
export const uniqueName = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
