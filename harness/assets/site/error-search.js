// Finds the stored errors that are most like one that a reader pasted. The reader's error has other resource names,
// line breaks and a frame around it, so only words are compared, in pairs. A pair that few bugs have counts for more.

/**
 * @typedef {object} Searchable
 * @property {string[]} messages The parts of the error that the bug is recognised by.
 * @property {string[]} evidence The whole errors, or the field paths.
 */

/** To count as similar, two errors share at least this part of the shorter one. */
const LEAST_SHARE = 0.4;
const MOST_SIMILAR = 5;

/** @param {string} text */
function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** @param {string} text */
function wordPairsOf(text) {
  const words = wordsOf(text);
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}

/**
 * @param {string} text
 * @param {string} part
 * @returns {boolean} Whether the words of `part` follow each other in `text`. The last may be cut short.
 */
function hasWords(text, part) {
  const wanted = wordsOf(part).join(" ");
  return wanted !== "" && ` ${wordsOf(text).join(" ")}`.includes(` ${wanted}`);
}

/**
 * A short error, such as `secrets "db" not found`, has too few pairs of words once its name differs.
 * @param {string} pasted
 * @param {string} error
 */
function differsOnlyInNames(pasted, error) {
  const [text, part] = [pasted, error].map((text) => text.replace(/"[^"\s]*"/g, " "));
  return wordsOf(part).length >= 3 && hasWords(text, part);
}

/**
 * @template {Searchable} T
 * @param {string} pasted
 * @param {T[]} candidates
 * @returns {{matching: T[], similar: T[]}} Each with the best first. Similar ones are given only if none matches.
 */
export function searchErrors(pasted, candidates) {
  const pairsOfEach = candidates.map(({ evidence }) => evidence.map(wordPairsOf));
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const errors of pairsOfEach) {
    for (const pair of new Set(errors.flatMap((pairs) => [...pairs]))) uses.set(pair, (uses.get(pair) ?? 0) + 1);
  }
  /** @param {string} pair */
  const rarity = (pair) => Math.log1p(candidates.length / (uses.get(pair) ?? 1));
  /** @param {Iterable<string>} pairs */
  const weight = (pairs) => [...pairs].reduce((sum, pair) => sum + rarity(pair), 0);

  // The engine puts this word before an error, and the stored errors do not have it.
  const bare = pasted.replace(/^\W*error:/i, "");
  const asked = wordPairsOf(pasted);
  const askedWeight = weight(asked);
  const scored = candidates.map((candidate, index) => {
    const overlaps = pairsOfEach[index].map((pairs) => {
      const shared = [...pairs].filter((pair) => asked.has(pair));
      const share = shared.length < 3 ? 0 : weight(shared) / Math.min(weight(pairs), askedWeight);
      return { score: weight(shared), share };
    });
    const isSimilar =
      overlaps.some(({ share }) => share >= LEAST_SHARE) ||
      candidate.evidence.some((error) => differsOnlyInNames(pasted, error));
    // A message of a few words, such as "not found", also stands in many errors that have nothing to do with the bug.
    const hasMessage = candidate.messages.some(
      (message) => hasWords(pasted, message) && (isSimilar || wordsOf(message).length >= 4),
    );
    return {
      candidate,
      isSimilar,
      matches: hasMessage || candidate.evidence.some((error) => hasWords(error, bare)),
      score: Math.max(0, ...overlaps.map(({ score }) => score)),
    };
  });
  scored.sort((a, b) => b.score - a.score);
  const matching = scored.filter(({ matches }) => matches).map(({ candidate }) => candidate);
  const similar = scored.filter(({ isSimilar }) => isSimilar).map(({ candidate }) => candidate);
  return { matching, similar: matching.length > 0 ? [] : similar.slice(0, MOST_SIMILAR) };
}
