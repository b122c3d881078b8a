// Finds the bugs that a pasted error, crash or plan shows. A bug matches only if the provider, the resource type and
// the wording all agree. Words that few bugs have count for more.

import { captures, crashOf, originOf, partsOf, withoutValues, wordingOf, wordsOf } from "./error-text.js";

/**
 * @typedef {object} Searchable One way in which one scenario fails.
 * @property {string} source
 * @property {string[]} resources
 * @property {boolean} any_kind Whether it is about manifests, where the kind and the fields are the reader's choice.
 * @property {boolean} imports Whether it follows an import.
 * @property {string} harm
 * @property {string[]} errors
 * @property {string[]} messages The parts of an error that the bug is recognised by. Any one is enough.
 * @property {string[]} fields The attributes that a plan changes.
 * @property {string[]} crash_sites Each as `FUNCTION (FILE:LINE)`.
 */

/** @typedef {{fit: number, score: number}} Rating The score orders those with the same fit. */

const [NONE, SIMILAR, HAS_WORDS, MATCHES] = [0, 1, 2, 3];
/** How much of a stored error's prose the pasted one must have. */
const [LEAST_TO_MATCH, LEAST_TO_BE_SIMILAR] = [0.7, 0.6];
/** An error of fewer words, such as "not found", also stands inside errors that have nothing to do with its bug. */
const SHORT = 6;
const MOST_SIMILAR = 5;
/** What the engine says of any crash. */
const NO_ANSWER = /Plugin did not respond|Request cancelled|plugin crashed/;

/** @param {string[]} paths */
function lastNames(paths) {
  return paths.flatMap((path) => wordsOf(path).slice(-1));
}

/** @template {Searchable} T */
export class ErrorSearch {
  /** @param {T[]} candidates On a tie, the first stays first. */
  constructor(candidates) {
    this.entries = candidates.map((candidate) => {
      const errors = candidate.errors.filter((error) => !NO_ANSWER.test(error));
      return { candidate, errors: errors.map((text) => ({ text, ...wordingOf(text) })) };
    });
    /** @type {Map<string, number>} For each word and each pair of words, how many candidates have it. */
    this.uses = new Map();
    for (const { errors } of this.entries) {
      for (const term of new Set(errors.flatMap(({ prose, words }) => [...prose, ...words]))) {
        this.uses.set(term, (this.uses.get(term) ?? 0) + 1);
      }
    }
  }

  /**
   * @param {string} pasted
   * @returns {{fit: "matches" | "has-words" | "similar" | "none", found: T[], foreign: string[], lacksStack: boolean}}
   *   The best first. `foreign` are the providers that the text is about, if the site covers none of them.
   */
  search(pasted) {
    const parts = partsOf(pasted);
    const whole = parts.join("\n");
    const crash = crashOf(whole);
    const questions = (crash ? [whole] : parts).map((text) => ({ text, origin: originOf(text), ...wordingOf(text) }));
    const rated = this.entries.flatMap((entry) =>
      questions
        .filter(({ origin }) => isFrom(origin, entry.candidate))
        .map((question) => ({ entry, ...this.rate(entry, question, crash) })),
    );
    const best = Math.max(NONE, ...rated.map(({ fit }) => fit));
    const fitting = rated.filter(({ fit }) => fit === best && fit !== NONE).sort((a, b) => b.score - a.score);
    const found = [...new Set(fitting.map(({ entry }) => entry.candidate))];
    const named = questions.flatMap(({ origin }) => (origin.sources.length > 0 ? origin.sources : origin.names));
    const isCovered = questions.some(
      ({ origin }) => origin.names.length > 0 && this.entries.some(({ candidate }) => isFrom(origin, candidate)),
    );
    return {
      fit: /** @type {const} */ (["none", "similar", "has-words", "matches"])[best],
      found: best === SIMILAR ? found.slice(0, MOST_SIMILAR) : found,
      foreign: isCovered || best !== NONE ? [] : [...new Set(named)],
      lacksStack: crash ? crash.site === undefined : NO_ANSWER.test(whole),
    };
  }

