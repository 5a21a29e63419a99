// Reading a page that is still being drawn.

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { until } from "./app.js";

/** Runs in a page before its own scripts, and counts its requests for `settled`. */
export function countRequests() {
  const [send, requests] = [window.fetch, (window.requests = { changes: 0, open: new Set() })];
  window.fetch = async (address, options) => {
    const request = { address: String(address) };
    requests.open.add(request);
    try {
      const response = await send(address, options);
      await response.clone().arrayBuffer();
      return response;
    } finally {
      requests.open.delete(request);
      requests.changes += 1;
    }
  };
}

/** Waits until the page has drawn all that it asked for, so that nothing moves under the next click. */
export async function settled(page) {
  const isStill = async () => {
    const { requests } = window;
    // A command that has raised a question stays open until that is answered.
    const isAwaited = ({ address }) => !(address.includes("/command/") && document.querySelector("#question[open]"));
    const isBusy = () =>
      [...requests.open].some(isAwaited) || [...document.querySelectorAll("[aria-busy=true], #output .spinner")].some((part) => part.checkVisibility());
    const { changes } = requests;
    if (isBusy()) return false;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return !isBusy() && requests.changes === changes && document.fonts.status === "loaded";
  };
  await until(() => page.evaluate(isStill), "the page to settle");
}

/** Waits until `read` gives `expected`, or text that matches it, and otherwise fails with the difference. */
export async function eventually(read, expected) {
  const isPattern = expected instanceof RegExp;
  const fits = (found) => (isPattern ? expected.test(found) : isDeepStrictEqual(found, expected));
  // What is read may be missing, or there twice, while the page changes.
  const attempt = () => Promise.resolve().then(read).then(fits, () => false);
  await until(attempt).catch(async () => assert[isPattern ? "match" : "deepEqual"](await read(), expected));
}

/** The text of each element that matches, on one line. */
export function texts(page, selector) {
  return page.locator(selector).evaluateAll((all) => all.map((one) => one.textContent.trim().replace(/\s+/g, " ")));
}

export const expectTexts = (page, selector, expected) => eventually(() => texts(page, selector), expected);
