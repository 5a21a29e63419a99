// The DOCS tab. Its links are followed in place, so that the other tabs keep their state.

import { element, on, when } from "./dom.js";
import { coalesced, get, show } from "./requests.js";
import { currentTab } from "./tabs.js";

const panel = element("#docs");
let wanted = { address: "/docs", heading: "" };

const read = coalesced(async () => {
  const { address, heading } = wanted;
  const html = await get(address);
  if (html === undefined) return;
  await show(panel, html);
  element("#chapter").scrollTop = 0;
  document.getElementById(`manual-${heading}`)?.scrollIntoView();
});

on("click", "#docs a[href]:not([download])", (link, event) => {
  event.preventDefault();
  const url = new URL(link.getAttribute("href") ?? "", location.origin + element("#chapter").dataset.address);
  if (url.origin !== location.origin) return window.open(url, "_blank", "noopener");
  wanted = { address: url.pathname.startsWith("/docs/") ? url.pathname : `/docs${url.pathname}`, heading: decodeURIComponent(url.hash.slice(1)) };
  return read();
});

const start = () => currentTab() === "docs" && !panel.firstChild && read();
when("shown:docs", start);
start();
