// Turns a scroll bar into a window on any number of rows. The table stands still, and its rows are replaced.

/** Browsers cannot lay out much more. Beyond it, a pixel of the scroll bar stands for more than a pixel of rows. */
const TALLEST = 4_000_000;

export class Viewport {
  /** The position of the first row in view. */
  first = 0;
  /** How many rows fit whole. */
  fitting = 1;
  #rows = 0;
  #rowHeight = 1;
  /** Where this class last put the scroll bar, which is too coarse to give that row back. */
  #placed = 0;
  #wheeled = 0;
  #scroller;
  #table;
  #onChange;
  #observer = new ResizeObserver(() => this.setRows(this.#rows));

  /**
   * @param {HTMLElement} scroller
   * @param {HTMLTableElement} table
   * @param {() => void} onChange
   */
  constructor(scroller, table, onChange) {
    this.#scroller = scroller;
    this.#table = table;
    this.#onChange = onChange;
    scroller.addEventListener("scroll", () => this.#follow());
    scroller.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#observer.observe(scroller);
  }

  close() {
    this.#observer.disconnect();
  }

  /** @param {number} rows */
  setRows(rows) {
    this.#rows = rows;
    const height = this.#scroller.clientHeight;
    const extent = this.#table.parentElement;
    // A hidden tab has no size. The observer calls again when it is shown.
    if (!height || !extent) return;
    this.#rowHeight = parseFloat(getComputedStyle(extent).lineHeight);
    const headHeight = this.#table.tHead?.offsetHeight ?? 0;
    this.fitting = Math.max(1, Math.floor((height - headHeight) / this.#rowHeight));
    extent.style.height = `${height + this.#range}px`;
    this.scrollTo(this.first);
  }

  /** @param {number} first */
  scrollTo(first) {
    this.first = Math.max(0, Math.min(first, this.#lastFirst));
    this.#scroller.scrollTop = (this.first / Math.max(1, this.#lastFirst)) * this.#range;
    this.#placed = this.#scroller.scrollTop;
    this.#onChange();
  }

  /**
   * Scrolls just enough for a neighbour, and puts a far row in the middle.
   * @param {number} position
   */
  bringIntoView(position) {
    const nearest = Math.min(position, Math.max(this.first, position - this.fitting + 1));
    this.scrollTo(Math.abs(nearest - this.first) > this.fitting ? position - Math.floor(this.fitting / 2) : nearest);
  }

  get #lastFirst() {
    return Math.max(0, this.#rows - this.fitting);
  }

  get #range() {
    return Math.min(TALLEST, this.#lastFirst * this.#rowHeight);
  }

  #follow() {
    const { scrollTop, clientHeight } = this.#scroller;
    if (scrollTop === this.#placed || !clientHeight) return;
    this.#placed = scrollTop;
    const share = scrollTop + 1 >= this.#range ? 1 : scrollTop / this.#range;
    this.first = Math.round(share * this.#lastFirst);
    this.#onChange();
  }

  /**
   * A turn of the wheel moves as many rows in a long file as in a short one.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    const isVertical = Math.abs(event.deltaY) > Math.abs(event.deltaX) && !event.shiftKey;
    if (this.#range < TALLEST || !isVertical || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#wheeled += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / this.#rowHeight : event.deltaY;
    const rows = Math.trunc(this.#wheeled);
    this.#wheeled -= rows;
    this.scrollTo(this.first + rows);
  }
}
