// Drives the editor in the system's Chromium.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { startApp } from "./app.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launchChromium() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => BROWSER_NAMES.map((name) => join(folder, name)));
  return chromium.launch({ executablePath: process.env.BXP_CHROMIUM ?? candidates.find(existsSync) });
}

/** One browser for a whole test file. */
export function useBrowser() {
  let launched;
  const logged = [];
  // A test's own hook cannot fail for this: those after it would not run, and its app would live on.
  after(async () => {
    await (await launched)?.close();
    assert.deepEqual(logged, []);
  });

  /** A page with cookies of its own. The test file fails if it logs an error, a breach of the CSP included. */
  async function newPage(t, options = {}) {
    launched ??= launchChromium();
    const context = await (await launched).newContext({ viewport: { width: 1440, height: 900 }, ...options });
    context.setDefaultTimeout(30_000);
    const page = await context.newPage();
    const errors = [];
    // A refusal is an answer, and the page shows it.
    const isRefusal = (text) => /Failed to load resource.*status of 40[03]/.test(text);
    page.on("console", (message) => message.type() === "error" && !isRefusal(message.text()) && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    t.after(() => {
      logged.push(...errors.map((error) => `${t.name}: ${error}`));
      return context.close();
    });
    return { page, errors };
  }

  /** Another tab on a running app. */
  async function visit(t, app, options) {
    const opened = await newPage(t, options);
    await opened.page.goto(await app.newLink());
    await opened.page.locator("#config-state").waitFor();
    return opened;
  }

  /** Starts an app with the options of `startApp`, and opens it. Both end with the test. */
  async function open(t, { viewport, colorScheme, ...options } = {}) {
    const app = await startApp(options);
    try {
      return { app, ...(await visit(t, app, { ...(viewport && { viewport }), colorScheme })) };
    } finally {
      t.after(() => app.stop());
    }
  }

  return { newPage, visit, open };
}

/** Fails on any violation that axe-core finds, in the light theme or the dark one. */
export async function checkAccessibility(page) {
  await page.evaluate(AXE);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    assert.deepEqual(found, [], `in the ${colorScheme} theme:\n${found.slice(0, 8).join("\n")}`);
  }
}
