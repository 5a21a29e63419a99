// Every screen can be used in a small window and at a high zoom.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { exampleConfig, root } from "../support/app.js";
import { checkAccessibility, useBrowser } from "../support/browser.js";
import { button, shows } from "../support/editor.js";
import { eventually, settled } from "../support/page.js";

const browser = useBrowser();

/** How many of the lines can be seen whole, once the pane around them has been scrolled to. */
async function linesInSight(page, pane, lines) {
  await page.locator(pane).evaluate((own) => own.scrollIntoView({ block: "nearest" }));
  await settled(page);
  return page.locator(pane).locator(lines).evaluateAll((all) => {
    const isInSight = (line) => {
      const { left, top, bottom } = line.getBoundingClientRect();
      return [top + 3, bottom - 3].every((y) => line.contains(document.elementFromPoint(left + 5, y)));
    };
    return all.filter(isInSight).length;
  });
}

/** The controls that lie beyond the side of the window, or of a box that cannot be scrolled to them. */
const cutOff = (page) =>
  page.locator(":is(button, select, input, a):visible").evaluateAll((controls) => {
    const isCutOff = (control) => {
      for (let box = control.parentElement; box; box = box.parentElement) {
        const { overflowX } = getComputedStyle(box);
        if (overflowX === "auto") return false;
        const hides = overflowX !== "visible" || box === document.body;
        if (hides && control.getBoundingClientRect().right > box.getBoundingClientRect().right + 1) return true;
      }
      return false;
    };
    return controls.filter(isCutOff).map((control) => control.outerHTML);
  });

for (const [width, height, zoom] of [[1920, 950, 200], [1366, 650, 200], [800, 560, 100], [800, 560, 200]]) {
  test(`at ${width}×${height} and ${zoom} %, the zoom is real and each pane shows its rows`, async (t) => {
    const { page } = await browser.open(t, { config: exampleConfig(), viewport: { width, height }, preferences: { "bxp-gui.zoom": zoom } });
    const expectLines = async (pane, lines, least = 3) => {
      const seen = await linesInSight(page, pane, lines);
      assert.ok(seen >= least, `${pane} shows ${seen} of ${lines}`);
      assert.deepEqual(await cutOff(page), []);
    };
    assert.equal(await page.locator("html").evaluate((own) => getComputedStyle(own).fontSize), `${zoom * 0.16}px`);
    await expectLines("#tree-pane", "[role=treeitem]");
    await expectLines("#output", "td.ordinal", 2);

    await page.locator("#runner-tab").click();
    await button(page, "dry-run").click();
    await shows(page.locator("#run-state"), /^done/);
    await page.locator("#row-variables").waitFor();
    await expectLines("#rows-in", "tbody th");
    await expectLines("#row-selected", "dt");
    await expectLines("#rows-out", "td:first-child", 1);
    if (width === 1366) await checkAccessibility(page);
    await page.locator("#row-variables .step-name", { hasText: "$price" }).click();
    await page.locator("#values tr.origin").waitFor();
    await expectLines("#values", "td.ordinal", 2);

    await button(page, "SAVE AS").click();
    await page.locator("#file-list").waitFor();
    await expectLines("#file-list", "[role=option]", 2);
    await button(page.locator("#dialog"), "Cancel").click();

    await page.locator("#import-tab").click();
    await button(page, "Choose files…").first().scrollIntoViewIfNeeded();
    await page.setInputFiles("#import-picker", join(root, "tests/library/bux/history.csv"));
    await expectLines("#import-verdict", "a[download]", 1);

    await page.locator("#docs-tab").click();
    await expectLines("#chapter", "h1", 1);
    await page.locator("#settings-toggle").click();
    await eventually(() => page.locator("#zoom-level").innerText(), `${zoom} %`);
    await expectLines("#settings", ".switch", 1);
  });
}
