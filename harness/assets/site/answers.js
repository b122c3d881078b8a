// The answers to the home page's three questions.

import { comparison, count, element } from "../report/shared.js";
import { card } from "./card.js";
import { bugs, harms, outcomeAt } from "./data.js";
import { ErrorSearch } from "./error-search.js";

/**
 * @typedef {object} Question
 * @property {import("./data.js").Provider} provider
 * @property {number[]} positions The reader's release and, for an upgrade, the one to move to.
 * @property {string[]} resources None means all.
 * @property {string} harm An empty one means any.
 */

/**
 * @param {{resources: string[]}} scenarioOrSymptom
 * @param {Question} question
 */
function isUsed({ resources }, question) {
  return question.resources.length === 0 || resources.some((resource) => question.resources.includes(resource));
}

/**
 * @param {Question} question
 * @returns {import("./card.js").Listed[]} The bugs of the reader's resources, the worst first.
 */
export function relevantBugs(question) {
  const listed = bugs
    .filter((bug) => bug.source === question.provider.source)
    .flatMap((bug) => {
      const fitting = bug.symptoms.filter((it) => isUsed(it, question) && ["", it.harm].includes(question.harm));
      /** @param {import("./data.js").Symptom[]} some */
      const shownBy = (some) => question.positions.flatMap((at) => some.find((it) => it.positions.includes(at)) ?? []);
      const lead = shownBy(bug.symptoms).length > 0 ? shownBy(fitting).at(-1) : fitting[0];
      return lead ? [{ bug, lead }] : [];
    });
  /** @param {import("./card.js").Listed} one */
  const rank = ({ lead }) => harms.findIndex(({ name }) => name === lead.harm);
  return listed.sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {string} text
 * @param {boolean} [isBad]
 */
export function statusLine(text, isBad) {
  return element("p", { role: "status", className: isBad ? "problem" : "" }, text);
}

/**
 * @param {import("./data.js").Provider} provider
 * @param {number} position
 * @returns {string} A sentence and a space, or nothing.
 */
function brokenOn({ releases, broken }, position) {
  return broken[position] ? `On ${releases[position]}, ${broken[position]} at all. ` : "";
}

/**
 * Says how much of the suite has no result on a release, so that few bugs are not taken for a good release.
 * @param {import("./data.js").Provider} provider
 * @param {number} position
 */
function gapsIn({ releases, scenarios }, position) {
  const missing = scenarios.filter((scenario) => outcomeAt(scenario, position) === "unknown").length;
  const text = `On ${releases[position]}, there is no result for ${missing} of ${count(scenarios.length, "scenario")}.`;
  const className = missing * 2 > scenarios.length ? "problem" : "hint";
  return missing > 0 ? [element("p", { className }, `${text} They cannot run on it, or were not run.`)] : [];
}

/** @param {Question} question */
export function answerRelease(question) {
  const { provider, positions, resources, harm } = question;
  const [relevant, [position]] = [relevantBugs(question), positions];
  const present = relevant.filter(({ bug }) => outcomeAt(bug, position) === "fails");
  const unknown = relevant.filter(({ bug }) => ["not-run", "hidden"].includes(bug.statuses[position]));
  /** @param {import("./card.js").Listed[]} listed */
  const list = (listed) => element("ul", {}, ...listed.map((one) => card(one, positions)));
  const byHarm = harms.flatMap(({ name, title }) => {
    const own = present.filter(({ lead }) => lead.harm === name);
    return own.length > 0 ? [element("h2", {}, `${title} (${own.length})`), list(own)] : [];
  });
  const [warning, release] = [brokenOn(provider, position), `${provider.source} ${provider.releases[position]}`];
  const scope = (harm ? " with this harm" : "") + (resources.length > 0 ? " in these resources" : "");
  const unknownTitle = element("summary", {}, `Bugs that were not tested on this release (${unknown.length})`);
  return [
    statusLine(`${warning}${release} has ${count(present.length, "known bug")}${scope}.`, warning !== ""),
    ...gapsIn(provider, position),
    ...byHarm,
    ...(unknown.length > 0 ? [element("details", {}, unknownTitle, list(unknown))] : []),
  ];
}

/** @param {Question} question */
export function answerUpgrade(question) {
  const { provider, positions } = question;
  const [from, to] = positions;
  if (from === to) return [statusLine("Choose your release and another one to move to.")];
  const stopped = provider.scenarios
    .filter((it) => isUsed(it, question) && outcomeAt(it, from) !== "unknown" && it.statuses[to] === "unsupported")
    .map(({ id, resources }) => element("li", {}, `${id} (${resources.join(", ")})`));
  const pairs = relevantBugs(question).map((listed) => {
    return { before: outcomeAt(listed.bug, from), after: outcomeAt(listed.bug, to), item: card(listed, positions) };
  });
  const releases = { from: provider.releases[from], to: provider.releases[to] };
  const [totals, ...lists] = comparison({ ...releases, noun: "bug", verb: "brings", pairs, stopped });
  totals.prepend(brokenOn(provider, to));
  return [totals, ...gapsIn(provider, from), ...gapsIn(provider, to), ...lists];
}

/** @type {ErrorSearch<import("./data.js").Symptom & {listed: import("./card.js").Listed}> | undefined} */
let errorSearch;

/** @param {string} pasted */
export function answerError(pasted) {
  if (pasted.trim() === "") return [];
  errorSearch ??= new ErrorSearch(
    bugs.flatMap((bug) => bug.symptoms.map((lead) => ({ ...lead, listed: { bug, lead } }))),
  );
  const { fit, found, foreign, lacksStack, lacksType } = errorSearch.search(pasted);
  const all = found.map(({ listed }) => listed);
  const shown = all.filter(({ bug }, index) => all.findIndex((other) => other.bug === bug) === index);
  const number = count(shown.length, "known bug");
  const text = {
    "matches": `This error is in ${number}.${shown.length > 1 ? " The closest is first." : ""}`,
    "has-words": `These words are in ${number}.${lacksStack ? "" : " Paste the whole error to be sure."}`,
    "similar": "No known bug has exactly this error. These have a similar one.",
    "mentions": `These words describe ${number}.`,
    "none": foreign.length > 0 ? `This error is about ${foreign.join(" and ")}, which was not tested.` : "",
  }[fit];
  const advice =
    "The provider crashed. To find the bug, paste the stack trace. If there is none, run again with TF_LOG=debug.";
  const noStack = lacksStack && foreign.length === 0 ? advice : "";
  const caution = lacksType
    ? "Your text names no resource type, so check that the bug is about yours."
    : "One error can have several causes, so compare the bug's steps with yours.";
  return [
    statusLine([text, noStack].filter(Boolean).join(" ") || "No known bug has this error."),
    ...(fit === "matches" ? [element("p", { className: "hint" }, caution)] : []),
    element("ul", {}, ...shown.map((listed) => card(listed, []))),
  ];
}
