// Reads an error as an engine prints it: which provider and resource type it is about, and what is left of its words
// without the reader's own names and values. The stored errors are read in the same way.

/**
 * @typedef {object} Origin What a text says about where it comes from. A list is empty if the text does not say.
 * @property {string[]} sources Such as `hashicorp/helm`.
 * @property {string[]} names Such as `helm`.
 * @property {string[]} types Without an API version, and with `data.` before a data source.
 */

/**
 * @typedef {object} Wording
 * @property {string} sequence All words in their order, each after a space.
 * @property {number} length How many plain words it has: those outside paths and quotes.
 * @property {Set<string>} prose The plain words, and each pair of neighbours among them.
 * @property {Set<string>} words All words, also those in paths and in quotes.
 * @property {string[]} fields The last name of each field that the error is about.
 * @property {string | undefined} kind The kind of object that the API server speaks of.
 */

const MODULES = String.raw`(?:module\.[\w-]+(?:\[[^\]]*\])?\.)*`;
const ADDRESS = String.raw`${MODULES}((?:data\.|ephemeral\.)?[a-z]\w*)\.[\w-]+(?:\[[^\]]*\])?`;
const ADDRESS_PLACES = [
  new RegExp(String.raw`\bwith (?=\S*_)${ADDRESS},`, "g"),
  /\bThe "(\w+)" (?=resource type)/g,
  new RegExp(String.raw`^\s*# ${ADDRESS} (?:must|will|is)\b`, "gm"),
  new RegExp(String.raw`(?:applying\s+changes\s+to|the\s+plan\s+for|an\s+invalid\s+value\s+for)\s+${ADDRESS}`, "g"),
];
const BLOCK_HEADER = /\b(resource|data|ephemeral) "(\w+)" "/g;
const SOURCE = /[Pp]rovider(?:\s+"|\[\\?")(?:[\w.-]+\/)?([\w-]+\/[\w-]+)\\?"/g;
/** The lines with which an engine points into the configuration. */
const CONTEXT = /^\s*(?:with \S+,|on .+ line \d+.*|\d+: .*|[├│].*)$/gm;
/** The frame, and what a log or a quotation puts before each line, such as a time and Terragrunt's label. */
const MARGIN = /^(?:[^\n│╷╵]{0,200}(?=[│╷╵])|> ?|\S*\d\d:\d\d:\d\d\S* (?:STD(?:OUT|ERR) .*?: )?)?(?: *[│|] ?)?/gm;
/** What stands before an error. The second is the harness's way to say `panic:`. */
const LEAD = /^\s*(?:Error:)?\s*(?:the engine panicked on the provider's answer:?)?/;
const ADVICE = /This is (?:a bug in the provider|always an issue with the).*?(?:tracker|developer)\./g;
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const OBJECT = /([A-Za-z]+)[\w.]* "[^"]*" (?=not found|is invalid|is forbidden|already exists)/g;
const FIELD =
  /([A-Za-z]\w*)[\]"[\d]*: (?:(?:Invalid|Required|Unsupported|planned|inconsistent) values?|Forbidden|was )/g;

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @returns {string[]} The first group of each match.
 */
export function captures(text, pattern) {
  return [...text.matchAll(pattern)].map((match) => match[1]);
}

/**
 * @param {string} line One that an engine prints with `-json`.
 * @returns {string} The error as it is printed for people. A line that was cut short stays as it is.
 */
function fromJson(line) {
  try {
    const { summary, address, detail } = JSON.parse(line).diagnostic;
    return `\n╷\nError: ${summary}\n${address ? `with ${address},` : ""}\n${detail ?? ""}\n╵`;
  } catch {
    return line;
  }
}

/**
 * @param {string} pasted
 * @returns {string[]} Each error, and each resource of a plan, without colours, a log's margin or the frame.
 */
