// The site's home page. It reads the reader's question from the page's address, and answers it from the page's data.

import { addressWith, comparison, count, element, find, followState, pageData, setText } from "../report/shared.js";
import { searchErrors } from "./error-search.js";

/**
 * @typedef {object} Provider
 * @property {string} source
 * @property {string[]} releases Oldest first. A position is an index into this.
 * @property {string[]} resources
 * @property {number} scenarios
 * @property {number[]} withoutResult For each release, how many scenarios have no result.
 */

/**
 * @typedef {object} Symptom One way in which a bug shows.
 * @property {string} sentence
 * @property {string} releases
 * @property {string} outlook
 * @property {string[]} messages
 * @property {string[]} evidence
 * @property {number[]} positions The releases that have it.
 */

/**
 * @typedef {object} Bug
 * @property {string} id
 * @property {string} source
 * @property {string} address
 * @property {string} expected
 * @property {string[]} resources
 * @property {string[]} kinds
 * @property {string} releases
 * @property {string} outlook
 * @property {string | null} only_engine
 * @property {string[]} statuses One for each release of its provider.
 * @property {Symptom[]} symptoms
 */

const { providers, bugs } = /** @type {{providers: Provider[], bugs: Bug[]}} */ (pageData());
const providerChoice = find("[name=provider]", HTMLSelectElement);
const releaseChoice = find("[name=release]", HTMLSelectElement);
const targetChoice = find("[name=to]", HTMLSelectElement);
const resourceBoxes = find("#resource-boxes", HTMLElement);
const errorField = find("[name=error]", HTMLTextAreaElement);

/** @param {string | null} source One that the site does not have gives the first provider. */
function providerOf(source) {
  return providers.find((provider) => provider.source === source) ?? providers[0];
}

/**
 * @param {Bug} bug
 * @param {number} position
 * @returns {import("../report/shared.js").Outcome}
 */
function outcomeAt(bug, position) {
  const status = bug.statuses[position];
  return status.endsWith("fails") ? "fails" : status.endsWith("passes") ? "passes" : "unknown";
}

/**
 * A bug in a list.
 * @param {Bug} bug
 * @param {number[]} positions The releases that the reader asked about.
 * @param {Symptom} [found] The symptom that the reader searched for.
 */
function card(bug, positions, found) {
  const { releases } = providerOf(bug.source);
  const there = positions.map((position) => bug.symptoms.find((symptom) => symptom.positions.includes(position)));
  const symptom = found ?? there.filter(Boolean).at(-1) ?? bug.symptoms[0];
  const { releases: failing, outlook } = found ?? bug;
  const index = bug.symptoms.indexOf(symptom);
  const inferred = positions.filter((position) => bug.statuses[position].startsWith("likely"));
  const facts = [
    bug.source,
    bug.resources.join(", ") + (bug.kinds.length > 0 ? ` (${bug.kinds.join(", ")})` : ""),
    bug.only_engine && `only with ${bug.only_engine}`,
    ...inferred.map((position) => `not run on ${releases[position]}, but the runs before and after it agree`),
  ];
  const marks = bug.statuses.map((status, position) =>
    element("i", { className: positions.includes(position) ? `${status} chosen` : status, title: releases[position] }),
  );
  const ends = [releases[0], releases[releases.length - 1]].map((release) => element("span", {}, release));
  return element(
    "li",
    {},
    element("h3", {}, element("a", { href: bug.address + (index > 0 ? `#symptom-${index + 1}` : "") }, bug.id)),
    element("p", { className: "hint" }, facts.filter(Boolean).join(" · ")),
    element("p", {}, element("b", {}, "Expected: "), bug.expected),
    element("p", {}, element("b", {}, "What happens: "), symptom.sentence),
    element("p", { className: "outlook" }, `Fails on ${failing}. `, element("strong", {}, outlook)),
    element("div", { className: "strip", ariaHidden: "true" }, ...marks),
    element("div", { className: "strip-ends hint", ariaHidden: "true" }, ...ends),
  );
}

/** @param {string} text */
function statusLine(text) {
  return element("p", { role: "status" }, text);
}

/**
 * Says how much of the suite has no result on a release, so that few bugs are not taken for a good release.
 * @param {Provider} provider
 * @param {number} position
 */
function gapsIn({ releases, scenarios, withoutResult }, position) {
  const missing = withoutResult[position];
  const text = `On ${releases[position]}, there is no result for ${missing} of ${count(scenarios, "scenario")}.`;
  const className = missing * 2 > scenarios ? "problem" : "hint";
  return missing > 0 ? [element("p", { className }, `${text} They cannot run on it, or were not run.`)] : [];
}

/**
 * @param {Provider} provider
 * @param {Bug[]} relevant
 * @param {number} position
 * @param {boolean} isFiltered
 */
