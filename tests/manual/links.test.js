import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { root } from "../support/app.js";
import { PAGES, prose } from "./pages.js";

/** Those within the project, each as a path from its root and perhaps a heading's anchor. */
function links(page) {
  const addresses = [...prose(page).replace(/`[^`]*`/g, "").matchAll(/\]\(([^)]+)\)/g)].map((match) => match[1]);
  return addresses
    .filter((address) => !address.startsWith("https://"))
    .map((address) => address.split("#"))
    .map(([path, anchor]) => ({ path: path ? join(dirname(page), path) : page, anchor }));
}

const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map((match) => match[1].toLowerCase().replace(/[^\p{L}\d _-]/gu, "").replaceAll(" ", "-"));

test("every link leads to a file, and to a heading in it", () => {
  const isBroken = ({ path, anchor }) => !existsSync(join(root, path)) || (anchor && !anchors(path).includes(anchor));
  assert.deepEqual(PAGES.flatMap((page) => links(page).filter(isBroken).map((link) => ({ page, ...link }))), []);
});

test("links under docs/ stay there, since the DOCS tab has no other file", () => {
  const isInDocs = (path) => path.startsWith("docs/");
  assert.deepEqual(PAGES.filter(isInDocs).flatMap(links).filter(({ path }) => !isInDocs(path)), []);
});

test("the README lists every page", () => {
  const listed = ["README.md", ...links("README.md").map(({ path }) => path)];
  assert.deepEqual(PAGES.filter((page) => !listed.includes(page)), []);
});
