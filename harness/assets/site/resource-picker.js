// The list of resource types, with its search. It is one stop for the Tab key, and the arrow keys move inside it.

import { element, find } from "../report/shared.js";

const resourceBoxes = find("#resource-boxes", HTMLElement);
const typeSearch = find("#type-search", HTMLInputElement);

function allBoxes() {
  return [...resourceBoxes.querySelectorAll("input")];
}

function foundBoxes() {
  return allBoxes().filter((box) => !box.closest("[hidden]"));
}

/** So that "Config Map" and "kubernetes_config_map_v1" both find `kubernetes_config_map`. */
function applyTypeSearch() {
  /** @param {string} text */
  const letters = (text) => text.toLowerCase().replace(/_v\d\w*|[^a-z]/g, "");
  for (const box of allBoxes()) {
    box.closest("label")?.toggleAttribute("hidden", !letters(box.value).includes(letters(typeSearch.value)));
    box.tabIndex = -1;
  }
  foundBoxes()[0]?.removeAttribute("tabindex");
}

/** @param {string[]} resources */
export function offerResources(resources) {
  resourceBoxes.replaceChildren(
    ...resources.map((value) => element("label", {}, element("input", { type: "checkbox", value }), ` ${value}`)),
  );
  applyTypeSearch();
}

/** @param {string[]} resources */
export function showChosenResources(resources) {
  for (const box of allBoxes()) box.checked = resources.includes(box.value);
  find("#chosen-resources", HTMLElement).textContent = resources.join(", ") || `all ${allBoxes().length} types`;
}

/** @param {(resources: string[]) => void} choose */
export function onResourcesChosen(choose) {
  typeSearch.addEventListener("input", applyTypeSearch);
  resourceBoxes.addEventListener("input", () => choose(allBoxes().flatMap((box) => (box.checked ? [box.value] : []))));
  resourceBoxes.addEventListener("focusin", ({ target }) => {
    for (const box of allBoxes()) box.tabIndex = box === target ? 0 : -1;
  });
  resourceBoxes.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    foundBoxes()[foundBoxes().findIndex((box) => box === event.target) + step]?.focus();
  });
}