function answerRelease(provider, relevant, position, isFiltered) {
  const present = relevant.filter((bug) => outcomeAt(bug, position) === "fails");
  const unknown = relevant.filter((bug) => bug.statuses[position] === "not-run");
  /** @param {Bug[]} listed */
  const list = (listed) => element("ul", {}, ...listed.map((bug) => card(bug, [position])));
  const release = `${provider.source} ${provider.releases[position]}`;
  const unknownTitle = element("summary", {}, `Bugs that were not tested on this release (${unknown.length})`);
  return [
    statusLine(`${release} has ${count(present.length, "known bug")}${isFiltered ? " in these resources" : ""}.`),
    ...gapsIn(provider, position),
    list(present),
    ...(unknown.length > 0 ? [element("details", {}, unknownTitle, list(unknown))] : []),
  ];
}

/**
 * @param {Provider} provider
 * @param {Bug[]} relevant
 * @param {number} from
 * @param {number} to
 */
function answerUpgrade(provider, relevant, from, to) {
  if (from === to) return [statusLine("Choose your release and another one to move to.")];
  const [totals, ...lists] = comparison(
    provider.releases[from],
    provider.releases[to],
    relevant.map((bug) => ({ before: outcomeAt(bug, from), after: outcomeAt(bug, to), item: card(bug, [from, to]) })),
  );
  return [totals, ...gapsIn(provider, from), ...gapsIn(provider, to), ...lists];
}

/** @param {string} pasted */
function answerError(pasted) {
  if (pasted.trim() === "") return [];
  const candidates = bugs.flatMap((bug) => bug.symptoms.map((symptom) => ({ ...symptom, bug, symptom })));
  const { matching, similar } = searchErrors(pasted, candidates);
  const shown = [...matching, ...similar];
  const matchingBugs = new Set(matching.map(({ bug }) => bug)).size;
  const text =
    matchingBugs > 0
      ? `This error is in ${count(matchingBugs, "known bug")}.${matchingBugs > 1 ? " The closest is first." : ""}`
      : `No known bug has ${similar.length > 0 ? "exactly this error. These have a similar one" : "this error"}.`;
  return [statusLine(text), element("ul", {}, ...shown.map(({ bug, symptom }) => card(bug, [], symptom)))];
}

/** @type {Provider | undefined} The provider whose releases and resources the form offers now. */
let offered;

/** @param {Provider} provider */
function offerChoicesOf(provider) {
  // Making them again would take the focus from the one that the reader is using.
  if (offered === provider) return;
  offered = provider;
  providerChoice.value = provider.source;
  for (const choice of [releaseChoice, targetChoice]) {
    choice.replaceChildren(...provider.releases.map((release) => new Option(release)).reverse());
  }
  resourceBoxes.replaceChildren(
    ...provider.resources.map((value) =>
      element("label", {}, element("input", { type: "checkbox", value }), ` ${value}`),
    ),
  );
}

/** @param {URLSearchParams} state */
function drawPage(state) {
  const ask = ["upgrade", "error"].find((name) => name === state.get("ask")) ?? "release";
  for (const link of find("#questions", HTMLElement).querySelectorAll("a")) {
    link.href = addressWith({ ask: link.dataset.ask ?? "" });
    link.ariaCurrent = link.dataset.ask === ask ? "page" : null;
  }
  for (const part of document.querySelectorAll("[data-for]")) {
    part.toggleAttribute("hidden", !part.matches(`[data-for~=${ask}]`));
  }

  const provider = providerOf(state.get("provider"));
  offerChoicesOf(provider);
  const named = ["release", "to"].map((name) => state.get(name) ?? provider.releases[provider.releases.length - 1]);
  [releaseChoice.value, targetChoice.value] = named;
  const [position, target] = named.map((release) => provider.releases.indexOf(release));
  const resources = state.getAll("resource").filter((resource) => provider.resources.includes(resource));
  for (const box of resourceBoxes.querySelectorAll("input")) box.checked = resources.includes(box.value);
  setText(errorField, state.get("error") ?? "");

  const relevant = bugs
    .filter((bug) => bug.source === provider.source)
    .filter((bug) => resources.length === 0 || bug.resources.some((resource) => resources.includes(resource)));
  const missing = named.slice(0, ask === "upgrade" ? 2 : 1).find((release) => !provider.releases.includes(release));
  const answer = find("#answer", HTMLElement);
  if (ask === "error") answer.replaceChildren(...answerError(errorField.value));
  else if (missing !== undefined) answer.replaceChildren(statusLine(`${provider.source} ${missing} was not tested.`));
  else if (ask === "upgrade") answer.replaceChildren(...answerUpgrade(provider, relevant, position, target));
  else answer.replaceChildren(...answerRelease(provider, relevant, position, resources.length > 0));
}

const changeState = followState(drawPage);
providerChoice.addEventListener("input", () => {
  changeState({ provider: providerChoice.value, release: "", to: "", resource: [] });
});
for (const field of [releaseChoice, targetChoice, errorField]) {
  field.addEventListener("input", (event) => changeState({ [field.name]: field.value }, event));
}
resourceBoxes.addEventListener("input", () => {
  const ticked = [...resourceBoxes.querySelectorAll("input")].filter((box) => box.checked);
  changeState({ resource: ticked.map((box) => box.value) });
});
find("#question", HTMLFormElement).addEventListener("submit", (event) => event.preventDefault());
