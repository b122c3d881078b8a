// The data of the site's home page, as `home_page.rs` writes it. A position is an index into a provider's releases.

import { pageData } from "../report/shared.js";

/**
 * @typedef {object} Provider
 * @property {string} source
 * @property {string[]} releases Oldest first.
 * @property {string[]} resources
 * @property {{id: string, resources: string[], statuses: string[]}[]} scenarios
 * @property {(string | null)[]} broken For each release, which resource types do not work at all.
 */

/**
 * @typedef {object} SymptomText
 * @property {string} id The scenario's.
 * @property {string} address
 * @property {string} headline
 * @property {string} expected
 * @property {string} detail
 * @property {string[]} kinds
 * @property {string | null} only_engine
 * @property {string | null} workaround
 * @property {number[]} positions The releases that have it.
 */

/** @typedef {SymptomText & import("./error-search.js").Searchable} Symptom One way in which one scenario fails. */

/**
 * @typedef {object} Bug
 * @property {string} source
 * @property {string} releases
 * @property {string} outlook
 * @property {string[]} statuses One for each release.
 * @property {Symptom[]} symptoms Those with one cause, the worst first.
 */

/** Bugs and harms have the worst first. */
export const { providers, bugs, harms } =
  /** @type {{providers: Provider[], bugs: Bug[], harms: {name: string, title: string}[]}} */ (pageData());

/** @param {string | null} source One that the site does not have gives the first provider. */
export function providerOf(source) {
  return providers.find((provider) => provider.source === source) ?? providers[0];
}

/**
 * @param {{statuses: string[]}} bugOrScenario
 * @param {number} position
 * @returns {import("../report/shared.js").Outcome}
 */
export function outcomeAt({ statuses }, position) {
  return statuses[position].endsWith("fails") ? "fails" : statuses[position].endsWith("passes") ? "passes" : "unknown";
}
