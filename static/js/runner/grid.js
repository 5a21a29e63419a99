// ROWS IN: draws the rows in view, filters them, and keeps one selected.

import { element } from "../dom.js";
import { sizeColumns } from "./columns.js";
import { Pages } from "./pages.js";
import { Viewport } from "./viewport.js";

const TYPING_PAUSE = 180;

/**
 * How the person is looking at a file. It carries over to the same file in the next run.
 * @typedef {object} Outlook
 * @property {URLSearchParams} filter
 * @property {number} selected a position among the rows that pass
 * @property {number} first the first position in view
 * @property {number} left
 * @property {Map<number, number>} widths
 */

/** @returns {Outlook} */
export function freshOutlook() {
  return { filter: new URLSearchParams(), selected: 0, first: 0, left: 0, widths: new Map() };
}

export class Grid {
  #pane;
  #file;
  #outlook;
  #onSelect;
  #table;
  #form;
  #viewport;
  #pages;
  #isFetching = false;
  #typing = 0;

  /**
   * @param {HTMLElement} pane holds the grid's head
   * @param {string} file the query that names the run and the file
   * @param {Outlook} outlook
   * @param {(row: string | undefined) => void} onSelect gets the row's number
   */
  constructor(pane, file, outlook, onSelect) {
    this.#pane = pane;
    this.#file = file;
    this.#outlook = outlook;
    this.#onSelect = onSelect;
    this.#table = /** @type {HTMLTableElement} */ (this.#part("table"));
    this.#form = /** @type {HTMLFormElement} */ (this.#part("form"));
    sizeColumns(this.#table, outlook.widths);
    this.#restoreFilter();
    this.#pages = this.#newPages();
    const scroller = this.#part(".rows-scroller");
    this.#viewport = new Viewport(scroller, this.#table, () => this.#draw());
    scroller.scrollLeft = outlook.left;
    scroller.addEventListener("scroll", () => (outlook.left = scroller.scrollLeft));
    this.#listen();
    this.#start(outlook.selected, outlook.first);
  }

  close() {
    clearTimeout(this.#typing);
    this.#pages.abandon();
    this.#viewport.close();
  }

  /**
   * Selects a row by its number, whatever the filter was.
   * @param {number} row
   */
  goTo(row) {
    this.#outlook.filter = new URLSearchParams();
    this.#restoreFilter();
    this.#refilter(row - 1);
  }

  /** @param {string} selector */
  #part(selector) {
    return element(selector, this.#pane);
  }

  get #inputs() {
    return [...this.#form.elements].filter((control) => control instanceof HTMLInputElement);
  }

  #restoreFilter() {
    const { filter } = this.#outlook;
    for (const input of this.#inputs) {
      if (input.type === "checkbox") input.checked = !input.disabled && filter.getAll(input.name).includes(input.value);
      else input.value = filter.get(input.name) ?? "";
    }
  }

  #newPages() {
    const set = this.#inputs.filter((input) => (input.type === "checkbox" ? input.checked : input.value));
    this.#outlook.filter = new URLSearchParams(set.map((input) => [input.name, input.value]));
    this.#form.classList.toggle("filtered", set.length > 0);
    const { columns, pageRows } = this.#table.dataset;
    return new Pages(new URLSearchParams(`${this.#file}&columns=${columns}&${this.#outlook.filter}`), Number(pageRows));
  }

