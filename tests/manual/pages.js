// The manual's pages, and the parts of them that tests read.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { root } from "../support/app.js";

const markdownIn = (folder) => readdirSync(join(root, folder), { recursive: true }).filter((name) => name.endsWith(".md"));

/** By path from the project's root. */
export const PAGES = ["README.md", "AGENTS.md", "CHANGELOG.md", ...markdownIn("docs").map((name) => `docs/${name}`)];

export const read = (path) => readFileSync(join(root, path), "utf8");

const BLOCK = /^```(\w*)\n(.*?)^```$/gms;

/** The texts of a page's fenced blocks in one language. */
export const blocks = (page, language) =>
  [...read(page).matchAll(BLOCK)].filter((match) => match[1] === language).map((match) => match[2]);

export const prose = (page) => read(page).replace(BLOCK, "");

export const codeSpans = (text) => [...text.matchAll(/`([^`]+)`/g)].map((match) => match[1]);

/** The cells of the table row that starts with `start`. */
export function row(page, start) {
  const line = read(page).split("\n").find((line) => line.startsWith(`| ${start}`));
  assert.ok(line, `${page} has no row that starts with ${start}`);
  return line.slice(2, -2).split(" | ");
}

/** The code spans of the sentence that holds `words`. */
export function spansOfSentence(page, words) {
  const sentence = prose(page).replaceAll("\n", " ").split(/(?<=\.) /).find((sentence) => sentence.includes(words));
  assert.ok(sentence, `${page} has no sentence with "${words}"`);
  return codeSpans(sentence);
}
