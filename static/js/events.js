// Turns the server's events into events on the body.

import { announce, element, isTyping } from "./dom.js";
import { showTab } from "./tabs.js";

/** After a gap in the stream, any of these may have been missed. */
const CHANGES = ["workspace", "run", "questions", "settings", "activity", "import"];

/** Tells the tabs that have no stream where the app has gone. */
const otherTabs = new BroadcastChannel("moved");

/**
 * A browser keeps six connections to one address, and each stream takes one. So of the tabs that are
 * out of sight only one listens, which is enough for an agent to have somebody to ask.
 */
export function listen() {
  /** @type {EventSource | undefined} */
  let stream;
  let [isOnDuty, newAddress] = [!navigator.locks, ""];
  const adjust = () => {
    if (document.hidden && !isOnDuty) {
      stream?.close();
      stream = undefined;
    } else if (!newAddress) {
      stream ??= connect();
    } else if (!document.hidden) {
      location.replace(newAddress + location.hash);
    }
  };
  navigator.locks?.request("listening", () => {
    isOnDuty = true;
    adjust();
    return new Promise(() => {});
  });
  otherTabs.addEventListener("message", ({ data }) => (newAddress = data));
  document.addEventListener("visibilitychange", adjust);
  adjust();
}

function connect() {
  const stream = new EventSource("/events");
  const lost = element("#connection-lost");
  const refreshAll = () => CHANGES.forEach((name) => announce(name));
  /** @type {Record<string, (detail: any) => unknown>} */
  const handlers = {
    missed: refreshAll,
    screenshot: sendScreenshot,
    "reveal-runner": () => showTab("runner"),
    "reveal-row": (place) => {
      showTab("runner");
      announce("reveal-row", place);
    },
    moved: (link) => {
      stream.close();
      otherTabs.postMessage(new URL("/", link).href);
      location.replace(link + location.hash);
    },
    closing: () => {
      stream.close();
      /** @type {HTMLDialogElement} */ (element("#closed")).showModal();
    },
  };
  stream.addEventListener("open", () => {
    lost.hidden = true;
    refreshAll();
  });
  stream.addEventListener("error", () => (lost.hidden = false));
  stream.addEventListener("message", ({ data }) => {
    const [name, detail] = JSON.parse(data);
    if (name.startsWith("reveal-") && isTyping()) return;
    if (handlers[name]) handlers[name](detail);
    else announce(name, detail ?? {});
  });
  return stream;
}

/** @param {number} id */
async function sendScreenshot(id) {
  const { snapdom } = await import("../vendor/snapdom.js");
  const png = await snapdom.toBlob(document.body, { type: "png", clip: "viewport", dpr: 1, embedFonts: true });
  await fetch(`/screenshot/${id}`, { method: "POST", body: png });
}
