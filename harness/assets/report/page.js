// The report page's filters, keys and dialog. Text from a result only ever becomes a text node.

/**
 * @typedef {object} Result
 * @property {string} scenario
 * @property {string} verdict
 * @property {string[]} tags
 * @property {string[]} links
 * @property {Record<string, string>} texts For the elements that name them in `data-text`.
 */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @type {Result[]} */
const results = JSON.parse(find("#results", HTMLScriptElement).text);
const filters = find("#filters", HTMLFormElement);
const body = find("#grid tbody", HTMLTableSectionElement);
const dialog = find("#result", HTMLDialogElement);
const rows = [...body.rows];
/** The cells by row and column, with null where a scenario did not run. */
const grid = rows.map((row) => [...row.cells].slice(1).map((cell) => cell.querySelector("button")));

/**
 * The grid is one stop for the Tab key, however many cells it has.
 * @type {HTMLButtonElement | undefined}
 */
let tabStop;

/** @param {HTMLButtonElement | undefined} cell */
function setTabStop(cell) {
  if (tabStop) tabStop.tabIndex = -1;
  if (cell) cell.tabIndex = 0;
  tabStop = cell;
}

/**
 * @param {(HTMLButtonElement | null)[]} cells
 * @returns {HTMLButtonElement[]}
 */
function visible(cells) {
  return cells.filter((cell) => cell !== null).filter((cell) => !cell.classList.contains("filtered"));
}

function filter() {
  const chosen = new FormData(filters);
  const verdicts = chosen.getAll("verdict");
  const tag = String(chosen.get("tag"));
  const part = String(chosen.get("scenario")).trim().toLowerCase();
  /** @param {Result} result */
  const isWanted = (result) =>
    verdicts.includes(result.verdict) &&
    (!tag || result.tags.includes(tag)) &&
    result.scenario.toLowerCase().includes(part);

  grid.forEach((cells, row) => {
    for (const cell of cells) cell?.classList.toggle("filtered", !isWanted(results[Number(cell.value)]));
    rows[row].hidden = visible(cells).length === 0;
  });
  const shown = visible(grid.flat());
  if (!tabStop || !shown.includes(tabStop)) setTabStop(shown[0]);
  find("#shown", HTMLOutputElement).value = `${shown.length} of ${results.length} shown`;
}

/**
 * The cells that a key can move to, the best first.
 * @param {string} key
 * @param {HTMLButtonElement} from
 * @returns {(HTMLButtonElement | null)[] | undefined}
 */
function candidates(key, from) {
  const row = grid.findIndex((cells) => cells.includes(from));
  const column = grid[row].indexOf(from);
  // A row may have nothing in this column, and must still be within reach.
  /** @param {(HTMLButtonElement | null)[]} cells */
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
 * @param {string} tag
 * @param {string} text
 * @returns {HTMLElement}
 */
function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/**
 * @param {string} diff
 * @returns {DocumentFragment}
 */
function colouredDiff(diff) {
  const lines = new DocumentFragment();
  for (const line of diff.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    lines.append(line.startsWith("+") ? element("ins", line) : line.startsWith("-") ? element("del", line) : line);
  }
  return lines;
}

/**
 * Only a web address becomes a link: another scheme could run a script.
 * @param {string} address
 * @returns {HTMLElement}
 */
function link(address) {
  if (!/^https?:\/\//.test(address)) return element("span", address);
  return Object.assign(element("a", address), { href: address, rel: "noreferrer" });
}

/** @param {Result} result */
function show(result) {
  find("#scenario", HTMLElement).textContent = result.scenario;
  find("#links", HTMLElement).replaceChildren(...result.links.map(link));
  for (const [name, text] of Object.entries(result.texts)) {
    const place = find(`[data-text="${name}"]`, HTMLElement);
    if (name === "diff") place.replaceChildren(colouredDiff(text));
    else place.textContent = text;
  }
  dialog.showModal();
  dialog.scrollTop = 0;
}

filters.addEventListener("input", filter);
filters.addEventListener("submit", (event) => event.preventDefault());
body.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLButtonElement) setTabStop(target);
});
body.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) show(results[Number(target.value)]);
});
body.addEventListener("keydown", (event) => {
  if (!(event.target instanceof HTMLButtonElement) || event.altKey || event.ctrlKey || event.metaKey) return;
  const cells = candidates(event.key, event.target);
  if (!cells) return;
  event.preventDefault();
  visible(cells)[0]?.focus();
});
filter();
