// Reading a page that is still being drawn.

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { until } from "./app.js";

/** Waits until `read` gives `expected`, and otherwise fails with the difference. */
export async function eventually(read, expected) {
  await until(async () => isDeepStrictEqual(await read(), expected)).catch(async () => assert.deepEqual(await read(), expected));
}

/** The text of each element that matches, on one line. */
export function texts(page, selector) {
  return page.locator(selector).evaluateAll((all) => all.map((one) => one.textContent.trim().replace(/\s+/g, " ")));
}

export const expectTexts = (page, selector, expected) => eventually(() => texts(page, selector), expected);
