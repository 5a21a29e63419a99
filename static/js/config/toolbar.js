import { announce, element, when } from "../dom.js";
import { coalesced, region } from "../requests.js";
import { toast } from "../toast.js";

const toolbar = element("#config-toolbar");
const render = region(toolbar, "/config/toolbar");
/** The path of the config on show. @type {string | undefined} */
let openConfig;

export const refreshToolbar = coalesced(async () => {
  await render();
  const { config, title = "BXP" } = /** @type {HTMLElement | null} */ (toolbar.firstElementChild)?.dataset ?? {};
  document.title = title;
  if (openConfig !== undefined && config !== openConfig) announce("another-config");
  openConfig = config;
});

when("workspace", refreshToolbar);
refreshToolbar();

when("done:validate", ({ validation: { errors, warnings, info } }) => {
  const counts = Object.entries({ error: errors, warning: warnings, note: info });
  const words = counts.map(([noun, count]) => `${count} ${noun}${count === 1 ? "" : "s"}`);
  toast(`Validated: ${words.join(", ")}.`, errors ? "error" : warnings ? "warning" : "ok");
});
when("done:save", () => {
  if (document.querySelector("#unapplied")) toast("Saved, without the text that is not applied.", "warning");
  else toast("Saved.", "ok");
});
