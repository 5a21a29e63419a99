// The DOCS tab. Its links are followed in place, so that the other tabs keep their state.

import { element, on, when } from "./dom.js";
import { get, show } from "./requests.js";
import { currentTab } from "./tabs.js";

const panel = element("#docs");

/**
 * @param {string} address
 * @param {string} heading
 */
async function read(address, heading = "") {
  const html = await get(address);
  if (html === undefined) return;
  await show(panel, html);
  element("#chapter").scrollTop = 0;
  document.getElementById(`manual-${heading}`)?.scrollIntoView();
}

on("click", "#docs a[href]:not([download])", (link, event) => {
  event.preventDefault();
  const url = new URL(link.getAttribute("href") ?? "", location.origin + element("#chapter").dataset.address);
  if (url.origin !== location.origin) window.open(url, "_blank", "noopener");
  else read(url.pathname.startsWith("/docs/") ? url.pathname : `/docs${url.pathname}`, decodeURIComponent(url.hash.slice(1)));
});

const start = () => currentTab() === "docs" && !panel.firstChild && read("/docs");
when("shown:docs", start);
start();
