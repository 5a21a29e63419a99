import htmx from "../vendor/htmx.js";
import { elements, on } from "./dom.js";
import { toast } from "./toast.js";

/** What the server says when the person has answered a question with no. */
const CANCELLED = "cancelled";
const NO_ANSWER = "The app does not answer.";

/** @type {Set<() => Promise<unknown>>} */
const unsentWork = new Set();

/**
 * Sends JSON, or a form with files. What goes wrong is shown to the person, and the answer is then undefined.
 * @param {string} url
 * @param {unknown} body
 * @param {RequestInit} options
 */
export async function post(url, body, options = {}) {
  const isForm = body instanceof FormData;
  const headers = isForm ? {} : { "content-type": "application/json", ...options.headers };
  try {
    const response = await fetch(url, { method: "POST", body: isForm ? body : JSON.stringify(body), ...options, headers });
    const text = await response.text();
    if (response.ok) return text;
    showRefusal(text, response);
  } catch {
    if (!options.signal?.aborted) toast(NO_ANSWER);
  }
  return undefined;
}

/**
 * Like `post`, for what only reads.
 * @param {string} url
 * @param {AbortSignal} [signal]
 */
export function get(url, signal) {
  return post(url, undefined, { method: "GET", signal });
}

/**
 * Like `post`, for an answer in JSON.
 * @param {Parameters<typeof post>} request
 * @returns {Promise<any>}
 */
export async function ask(...request) {
  const text = await post(...request);
  return text === undefined ? undefined : JSON.parse(text);
}

/**
 * Runs a command as the person. With a `revision`, an edit is refused if its node has changed since.
 * @param {string} name
 * @param {object} values
 * @param {number | string} [revision]
 */
export function command(name, values = {}, revision = undefined) {
  return ask(`/command/${name}`, values, { headers: revision === undefined ? {} : { "bxp-revision": String(revision) } });
}

/**
 * @param {string} text
 * @param {Response} [response]
 */
function showRefusal(text, response) {
  const message = text.startsWith('{"error"') ? JSON.parse(text).error : text;
  if (message !== CANCELLED) toast(message || `The app answered ${response?.status} ${response?.statusText} to ${response?.url}.`);
}

/**
 * Registers work that has to reach the server before a button acts.
 * @param {() => Promise<unknown>} send
 */
export function beforeActing(send) {
  unsentWork.add(send);
}

export async function sendUnsent() {
  for (const send of unsentWork) await send();
}

/**
 * Holds one of htmx's requests back until the unsent work has arrived.
 * @param {import("htmx.org").HtmxRequestCtx} context
 */
export function afterUnsent(context) {
  /** @type {typeof fetch} */
  const send = (...request) => sendUnsent().then(() => fetch(...request));
  Object.assign(context, { fetch: send });
}

/**
 * Makes `html` the content of `target`, keeping the elements that are the same.
 * @param {HTMLElement} target
 * @param {string} html
 */
export function show(target, html) {
  return htmx.swap({ text: html, target, sourceElement: target, swap: "innerMorph" });
}

/**
 * Wraps `work` so that only one runs at a time. Calls meanwhile share one more run, and wait for it.
 * `pending` waits for the runs that have been asked for, without asking for another.
 * @param {() => Promise<unknown>} work
 */
export function coalesced(work) {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  let isWaiting = false;
  const start = () => {
    isWaiting = false;
    return work();
  };
  const request = () => {
    if (!isWaiting) [isWaiting, last] = [true, last.then(start, start)];
    return last;
  };
  return Object.assign(request, { pending: () => last });
}

/**
 * A function that renders `target` anew from the server.
 * @param {HTMLElement} target
 * @param {string} url
 * @param {() => object} values
 */
export function region(target, url, values = () => ({})) {
  return coalesced(async () => {
    const html = await post(url, values());
    if (html !== undefined) await show(target, html);
  });
}

document.addEventListener("htmx:response:error", ({ detail: { ctx } }) => showRefusal(ctx.text ?? "", ctx.response?.raw));
document.addEventListener("htmx:error", ({ detail: { ctx } }) => ctx && !ctx.response && toast(NO_ANSWER));

on("htmx:after:settle", "*", (target) => {
  // A morph leaves a drop-down at whatever was last chosen in it.
  for (const select of /** @type {HTMLSelectElement[]} */ (elements("select[data-value]", target))) {
    select.value = select.dataset.value ?? "";
  }
  for (const time of elements("time[data-milliseconds]", target)) {
    const moment = new Date(Number(time.dataset.milliseconds));
    const isToday = moment.toDateString() === new Date().toDateString();
    time.textContent = moment.toLocaleString([], { dateStyle: isToday ? undefined : "medium", timeStyle: "medium" });
  }
});
