// The HTML report: its filters, its comparison and the dialog of one result. Each is drawn from the page's address, so
// a link or the Back button brings the same view again.

import { enableGridKeys, keepTabStopAmong, visible } from "./grid-keys.js";
import { addressWith, comparison, element, enableCopyButtons, find, followState } from "./shared.js";
import { diffTag, highlighted, pageData, setText, transcript } from "./shared.js";

/**
 * @typedef {object} Result
 * @property {string} scenario
 * @property {string} column
 * @property {string} verdict
 * @property {boolean} fails_run
 * @property {string[]} tags
 * @property {{address: string, is_web: boolean}[]} links
 * @property {Record<string, string>} texts For the elements that name them in `data-text`.
 */

const results = /** @type {Result[]} */ (pageData());
const filters = find("#filters", HTMLFormElement);
const verdictBoxes = [...filters.querySelectorAll("input")].filter((box) => box.name === "verdict");
const failedBox = find("[name=only]", HTMLInputElement);
const clearButton = find("#clear", HTMLButtonElement);
const tagChoice = find("[name=tag]", HTMLSelectElement);
const scenarioField = find("[name=scenario]", HTMLInputElement);
const fromChoice = find("[name=from]", HTMLSelectElement);
const toChoice = find("[name=to]", HTMLSelectElement);
const gridBody = find("#grid tbody", HTMLTableSectionElement);
const dialog = find("#result", HTMLDialogElement);
const rows = [...gridBody.rows];
const grid = rows.map((row) => [...row.cells].slice(1).map((cell) => cell.querySelector("button")));

/**
 * @param {HTMLSelectElement} choice
 * @param {string | null} value One that this report does not have chooses the first option.
 */
function choose(choice, value) {
  choice.value = value ?? "";
  choice.selectedIndex = Math.max(choice.selectedIndex, 0);
}

/** @param {URLSearchParams} state */
function drawFilters(state) {
  const hidden = state.getAll("hide");
  for (const box of verdictBoxes) box.checked = !hidden.includes(box.value);
  failedBox.checked = state.get("only") === failedBox.value;
  choose(tagChoice, state.get("tag"));
  setText(scenarioField, state.get("scenario") ?? "");

  const [tag, part] = [tagChoice.value, scenarioField.value.trim().toLowerCase()];
  /** @param {Result} result */
  const isWanted = (result) =>
    !hidden.includes(result.verdict) &&
    (!failedBox.checked || result.fails_run) &&
    (!tag || result.tags.includes(tag)) &&
    result.scenario.toLowerCase().includes(part);
  grid.forEach((cells, row) => {
    for (const cell of cells) cell?.classList.toggle("filtered", !isWanted(results[Number(cell.value)]));
    rows[row].hidden = visible(cells).length === 0;
  });
  const shown = visible(grid.flat());
  keepTabStopAmong(shown);
  clearButton.hidden = hidden.length === 0 && !failedBox.checked && !tag && !part;
  find("#shown", HTMLOutputElement).value = `${shown.length} of ${results.length} shown`;
}

/**
 * @param {Result | undefined} result
 * @returns {import("./shared.js").Outcome}
 */
function outcomeOf(result) {
  if (result?.verdict === "pass" || result?.verdict === "fixed") return "passes";
  return result?.verdict === "fail" || result?.verdict === "known-bug" ? "fails" : "unknown";
}

/** @param {Result | undefined} result */
function linkToCell(result) {
  if (!result) return "not run";
  return element("a", { href: addressWith({ cell: result.scenario, on: result.column }) }, result.texts.headline);
}

/** @type {string | undefined} The two columns that are compared now. */
let compared;

