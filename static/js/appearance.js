// Theme and zoom. The server keeps both, so every open page follows.

import { element, on, when } from "./dom.js";
import { ask, coalesced, command } from "./requests.js";

const THEMES = ["system", "light", "dark"];
const ZOOMS = [50, 67, 75, 80, 90, 100, 110, 125, 150, 175, 200, 250, 300];
/** One turn of a wheel sends many events. */
const WHEEL_PAUSE_MILLISECONDS = 120;

const root = document.documentElement;
const current = () => ({ theme: root.dataset.theme ?? "", zoom: Number(getComputedStyle(root).getPropertyValue("--zoom")) });
let choices = 0;

/** @param {{ theme: string, zoom: number }} appearance */
function apply({ theme, zoom }) {
  root.dataset.theme = theme;
  root.style.setProperty("--zoom", String(zoom));
  element("#theme-name").textContent = theme;
  element("#theme use").setAttribute("href", `#icon-${theme}`);
  element("#zoom-level").textContent = `${zoom} %`;
}

const save = coalesced(() => command("set_appearance", current()));

/** @param {{ theme?: string, zoom?: number }} change */
async function choose(change) {
  apply({ ...current(), ...change });
  choices += 1;
  await save();
}

/** @param {number} direction 1 is in, -1 is out and 0 is back to 100 %. */
function zoom(direction) {
  const now = current().zoom;
  const next = direction > 0 ? ZOOMS.find((step) => step > now) : ZOOMS.findLast((step) => step < now);
  choose({ zoom: direction === 0 ? 100 : (next ?? now) });
}

on("click", "#theme", () => choose({ theme: THEMES[(THEMES.indexOf(current().theme) + 1) % THEMES.length] }));
on("click", "[data-zoom]", (button) => zoom(Number(button.dataset.zoom)));

let lastWheel = 0;
/** @param {WheelEvent} event */
function zoomByWheel(event) {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  if (event.timeStamp - lastWheel < WHEEL_PAUSE_MILLISECONDS || !event.deltaY) return;
  lastWheel = event.timeStamp;
  zoom(-Math.sign(event.deltaY));
}
document.addEventListener("wheel", zoomByWheel, { passive: false });

when(
  "settings",
  coalesced(async () => {
    // An answer from before the person's latest choice would take that back.
    const known = choices;
    await save.pending();
    const stored = await ask("/appearance", undefined, { method: "GET" });
    if (stored && choices === known) apply(stored);
  }),
);
