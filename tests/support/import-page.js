// The IMPORT tab, as a person works it in a browser.

import { readFileSync } from "node:fs";
import { settled } from "./page.js";

/** Drops files, given as text or bytes by name, as from a file manager. */
export async function drop(page, files) {
  await page.locator("#import-start, #import-verdict").waitFor({ state: "attached" });
  const entries = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of entries) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, entries);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await settled(page);
}

export const verdict = (page, text) => page.locator("#import-verdict h2", { hasText: text }).waitFor();

export async function download(page, control = page.locator("[data-deliver]")) {
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

/** Presses the one button with this name, and waits for what comes of it. */
export async function press(page, name, within = page) {
  await within.getByRole("button", { name }).click();
  await settled(page);
}

/** Fills in a dropped file's settings, given by label. */
export async function settle(page, file, fields) {
  await press(page, `Settings of ${file}`);
  for (const [label, value] of Object.entries(fields)) {
    const field = page.locator("#file-settings").getByLabel(new RegExp(`^\\s*${label}(?! currency)`));
    await ((await field.evaluate((it) => it.matches("select"))) ? field.selectOption(value) : field.fill(value));
  }
  await press(page, "Apply");
}
