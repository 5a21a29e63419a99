import { announce, element, elements, on } from "./dom.js";

const tabs = elements(".tabs [role=tab]");
/** The address at which each tab was left. @type {Map<string, string>} */
const addresses = new Map();

/**
 * The panels that are not shown keep their state. The event `shown:<name>` follows, and Back leads to the tab before.
 * @param {string} name
 */
export function showTab(name) {
  if (currentTab() === name) return;
  history.pushState(null, "", addresses.get(name) ?? `#${name}`);
  followAddress();
}

/**
 * The address starts with the tab's name, as in `#docs/editor.md`.
 * @returns {void}
 */
function followAddress() {
  const name = location.hash.slice(1).split("/")[0];
  if (!tabs.some((tab) => tab.dataset.tab === name)) {
    history.replaceState(null, "", `#${currentTab() ?? document.body.dataset.firstTab}`);
    return followAddress();
  }
  addresses.set(name, location.hash);
  for (const tab of tabs) {
    const isShown = tab.dataset.tab === name;
    tab.setAttribute("aria-selected", String(isShown));
    tab.tabIndex = isShown ? 0 : -1;
    element(`#${tab.dataset.tab}`).hidden = !isShown;
  }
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

window.addEventListener("hashchange", followAddress);
followAddress();
