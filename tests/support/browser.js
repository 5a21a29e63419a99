// Drives the editor in the system's Chromium.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { startApp } from "./app.js";
import { countRequests, settled } from "./page.js";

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

  /**
   * A page for `app`, with cookies of its own. The test file fails if it logs an error other than the `expected`
   * one, a breach of the CSP included.
   */
  async function newPage(t, app, { expected, ...options } = {}) {
    launched ??= launchChromium();
    const context = await (await launched).newContext({ viewport: { width: 1440, height: 900 }, ...options });
    t.after(() => context.close());
    context.setDefaultTimeout(30_000);
    await context.addInitScript(countRequests);
    const page = await context.newPage();
    // A refusal is an answer, and the page shows it.
    const isRefusal = (text) => /Failed to load resource.*status of 40[03]/.test(text);
    // The test's end may stop the app under a page that still has requests on their way.
    const log = (text) => app.child.killed || isRefusal(text) || expected?.test(text) || logged.push(`${t.name}: ${text}`);
    page.on("console", (message) => message.type() === "error" && log(message.text()));
    page.on("pageerror", (error) => log(error.stack));
    return { page };
  }

  /** Another tab on a running app. */
  async function visit(t, app, options) {
    const { page } = await newPage(t, app, options);
    await page.goto(await app.newLink());
    await page.locator("#config-state").waitFor();
    await settled(page);
    return { page };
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
  await settled(page);
  await page.evaluate(AXE);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    assert.deepEqual(found, [], `in the ${colorScheme} theme:\n${found.slice(0, 8).join("\n")}`);
  }
}
