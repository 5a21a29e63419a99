// Turns the server's events into events on the body.

import { closeDialog } from "./dialogs.js";
import { announce, element, isTyping, on } from "./dom.js";
import { showTab } from "./tabs.js";

/** After a gap in the stream, any of these may have been missed. */
const CHANGES = ["workspace", "run", "questions", "settings", "activity", "import"];

const RETRY_MILLISECONDS = 3000;
/** The id of the app that drew this page. */
const { app } = document.body.dataset;

/** @type {EventSource | undefined} */
let stream;

/** Tells the tabs that have no stream where the app has gone. */
const otherTabs = new BroadcastChannel("moved");

/**
 * A browser keeps six connections to one address, and each stream takes one. So of the tabs that are
 * out of sight only one listens, which is enough for an agent to have somebody to ask.
 */
export function listen() {
  let [isOnDuty, newAddress] = [!navigator.locks, ""];
  const adjust = () => {
    if (document.hidden && !isOnDuty) {
      stream?.close();
      stream = undefined;
    } else if (!newAddress) {
      if (!stream) connect();
    } else if (!document.hidden) {
      location.replace(newAddress + location.hash);
    }
  };
  navigator.locks?.request(`listening to ${app}`, () => {
    isOnDuty = true;
    adjust();
    return new Promise(() => {});
  });
  otherTabs.addEventListener("message", ({ data }) => (newAddress = data));
  document.addEventListener("visibilitychange", adjust);
  adjust();
}

/** @param {string} dialog says why this page is of no more use */
function giveUp(dialog) {
  announce("disconnected");
  closeDialog();
  element("#connection-lost").hidden = true;
  /** @type {HTMLDialogElement} */ (element(dialog)).showModal();
}

/** @param {EventSource} failed */
async function recover(failed) {
  announce("disconnected");
  element("#connection-lost").hidden = false;
  // A browser tries again by itself, unless it was turned away.
  if (failed.readyState !== EventSource.CLOSED) return;
  const isAnswered = await fetch("/health").then(() => true, () => false);
  if (isAnswered) giveUp("#restarted");
  else setTimeout(() => stream === failed && connect(), RETRY_MILLISECONDS);
}

function connect() {
  const own = (stream = new EventSource(`/events?app=${app}`));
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
      own.close();
      otherTabs.postMessage(new URL("/", link).href);
      location.replace(link + location.hash);
    },
    closing: () => {
      own.close();
      giveUp("#closed");
    },
  };
  own.addEventListener("open", () => {
    element("#connection-lost").hidden = true;
    refreshAll();
  });
  own.addEventListener("error", () => recover(own));
  own.addEventListener("message", ({ data }) => {
    const [name, detail] = JSON.parse(data);
    if (name.startsWith("reveal-") && isTyping()) return;
    if (handlers[name]) handlers[name](detail);
    else announce(name, detail ?? {});
  });
}

on("click", "#reload-page", () => location.reload());

/** What may show the book, or a dropped file. */
const PRIVATE = "#import, #dialog, #question, #toasts";

/** @param {{ id: number, conceals: boolean }} request */
async function sendScreenshot({ id, conceals }) {
  const { snapdom } = await import("../vendor/snapdom.js");
  const png = await snapdom.toBlob(document.body, { type: "png", clip: "viewport", dpr: 1, embedFonts: true, exclude: conceals ? [PRIVATE] : [] });
  await fetch(`/screenshot/${id}`, { method: "POST", body: png });
}
