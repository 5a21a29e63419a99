import { announce, element, elements, on } from "./dom.js";

const tabs = elements(".tabs [role=tab]");

/**
 * The panels that are not shown keep their state. The event `shown:<name>` follows.
 * @param {string} name
 */
export function showTab(name) {
  if (currentTab() === name) return;
  for (const tab of tabs) {
    const isShown = tab.dataset.tab === name;
    tab.setAttribute("aria-selected", String(isShown));
    tab.tabIndex = isShown ? 0 : -1;
    element(`#${tab.dataset.tab}`).hidden = !isShown;
  }
  history.replaceState(null, "", `#${name}`);
  announce(`shown:${name}`);
}

export function currentTab() {
  return tabs.find((tab) => tab.getAttribute("aria-selected") === "true")?.dataset.tab;
}

on("click", "[data-tab]", (control) => showTab(control.dataset.tab ?? ""));

on("keydown", ".tabs [role=tab]", (tab, { key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const next = step && tabs.at((tabs.indexOf(tab) + step) % tabs.length);
  if (!next) return;
  next.focus();
  next.click();
});

const remembered = tabs.find((tab) => `#${tab.dataset.tab}` === location.hash);
showTab(remembered?.dataset.tab ?? document.body.dataset.firstTab ?? "");
