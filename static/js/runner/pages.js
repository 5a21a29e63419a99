// The rows of one file under one filter, fetched a page at a time as they come into view.

import { get } from "../requests.js";

const KEPT_PAGES = 24;

export class Pages {
  /** How many rows pass the filter. It is known once a page has come. */
  passing = 0;
  /** Why the rows cannot be read. */
  problem = "";
  /** @type {Map<number, HTMLTableRowElement[]>} */
  #loaded = new Map();
  /** @type {Map<number, Promise<void>>} */
  #loading = new Map();
  #abandon = new AbortController();
  #query;
  #pageRows;

  /**
   * @param {URLSearchParams} query the run, the file and the filter
   * @param {number} pageRows
   */
  constructor(query, pageRows) {
    this.#query = query;
    this.#pageRows = pageRows;
  }

  /**
   * The row at a position from 0, if its page is here.
   * @param {number} position
   */
  at(position) {
    return this.#loaded.get(Math.floor(position / this.#pageRows))?.[position % this.#pageRows];
  }

  /** @param {number} position */
  async load(position) {
    const page = Math.floor(position / this.#pageRows);
    if (this.#loaded.has(page)) return;
    if (!this.#loading.has(page)) this.#loading.set(page, this.#fetch(page).finally(() => this.#loading.delete(page)));
    await this.#loading.get(page);
  }

  abandon() {
    this.#abandon.abort();
  }

  /** @param {number} page */
  async #fetch(page) {
    const holder = document.createElement("template");
    holder.innerHTML = (await get(`/runner/rows?${this.#query}&page=${page}`, this.#abandon.signal)) ?? "";
    const body = holder.content.querySelector("tbody");
    if (!body) return;
    this.passing = Number(body.dataset.passing);
    this.problem = body.dataset.problem ?? "";
    this.#loaded.set(page, [...body.rows]);
    if (this.#loaded.size > KEPT_PAGES) {
      const [farthest] = [...this.#loaded.keys()].sort((one, other) => Math.abs(other - page) - Math.abs(one - page));
      this.#loaded.delete(farthest);
    }
  }
}
