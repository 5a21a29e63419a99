import htmx from "../vendor/htmx.js";
import "./appearance.js";
import "./config/index.js";
import "./controls.js";
import "./dialogs.js";
import "./files.js";
import "./import.js";
import "./manual.js";
import "./panes.js";
import "./runner/index.js";
import "./settings.js";
import "./shortcuts.js";
import "./tabs.js";
import { listen } from "./events.js";

// The first events must find their listeners in place.
htmx.process(document.body);
listen();
