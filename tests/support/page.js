// Reading a page that is still being drawn.

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { until } from "./app.js";

/** Waits until `read` gives `expected`, or text that matches it, and otherwise fails with the difference. */
export async function eventually(read, expected) {
  const isPattern = expected instanceof RegExp;
  const fits = (found) => (isPattern ? expected.test(found) : isDeepStrictEqual(found, expected));
  await until(async () => fits(await read())).catch(async () => assert[isPattern ? "match" : "deepEqual"](await read(), expected));
}

/** The text of each element that matches, on one line. */
export function texts(page, selector) {
  return page.locator(selector).evaluateAll((all) => all.map((one) => one.textContent.trim().replace(/\s+/g, " ")));
}

export const expectTexts = (page, selector, expected) => eventually(() => texts(page, selector), expected);
