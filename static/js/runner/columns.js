// The widths of the grid's columns: fitted to their content, and dragged by the person.

const NARROWEST = 3;
const WIDEST = 300;

/**
 * @param {HTMLTableElement} table
 * @param {Map<number, number>} chosen the widths that the person has set, in characters
 */
export function sizeColumns(table, chosen) {
  const columns = [...table.querySelectorAll("col")].filter((column) => column.dataset.characters);
  const widthOf = (/** @type {number} */ index) => chosen.get(index) ?? Number(columns[index].dataset.characters);
  const length = (/** @type {number} */ characters, cells = 1) => `calc(${characters}ch + ${cells} * var(--cell-padding))`;
  const apply = () => {
    columns.forEach((column, index) => (column.style.width = length(widthOf(index))));
    table.style.width = length(columns.reduce((sum, _, index) => sum + widthOf(index), 0), columns.length);
  };
  const resize = (/** @type {number} */ index, /** @type {number} */ characters) => {
    chosen.set(index, Math.max(NARROWEST, Math.min(characters, WIDEST)));
    apply();
  };

  for (const header of table.querySelectorAll("th")) {
    const grip = header.querySelector(".column-grip");
    if (!(grip instanceof HTMLElement)) continue;
    const index = header.cellIndex;
    grip.addEventListener("pointerdown", (start) => {
      start.preventDefault();
      grip.setPointerCapture(start.pointerId);
      const before = widthOf(index);
      // The grip is one character wide.
      const character = grip.getBoundingClientRect().width;
      grip.onpointermove = (move) => resize(index, before + (move.clientX - start.clientX) / character);
      grip.onlostpointercapture = () => (grip.onpointermove = null);
    });
    grip.addEventListener("dblclick", () => {
      const cells = [...table.rows].map((row) => row.cells[index]?.textContent?.trim().length ?? 0);
      resize(index, Math.max(...cells));
    });
  }
  apply();
}
