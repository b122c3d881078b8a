// Finds the bugs that a pasted error, crash or plan shows. A bug matches only if the provider, the resource type and
// the wording all agree. Words that few bugs have count for more.

import { changesOf, crashOf, originOf, partsOf, withoutValues, wordingOf, wordsOf } from "./error-text.js";

/**
 * @typedef {object} Searchable One way in which one scenario fails.
 * @property {string} id
 * @property {string} headline
 * @property {string} expected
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

const COMMON_WORD = /^(?:.?.|the|and|not|for|after|with|when|that)$/;

/**
 * @typedef {object} Asked One error, or one resource of a plan.
 * @property {string} text
 * @property {import("./error-text.js").Origin} origin
 * @property {Set<string>} firstLine Its prose. What follows a short error is often other output.
 */

/** @typedef {Asked & import("./error-text.js").Wording} Question */

/**
 * @param {string} text
 * @returns {Question}
 */
function questionOf(text) {
  return { text, origin: originOf(text), firstLine: wordingOf(text.trim().split("\n")[0]).prose, ...wordingOf(text) };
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
   * @returns {{
   *   fit: "matches" | "has-words" | "similar" | "mentions" | "none",
   *   found: T[], foreign: string[], lacksStack: boolean, lacksType: boolean,
   * }} The best first. `foreign` are the providers that the text is about, if the site covers none of them.
   */
  search(pasted) {
    const parts = partsOf(pasted);
    const whole = parts.join("\n");
    const anyCrash = crashOf(whole);
    const crash = anyCrash?.isOfProvider ? anyCrash : undefined;
    const questions = (crash ? [whole] : anyCrash ? [anyCrash.panic.replace(/^.*?: /, "")] : parts).map(questionOf);
    const entries = this.entries.filter(({ candidate }) => crash || !anyCrash || candidate.crash_sites.length === 0);
    const rated = entries.flatMap((entry) =>
      questions
        .filter(({ origin }) => isFrom(origin, entry.candidate))
        .map((question) => ({ entry, question, ...this.rate(entry, question, crash) })),
    );
    const best = Math.max(NONE, ...rated.map(({ fit }) => fit));
    const fitting = rated.filter(({ fit }) => fit === best && fit !== NONE).sort((a, b) => b.score - a.score);
    const found = [...new Set(fitting.map(({ entry }) => entry.candidate))];
    const named = questions.flatMap(({ origin }) => (origin.sources.length > 0 ? origin.sources : origin.names));
    const isCovered = questions.some(
      ({ origin }) => origin.names.length > 0 && this.entries.some(({ candidate }) => isFrom(origin, candidate)),
    );
    const mentioning = best === NONE && !/[:\n]/.test(pasted.trim()) ? this.mentioning(pasted) : [];
    const fit = /** @type {const} */ (["none", "similar", "has-words", "matches"])[best];
    return {
      fit: mentioning.length > 0 ? "mentions" : fit,
      found: best === NONE ? mentioning : best === SIMILAR ? found.slice(0, MOST_SIMILAR) : found,
      foreign: isCovered || best !== NONE ? [] : [...new Set(named)],
      lacksStack: crash ? crash.site === undefined : NO_ANSWER.test(whole),
      lacksType: !crash && fitting[0]?.question.origin.types.length === 0,
    };
  }

  /**
   * A bug that gives no error can only be found by what is said of it.
   * @param {string} keywords
   * @returns {T[]} Those that have the most of them, if that is over half.
   */
  mentioning(keywords) {
    /** @param {string} text */
    const stems = (text) =>
      wordsOf(text.replace(/_v\d\w*|_/g, ""))
        .filter((word) => !COMMON_WORD.test(word))
        .map((word) => word.replace(/^kubernetes(?=.)|(?<=...)(?:ing|e?[sd]|e)$/g, ""));
    const wanted = stems(keywords);
    const counts = this.entries.map(({ candidate: { id, headline, expected, harm, resources } }) => {
      const said = stems([id, headline, expected, harm, ...resources].join(" "));
      return wanted.filter((stem) => said.includes(stem)).length;
    });
    const most = Math.max(...counts);
    const best = this.entries.filter((_, index) => counts[index] === most && most * 2 > wanted.length);
    return best.map(({ candidate }) => candidate);
  }

  /**
   * @param {ErrorSearch<T>["entries"][number]} entry
   * @param {Question} question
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
   * @param {Question} asked
   * @param {boolean} hasType
   * @returns {Rating}
   */
  rateError(candidate, error, asked, hasType) {
    const [stored, pasted] = [error.prose, asked.prose];
    const [covered, explained] = [this.share(stored, pasted), this.share(pasted, stored)];
    const ofMessages = candidate.messages.map((message) => {
      const needed = wordsOf(withoutValues(message)).filter((word) => word !== error.kind);
      return needed.length === 0 ? 1 : this.share(new Set(needed), asked.words);
    });
    const ofMessage = ofMessages.length === 0 ? 1 : Math.max(...ofMessages);
    const hasMessage = ofMessage === 1;
    const ofWords = this.share(error.words, asked.words) + this.share(asked.words, error.words);
    const score = covered + explained + ofWords + ofMessage;
    const isSameKind = candidate.any_kind || error.kind === asked.kind;
    const isSameField = error.fields.length === 0 || error.fields.some((field) => asked.fields.includes(field));
    const isShort = error.length < SHORT;
    const isAllOfIt = Math.max(explained, this.share(asked.firstLine, stored)) >= LEAST_TO_MATCH;
    const isAlike = isShort ? covered > 0.99 && isAllOfIt : covered >= LEAST_TO_MATCH;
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
  const changed = changesOf(plan).filter(({ forcesReplacement }) => forcesReplacement || !replaces);
  const hasField = fields.some((field) => {
    const words = ` resource ${wordsOf(field).join(" ")}`;
    // The blocks of a manifest are the reader's own. To be similar, the last name is enough too.
    return changed.some(({ path }) => words.endsWith(` ${path.slice(isManifest || !replaces ? -1 : 0).join(" ")}`));
  });
  // After the `import` command, the only sign is that the state has no manifest yet.
  const isImported = /\bimported\b|^\s*\+ manifest +=/m.test(plan);
  const score = 2 * Number(hasField && !isManifest) + Number(isImported === imports);
  const isAskedFor = /is tainted|as requested|replace_triggered_by/.test(plan);
  if (!hasType || isAskedFor || harm !== (replaces ? "replaces" : "never-settles")) return { fit: NONE, score };
  // A plan for a change that the reader made looks just the same, so it is never more than similar.
  if (!replaces) return { fit: hasField ? SIMILAR : NONE, score };
  const couldBeField = changed.length === 0 || fields.length === 0;
  const isOfImport = imports && isImported && (isManifest || couldBeField);
  const matches = isOfImport || (hasField && !(isManifest && (imports || isImported)));
  return { fit: matches ? MATCHES : couldBeField ? SIMILAR : NONE, score };
}
