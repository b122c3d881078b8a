// A bug in a list.

import { count, element, readState } from "../report/shared.js";
import { harms, providerOf } from "./data.js";

/**
 * @typedef {object} Listed A bug, as one question sees it.
 * @property {import("./data.js").Bug} bug
 * @property {import("./data.js").Symptom} lead The symptom that fits the question best.
 */

/**
 * The link carries the question, so that the bug's page can lead back to it.
 * @param {import("./data.js").Symptom} symptom
 * @param {string} text
 */
function linkTo({ address }, text) {
  const [page, section] = address.split("#");
  const question = readState().size > 0 ? `?${readState()}` : "";
  return element("a", { href: page + question + (section ? `#${section}` : "") }, text);
}

/**
 * @param {import("./data.js").Bug} bug
 * @param {number[]} positions
 */
function releaseStrip({ source, statuses }, positions) {
  const { releases } = providerOf(source);
  const marks = statuses.map((status, position) =>
    element("i", { className: positions.includes(position) ? `${status} chosen` : status, title: releases[position] }),
  );
  const ends = [releases[0], releases[releases.length - 1]].map((release) => element("span", {}, release));
  return [
    element("div", { className: "strip", ariaHidden: "true" }, ...marks),
    element("div", { className: "strip-ends hint", ariaHidden: "true" }, ...ends),
  ];
}

/**
 * @param {Listed} listed
 * @param {number[]} positions The releases that the reader asked about.
 */
export function card({ bug, lead }, positions) {
  const { releases } = providerOf(bug.source);
  const inferred = positions.filter((position) => bug.statuses[position].startsWith("likely"));
  const facts = [
    bug.source,
    lead.resources.join(", ") + (lead.kinds.length > 0 ? ` (${lead.kinds.join(", ")})` : ""),
    lead.only_engine && `only with ${lead.only_engine}`,
    ...inferred.map((position) => `not run on ${releases[position]}, but likely from other runs`),
  ];
  const others = bug.symptoms.filter(({ id }) => id !== lead.id);
  const related = others.map((other) => element("li", {}, linkTo(other, other.id), `: ${other.headline}`));
  const relatedTitle = element("summary", {}, `The same cause fails ${count(others.length, "more scenario")}`);
  /** @type {(label: string, text: string) => HTMLElement} */
  const line = (label, text) => element("p", {}, element("b", {}, `${label}: `), text);
  const harm = element("span", { className: "harm" }, harms.find(({ name }) => name === lead.harm)?.title ?? "");
  const made = element(
    "li",
    { className: "card" },
    element("p", { className: "hint" }, harm, " ", element("span", { className: "id" }, lead.id)),
    element("h3", {}, linkTo(lead, lead.headline)),
    element("p", { className: "hint" }, facts.filter(Boolean).join(" · ")),
    line("Expected", lead.expected),
    ...(lead.detail ? [line("Seen", lead.detail)] : []),
    line("Workaround", lead.workaround ?? "None is known."),
    element("p", { className: "outlook" }, `Fails on ${bug.releases}. `, element("strong", {}, bug.outlook)),
    ...releaseStrip(bug, positions),
    ...(others.length > 0 ? [element("details", {}, relatedTitle, element("ul", {}, ...related))] : []),
  );
  made.dataset.harm = lead.harm;
  return made;
}
