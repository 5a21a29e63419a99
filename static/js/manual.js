// The DOCS tab. The page's address names the chapter and the heading, so its links, Back and a reload need no more.

import htmx from "../vendor/htmx.js";
import { element, on, when } from "./dom.js";

const panel = element("#docs");
let shown = "";

async function read() {
  const address = location.hash;
  const [isManual, chapter = "", heading = ""] = address.match(/^#docs(\/[\w/-]+\.md)?#?(.*)/) ?? [];
  if (!isManual || address === shown) return;
  shown = address;
  await htmx.ajax("GET", `/docs${chapter}`, { source: panel });
  const text = document.getElementById("chapter");
  // A picture that came later would move the text.
  await Promise.allSettled([...panel.querySelectorAll("img")].map((picture) => picture.decode()));
  if (!text || address !== shown) return;
  text.scrollTop = history.state?.scrollTop ?? 0;
  if (!history.state) document.getElementById(`manual-${decodeURIComponent(heading)}`)?.scrollIntoView();
}

on("click", "#docs a[href^='#']", () => history.replaceState({ scrollTop: element("#chapter").scrollTop }, ""));

on("click", "#docs a[href^=http]", (link, event) => {
  event.preventDefault();
  window.open(link.getAttribute("href") ?? "", "_blank", "noopener");
});

when("shown:docs", read);
read();
