// Moving through the report's grid by keyboard. The grid is one stop for the Tab key, however many cells it has, and
// the arrow keys move inside it.

/** @typedef {(HTMLButtonElement | null)[]} Cells With null where a scenario did not run. */

/** @type {HTMLButtonElement | undefined} */
let tabStop;

/** @param {HTMLButtonElement | undefined} cell */
function setTabStop(cell) {
  if (tabStop) tabStop.tabIndex = -1;
  if (cell) cell.tabIndex = 0;
  tabStop = cell;
}

/**
 * @param {Cells} cells
 * @returns {HTMLButtonElement[]} Those that no filter hides.
 */
export function visible(cells) {
  return cells.filter((cell) => cell !== null).filter((cell) => !cell.classList.contains("filtered"));
}

/** @param {HTMLButtonElement[]} shown The cells that the Tab key may stop at. */
export function keepTabStopAmong(shown) {
  if (!tabStop || !shown.includes(tabStop)) setTabStop(shown[0]);
}

/**
 * @param {Cells[]} grid
 * @param {string} key
 * @param {HTMLButtonElement} from
 * @returns {Cells | undefined} The cells that the key can move to, the best first.
 */
function destinations(grid, key, from) {
  const row = grid.findIndex((cells) => cells.includes(from));
  const column = grid[row].indexOf(from);
  // A row may have nothing in this column, and must still be within reach.
  /** @param {Cells} cells */
  const nearest = (cells) => visible([...cells.slice(column), ...cells.slice(0, column).reverse()])[0] ?? null;
  switch (key) {
    case "ArrowRight":
      return grid[row].slice(column + 1);
    case "ArrowLeft":
      return grid[row].slice(0, column).reverse();
    case "ArrowDown":
      return grid.slice(row + 1).map(nearest);
    case "ArrowUp":
      return grid.slice(0, row).reverse().map(nearest);
    case "Home":
      return grid[row];
    case "End":
      return [...grid[row]].reverse();
    default:
      return undefined;
  }
}

/**
 * @param {HTMLTableSectionElement} body
 * @param {Cells[]} grid Its cells by row and column.
 */
export function enableGridKeys(body, grid) {
  body.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLButtonElement) setTabStop(target);
  });
  body.addEventListener("keydown", (event) => {
    if (!(event.target instanceof HTMLButtonElement) || event.altKey || event.ctrlKey || event.metaKey) return;
    const cells = destinations(grid, event.key, event.target);
    if (!cells) return;
    event.preventDefault();
    visible(cells)[0]?.focus();
  });
}
