// The Settings inspector: a drawer that follows the app while it is open.

import { element, on, when } from "./dom.js";
import { region } from "./requests.js";
import { toast } from "./toast.js";

const drawer = element("#settings");
const toggle = element("#settings-toggle");
const refresh = region(element("#settings-body"), "/settings");

/** @param {boolean} isOpen */
async function setOpen(isOpen) {
  drawer.hidden = !isOpen;
  toggle.setAttribute("aria-expanded", String(isOpen));
  (isOpen ? element("#settings-title") : toggle).focus();
  if (isOpen) await refresh();
}

on("click", "#settings-toggle", () => setOpen(Boolean(drawer.hidden)));
on("click", "#settings-close", () => setOpen(false));
on("keydown", "#settings", (_, { key }) => key === "Escape" && setOpen(false));
for (const change of ["settings", "activity", "workspace"]) when(change, () => drawer.hidden || refresh());
when("done:set_agent_control", () => toast("Agent control has been changed.", "ok"));