  /**
   * @param {ErrorSearch<T>["entries"][number]} entry
   * @param {{text: string, origin: import("./error-text.js").Origin} & import("./error-text.js").Wording} question
   * @param {ReturnType<typeof crashOf>} crash
   * @returns {Rating}
   */
  rate({ candidate, errors }, question, crash) {
    const { types } = question.origin;
    const hasType = types.length === 0 || types.some((type) => candidate.resources.includes(type));
    if (!crash && /^\s*# |# forces replacement/.test(question.text)) return ratePlan(candidate, question.text, hasType);
    if (!crash && NO_ANSWER.test(question.text)) {
      return { fit: candidate.harm === "crashes" && types.length > 0 && hasType ? SIMILAR : NONE, score: 0 };
    }
    const ratings = errors.map((error) => {
      if (crash) return this.rateCrash(candidate, error, crash, hasType);
      return this.rateError(candidate, error, question, hasType);
    });
    return ratings.sort((a, b) => b.fit - a.fit || b.score - a.score)[0] ?? { fit: NONE, score: 0 };
  }

  /**
   * @param {Searchable} candidate
   * @param {{text: string} & import("./error-text.js").Wording} error
   * @param {{text: string} & import("./error-text.js").Wording} asked
   * @param {boolean} hasType
   * @returns {Rating}
   */
  rateError(candidate, error, asked, hasType) {
    const [stored, pasted] = [error.prose, asked.prose];
    const [covered, explained] = [this.share(stored, pasted), this.share(pasted, stored)];
    const score = covered + explained + this.share(error.words, asked.words) + this.share(asked.words, error.words);
    const hasMessage =
      candidate.messages.length === 0 ||
      candidate.messages.some((message) => {
        const needed = wordsOf(withoutValues(message)).filter((word) => word !== error.kind);
        return needed.every((word) => asked.words.has(word));
      });
    const isSameKind = candidate.any_kind || error.kind === asked.kind;
    const isSameField = error.fields.length === 0 || error.fields.some((field) => asked.fields.includes(field));
    const isShort = error.length < SHORT;
    const isAlike = isShort ? covered > 0.99 && explained >= LEAST_TO_MATCH : covered >= LEAST_TO_MATCH;
    if (hasType && isAlike && hasMessage && isSameKind && (isSameField || candidate.any_kind)) {
      return { fit: MATCHES, score };
    }
    if (hasType && asked.sequence !== " " && error.sequence.includes(asked.sequence)) {
      return { fit: HAS_WORDS, score };
    }
    const isSimilar = !isShort && covered >= LEAST_TO_BE_SIMILAR && (hasType || (hasMessage && isSameField));
    return { fit: isSimilar ? SIMILAR : NONE, score };
  }

  /**
   * Many crashes have the same panic, so the function decides. It may serve several resource types.
   * @param {Searchable} candidate
   * @param {{text: string} & import("./error-text.js").Wording} error
   * @param {NonNullable<ReturnType<typeof crashOf>>} crash
   * @param {boolean} hasType
   * @returns {Rating}
   */
  rateCrash({ crash_sites: sites }, error, { panic, site, stack }, hasType) {
    const asked = wordingOf(panic);
    const covered = this.share(error.prose, asked.prose);
    const score = this.share(error.words, asked.words) + this.share(asked.words, error.words) + Number(hasType);
    if (!crashOf(error.text) || covered < LEAST_TO_MATCH) return { fit: NONE, score };
    if (site === undefined || sites.length === 0) return { fit: hasType ? (site ? SIMILAR : HAS_WORDS) : NONE, score };
    const here = sites.map((text) => text.split(/ \(|\)$/)).filter(([name]) => name === site);
    const isSameLine = here.some(([, line]) => stack.includes(line));
    return { fit: here.length > 0 ? MATCHES : NONE, score: score + Number(isSameLine) };
  }

  /**
   * @param {Set<string>} terms
   * @param {Set<string>} others
   * @returns {number} The part of `terms` that is among `others`, from 0 to 1.
   */
  share(terms, others) {
    /** @param {string[]} some */
    const weight = (some) =>
      some.reduce((sum, term) => sum + Math.log1p(this.entries.length / (this.uses.get(term) ?? 1)), 0);
    return weight([...terms].filter((term) => others.has(term))) / (weight([...terms]) || 1);
  }
}

/**
 * @param {import("./error-text.js").Origin} origin
 * @param {Searchable} candidate
 */
function isFrom({ sources, names }, { source }) {
  const [own, name] = [source.toLowerCase(), source.toLowerCase().split("/")[1]];
  return (sources.length === 0 || sources.includes(own)) && (names.length === 0 || names.includes(name));
}

/**
 * @param {Searchable} candidate
 * @param {string} plan What a plan says of one resource.
 * @param {boolean} hasType
 * @returns {Rating}
 */
function ratePlan({ harm, fields, imports, any_kind: isManifest }, plan, hasType) {
  const replaces = /must be replaced|forces replacement/.test(plan);
  const changes = replaces ? /^\s*[-+~] +"?([\w./-]+).*# forces replacement/gm : /^\s*[-+~] +"?([\w./-]+)/gm;
  const changed = lastNames(captures(plan, changes));
  const hasField = lastNames(fields).some((field) => changed.includes(field));
  // After the `import` command, the only sign is that the state has no manifest yet.
  const isImported = /\bimported\b|^\s*\+ manifest +=/m.test(plan);
  const score = 2 * Number(hasField && !isManifest) + Number(isImported === imports);
  if (!hasType || harm !== (replaces ? "replaces" : "never-settles")) return { fit: NONE, score };
  // A plan for a change that the reader made looks just the same, so it is never more than similar.
  if (!replaces) return { fit: hasField ? SIMILAR : NONE, score };
  const couldBeField = changed.length === 0 || fields.length === 0;
  const isOfImport = imports && isImported && (isManifest || couldBeField);
  const matches = isOfImport || (hasField && !(isManifest && (imports || isImported)));
  return { fit: matches ? MATCHES : couldBeField ? SIMILAR : NONE, score };
}
