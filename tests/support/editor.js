// Ways to point at things in the CONFIG tab.

import { eventually, settled } from "./page.js";

/** The tree's line for a node. */
export const node = (page, path) => page.locator(`[role=treeitem][data-path=${JSON.stringify(JSON.stringify(path))}]`);

export const button = (within, name) => within.getByRole("button", { name, exact: true });

export const draft = async (app) => (await app.command("get_state", { text: true })).text;

export const shows = (locator, expected) => eventually(() => locator.innerText(), expected);

/** The same as `node`, once the lines have stopped moving. Findings on the rows come and go after each edit. */
async function stillNode(page, path) {
  await node(page, path).waitFor();
  await settled(page);
  return node(page, path);
}

export const clickValue = async (page, path) => (await stillNode(page, path)).locator(".value").click();

/** Clicks an expression in the tree, and waits until it can be typed in. */
export async function openExpression(page, path) {
  await clickValue(page, path);
  await page.locator(`#expression:has(#expression-path[title=${JSON.stringify(path.join("."))}]) .cm-focused`).waitFor();
}

/** Replaces all the text of the field that has the focus. */
export async function retype(page, text) {
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(text);
}

/** Changes a string or number in the tree. */
export async function setValue(page, path, text) {
  await clickValue(page, path);
  await page.locator("#in-place").fill(text);
  await page.keyboard.press("Enter");
  await page.locator("#in-place").waitFor({ state: "hidden" });
  await settled(page);
}

/** Uses one of the actions that hovering a line shows. */
export async function rowAction(page, path, action) {
  await (await stillNode(page, path)).hover();
  await page.locator(`[data-row-action=${action}]`).click();
}

/** The cells of a grid's body, row by row. */
export const cells = (grid) =>
  grid.locator("tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));