  #listen() {
    for (const input of this.#inputs) {
      input.addEventListener("input", () => {
        clearTimeout(this.#typing);
        this.#typing = setTimeout(() => this.#refilter(0), input.type === "checkbox" ? 0 : TYPING_PAUSE);
      });
    }
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("reset", (event) => {
      event.preventDefault();
      this.goTo(Number(this.#pages.at(this.#outlook.selected)?.dataset.row ?? 1));
      this.#table.focus({ preventScroll: true });
    });
    const goTo = /** @type {HTMLInputElement} */ (this.#part("#go-to-row"));
    goTo.addEventListener("keydown", (event) => {
      const row = Number(goTo.value.replace(/\D/g, ""));
      if (event.key !== "Enter" || !row) return;
      goTo.value = "";
      this.goTo(row);
      this.#table.focus({ preventScroll: true });
    });
    this.#table.tBodies[0].addEventListener("click", ({ target }) => {
      const row = target instanceof Element ? target.closest("tr") : null;
      if (row) this.#select(this.#viewport.first + row.sectionRowIndex);
    });
    this.#table.addEventListener("keydown", (event) => this.#move(event));
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    if (event.target !== this.#table || event.shiftKey || event.altKey) return;
    const page = this.#viewport.fitting;
    /** @type {Record<string, number | undefined>} */
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity };
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    this.#select(this.#outlook.selected + step);
  }

  /** @param {number} position */
  #refilter(position) {
    clearTimeout(this.#typing);
    this.#pages.abandon();
    this.#pages = this.#newPages();
    this.#start(position, this.#viewport.first);
  }

  /**
   * The rows in view stay until the first page under the new filter has come.
   * @param {number} position
   * @param {number} first
   */
  async #start(position, first) {
    const pages = this.#pages;
    this.#pane.ariaBusy = "true";
    await pages.load(position);
    if (pages !== this.#pages || !this.#table.isConnected) return;
    this.#pane.ariaBusy = null;
    const counter = this.#part("#rows-count");
    const [passing, total] = [pages.passing, Number(counter.dataset.total)].map((rows) => rows.toLocaleString("en-US"));
    counter.textContent = this.#form.matches(".filtered") ? `${passing} of ${total} shown` : total;
    this.#table.ariaRowCount = String(pages.passing + 1);
    this.#viewport.first = first;
    this.#viewport.setRows(pages.passing);
    await this.#select(position);
  }

  /** @param {number} wanted */
  async #select(wanted) {
    const pages = this.#pages;
    const position = Math.max(0, Math.min(wanted, pages.passing - 1));
    this.#outlook.selected = position;
    this.#viewport.bringIntoView(position);
    await pages.load(position);
    const isCurrent = pages === this.#pages && position === this.#outlook.selected && this.#table.isConnected;
    if (isCurrent) this.#onSelect(pages.at(position)?.dataset.row);
  }

  #draw() {
    if (this.#pane.ariaBusy) return;
    const { first, fitting } = this.#viewport;
    const pages = this.#pages;
    this.#outlook.first = first;
    const length = Math.max(0, Math.min(fitting + 1, pages.passing - first));
    const positions = Array.from({ length }, (_, offset) => first + offset);
    const rows = positions.map((position) => {
      const row = pages.at(position) ?? this.#placeholder();
      row.ariaRowIndex = String(position + 2);
      row.ariaSelected = position === this.#outlook.selected ? "true" : null;
      return row;
    });
    const body = this.#table.tBodies[0];
    // Replacing rows by themselves would drop the text that the person has selected in them.
    if (rows.length !== body.rows.length || rows.some((row, index) => row !== body.rows[index])) body.replaceChildren(...rows);
    const active = rows.find((row) => row.ariaSelected)?.id;
    if (active) this.#table.setAttribute("aria-activedescendant", active);
    else this.#table.removeAttribute("aria-activedescendant");
    const noneFound = pages.passing ? "" : "No record passes these filters. Change or clear them.";
    this.#part(".rows-message").textContent = pages.problem ? `The records cannot be shown: ${pages.problem}.` : noneFound;
    const nearby = [first - fitting, first + 2 * fitting].filter((position) => position >= 0 && position < pages.passing);
    this.#fetch([...positions, ...nearby].find((position) => !pages.at(position)));
  }

  /**
   * One page at a time, so that dragging the scroll bar across the file asks only for where it is now.
   * @param {number | undefined} position
   */
  async #fetch(position) {
    if (position === undefined || this.#isFetching) return;
    const pages = this.#pages;
    this.#isFetching = true;
    await pages.load(position);
    this.#isFetching = false;
    if (pages.at(position) || pages.problem || pages !== this.#pages) this.#draw();
  }

  #placeholder() {
    const row = document.createElement("tr");
    row.className = "placeholder";
    row.insertCell().colSpan = this.#table.rows[0].cells.length;
    return row;
  }
}