export function partsOf(pasted) {
  // A chat may have joined the lines.
  const lines = pasted.trim().includes("\n") ? pasted : pasted.replace(/[│╷╵]/g, "\n$&");
  const bare = lines
    .replace(/\{"@level":"error".*/g, fromJson)
    .replaceAll("\u001b", "")
    .replace(/\[[\d;]+m|\r/g, "")
    // The patterns here would take too long on a very long word or on many empty lines.
    .replace(/(\S{500})\S+|(\s{100})\s+/g, "$1$2")
    .replace(MARGIN, "");
  const parts = bare.split(/^ *[╷╵] *$|^(?= *Error: (?!%)| *# \S+ (?:must|will|is) )/m);
  return parts.filter((part) => part.trim() !== "");
}

/**
 * @param {string} text
 * @returns {Origin}
 */
export function originOf(text) {
  const headers = [...text.matchAll(BLOCK_HEADER)].map(([, mode, type]) =>
    mode === "resource" ? type : `${mode}.${type}`,
  );
  const types = [...ADDRESS_PLACES.flatMap((place) => captures(text, place)), ...headers];
  const sources = captures(text, SOURCE).map((source) => source.toLowerCase());
  const binaries = captures(text, /terraform-provider-([a-z0-9]+)/g);
  const ofTypes = captures(types.join(" "), /(?:^|[ .])([a-z0-9]+)(?=_| |$)/g);
  const others = [...sources.map((source) => source.split("/")[1]), ...ofTypes];
  return {
    sources,
    // When one provider crashes, the resources of others are cancelled too.
    names: binaries.length > 0 ? binaries : others,
    types: types.map((type) => type.replace(/_v\d+(?:beta\d+)?(_|$)/, "$1")),
  };
}

/**
 * @param {string} text
 * @returns {string[]} In lower case. Numbers are left out.
 */
export function wordsOf(text) {
  return text.toLowerCase().match(/\p{L}[\p{L}\p{N}_]*/gu) ?? [];
}

/**
 * @param {string} text
 * @returns {string} Without map keys and quoted values, which are the reader's own. A quoted number stays a number.
 */
export function withoutValues(text) {
  return text
    .replace(/\b(annotations|labels)\.[\w./-]+/g, "$1")
    .replace(QUOTED, (quoted, at, whole) => (whole[at - 1] === "[" ? quoted : /^"\d/.test(quoted) ? "number" : " "));
}

/**
 * @param {string} error
 * @returns {Wording}
 */
export function wordingOf(error) {
  const text = error.replace(CONTEXT, "").replace(LEAD, "").replace(/\s+/g, " ").replace(ADVICE, "");
  const kind = captures(text, OBJECT)[0]?.toLowerCase();
  const nameless = ADDRESS_PLACES.reduce((rest, place) => rest.replace(place, " "), text.replace(OBJECT, " "))
    .replace(/[Pp]rovider "(?:[^"\\]|\\.)*"/g, "provider")
    .replace(/\S*<[a-z]+>\S*/g, " ");
  const tokens = nameless.replace(QUOTED, " ").split(" ");
  const plain = tokens.filter((token) => /^[[(`]?[\p{L}'-]+[`)\]]?[.,:;!]?$/u.test(token)).flatMap(wordsOf);
  return {
    sequence: ` ${wordsOf(text).join(" ")}`,
    length: plain.length,
    prose: new Set([...plain, ...plain.slice(1).map((word, index) => `${plain[index]} ${word}`)]),
    words: new Set([...wordsOf(nameless), ...(/\("\d/.test(nameless) ? ["number"] : []), ...(kind ? [kind] : [])]),
    fields: captures(text, FIELD).map((field) => field.toLowerCase()),
    kind,
  };
}

/**
 * @param {string} text
 * @returns {{panic: string, site: string | undefined, stack: string, isOfProvider: boolean} | undefined} `site` is the
 *   first function of the provider's own on the stack. With no stack, any crash may be a provider's.
 */
export function crashOf(text) {
  const found = /(?:panic|fatal error): .*/.exec(text);
  if (!found) return undefined;
  const stack = text.slice(found.index);
  const site = captures(stack, /terraform-provider-\S*\/([^\s/]+)\([^()]*\)\s*$/gm)[0];
  return { panic: found[0], site, stack, isOfProvider: /terraform-provider-/.test(text) || !/\.go:\d/.test(stack) };
}

/**
 * @param {string} plan What a plan says of one resource.
 * @returns {{path: string[], forcesReplacement: boolean}[]} Each line that changes, with the words of the blocks around
 *   it. A path starts with `resource`, unless the top of the plan is missing.
 */
export function changesOf(plan) {
  /** @type {{depth: number, words: string[]}[]} */
  let around = [];
  return [...plan.matchAll(/^([-+~/ ]*)"?(\w[\w./-]*)(.*)/gm)].flatMap(([, signs, name, rest]) => {
    const outer = name === "resource" ? [] : around.filter(({ depth }) => depth < signs.length);
    around = [...outer, { depth: signs.length, words: wordsOf(name) }];
    const path = around.flatMap(({ words }) => words);
    return /^ *[-+~] +$/.test(signs) ? [{ path, forcesReplacement: rest.includes("# forces replacement") }] : [];
  });
}
