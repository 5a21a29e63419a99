import { when } from "../dom.js";
import { currentTab } from "../tabs.js";

/**
 * Keeps a part of the CONFIG tab current for as long as that tab is shown.
 * @param {string[]} changes
 * @param {() => unknown} refresh
 */
export function follow(changes, refresh) {
  for (const change of [...changes, "shown:config"]) when(change, () => currentTab() === "config" && refresh());
}