/** @param {URLSearchParams} state */
function drawComparison(state) {
  choose(fromChoice, state.get("from"));
  choose(toChoice, state.get("to"));
  const columns = [fromChoice.value, toChoice.value];
  // Drawing it again would take the focus from the link that opened a result.
  if (compared === JSON.stringify(columns)) return;
  compared = JSON.stringify(columns);

  const [before, after] = columns
    .map((column) => results.filter((result) => result.column === column))
    .map((inColumn) => new Map(inColumn.map((result) => [result.scenario, result])));
  const pairs = [...new Set([...before.keys(), ...after.keys()])].map((scenario) => {
    const [first, second] = [before.get(scenario), after.get(scenario)];
    const item = element("li", {}, `${scenario}: `, linkToCell(first), " → ", linkToCell(second));
    const cannotRun = second?.verdict === "unsupported";
    return { before: outcomeOf(first), after: outcomeOf(second), item, cannotRun };
  });
  const stopped = pairs.filter((pair) => pair.cannotRun && pair.before !== "unknown");
  const [from, to] = columns;
  const move = { from, to, noun: "scenario", verb: "breaks", pairs, stopped: stopped.map(({ item }) => item) };
  find("#changes", HTMLElement).replaceChildren(...(from && to ? comparison(move) : []));
}

/** @param {URLSearchParams} state */
function drawDialog(state) {
  const result = results.find(({ scenario, column }) => scenario === state.get("cell") && column === state.get("on"));
  const lost = find("#no-cell", HTMLElement);
  lost.hidden = result !== undefined || !state.has("cell");
  lost.textContent = `This report has no result for ${state.get("cell")} on ${state.get("on") ?? "that release"}.`;
  if (!result) return dialog.close();
  find("#scenario", HTMLElement).textContent = result.scenario;
  find("#links", HTMLElement).replaceChildren(
    ...result.links.map(({ address, is_web }) =>
      is_web ? element("a", { href: address }, address) : element("span", {}, address),
    ),
  );
  for (const [name, text] of Object.entries(result.texts)) {
    const place = find(`[data-text="${name}"]`, HTMLElement);
    if (name === "diff") place.replaceChildren(highlighted(text, diffTag));
    else if (name === "transcript") place.replaceChildren(transcript(text));
    else place.textContent = text;
  }
  if (dialog.open) return;
  // Closing the dialog gives the focus back. When the page was opened by a link, that should be the result's cell.
  if (document.activeElement === document.body) {
    find(`td button[value="${results.indexOf(result)}"]`, HTMLButtonElement).focus();
  }
  dialog.showModal();
  dialog.scrollTop = 0;
}

const changeState = followState((state) => {
  drawFilters(state);
  drawComparison(state);
  drawDialog(state);
});

filters.addEventListener("input", (event) => {
  const hide = verdictBoxes.filter((box) => !box.checked).map((box) => box.value);
  const only = failedBox.checked ? failedBox.value : "";
  changeState({ hide, only, tag: tagChoice.value, scenario: scenarioField.value }, event);
});
clearButton.addEventListener("click", () => {
  changeState({ hide: [], only: "", tag: "", scenario: "" });
  scenarioField.focus();
});
filters.addEventListener("submit", (event) => event.preventDefault());
find("#compare", HTMLFormElement).addEventListener("input", () => {
  changeState({ from: fromChoice.value, to: toChoice.value });
});
gridBody.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const { scenario, column } = results[Number(target.value)];
  changeState({ cell: scenario, on: column });
});
// A link to a result has only that result in its address. Following it should keep the filters as they are.
document.addEventListener("click", (event) => {
  const link = event.target;
  if (!(link instanceof HTMLAnchorElement) || !link.matches("[href^='#']")) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const linked = new URLSearchParams(link.hash.slice(1));
  changeState({ cell: linked.get("cell") ?? "", on: linked.get("on") ?? "" });
});
// The dialog's `close` event comes late, when the next key may already have been handled. These two come at once.
for (const closing of ["cancel", "submit"]) {
  dialog.addEventListener(closing, (event) => {
    event.preventDefault();
    changeState({ cell: "", on: "" });
  });
}
enableGridKeys(gridBody, grid);
enableCopyButtons();
