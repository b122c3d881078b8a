// What the HTML report and the site share: building elements, keeping a page's state in its address, copying a
// command, and comparing two releases. Text from a scenario or a provider only ever becomes a text node.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @returns {unknown} The data that tfconform wrote into this page. */
export function pageData() {
  return JSON.parse(find("#page-data", HTMLScriptElement).text);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Wraps some lines of a text in an element, which the style sheet colours.
 * @param {string} text
 * @param {(line: string) => "ins" | "del" | "mark" | undefined} tagOf
 * @returns {DocumentFragment}
 */
export function highlighted(text, tagOf) {
  const lines = new DocumentFragment();
  for (const line of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const tag = tagOf(line);
    lines.append(tag ? element(tag, {}, line) : line);
  }
  return lines;
}

/**
 * @param {string} text
 * @returns {DocumentFragment} The transcript, with the lines about its failure marked.
 */
export function transcript(text) {
  return highlighted(text, (line) => (/^ +(FAILED |why: |refused: |error\b)/.test(line) ? "mark" : undefined));
}

/** @param {string} line */
export function diffTag(line) {
  return line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : undefined;
}

/** Makes the button beside each command copy it. */
export function enableCopyButtons() {
  for (const box of document.querySelectorAll(".command")) {
    const [command, button] = box.children;
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(command.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        // A page that is served over plain http may not use the clipboard.
        getSelection()?.selectAllChildren(command);
        button.textContent = "Selected: now copy it";
      }
    });
    button.addEventListener("blur", () => (button.textContent = "Copy"));
  }
}

/** @returns {URLSearchParams} The page's state, which is the part of its address after `#`. */
export function readState() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * @param {Record<string, string | string[]>} changes An empty value removes its name.
 * @returns {string} The address of the present state with these changes.
 */
export function addressWith(changes) {
  const state = readState();
  for (const [name, values] of Object.entries(changes)) {
    state.delete(name);
    for (const value of [values].flat().filter(Boolean)) state.append(name, value);
  }
  return `#${state}`;
}

/**
 * Calls `draw` now and whenever the address changes, by a link or by Back.
 * @param {(state: URLSearchParams) => void} draw
 * @returns {(changes: Record<string, string | string[]>, cause?: Event) => void} Changes the state and draws it.
 */
export function followState(draw) {
  /** @type {EventTarget | null} */
  let typingIn = null;
  addEventListener("hashchange", () => {
    typingIn = null;
    draw(readState());
  });
  draw(readState());
  return (changes, cause) => {
    const field = cause instanceof InputEvent ? cause.target : null;
    // All that is typed into one field is one step for Back, and not one for each letter.
    if (field && field === typingIn) history.replaceState(null, "", addressWith(changes));
    else history.pushState(null, "", addressWith(changes));
    typingIn = field;
    draw(readState());
  };
}

/**
 * Sets a text field, without moving the cursor of someone who is typing in it.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} text
 */
export function setText(field, text) {
  if (field.value !== text) field.value = text;
}

/** @typedef {"passes" | "fails" | "unknown"} Outcome */

/**
 * @typedef {object} Pair One scenario, or one bug, on two releases.
 * @property {Outcome} before
 * @property {Outcome} after
 * @property {HTMLLIElement} item How to list it.
 */

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @typedef {object} Move
 * @property {string} from The name of a release.
 * @property {string} to
 * @property {string} noun What the pairs are.
 * @property {string} verb What a move does to one that begins to fail.
 * @property {Pair[]} pairs
 * @property {HTMLLIElement[]} stopped The scenarios that run on `from`, and cannot run on `to`.
 */

/**
 * @param {Move} move
 * @returns {HTMLElement[]} The answer, then lists of what the move breaks, fixes and leaves as it is.
 */
export function comparison({ from, to, noun, verb, pairs, stopped }) {
  /** @type {(before: Outcome, after: Outcome) => HTMLLIElement[]} */
  const going = (before, after) =>
    pairs.filter((pair) => pair.before === before && pair.after === after).map((pair) => pair.item);
  const [broken, fixed, maybeBroken] = [going("passes", "fails"), going("fails", "passes"), going("unknown", "fails")];
  const untested = [...going("fails", "unknown"), ...going("passes", "unknown")].filter((it) => !stopped.includes(it));
  const groups = [
    { id: "stops", title: `Runs on ${from}, and cannot run on ${to}`, items: stopped, open: stopped.length <= 10 },
    { id: "breaks", title: `It ${verb}`, items: broken, open: true },
    { id: "may-break", title: `Fails on ${to}, and has no result on ${from}`, items: maybeBroken, open: true },
    { id: "fixes", title: "It fixes", items: fixed, open: true },
    { id: "no-result", title: `Has no result on ${to}`, items: untested, open: false },
    { id: "stays", title: "Fails on both", items: going("fails", "fails"), open: false },
  ];
  const lists = groups
    .filter(({ items }) => items.length > 0)
    .map(({ id, title, items, open }) =>
      element(
        "details",
        { id, open },
        element("summary", {}, element("strong", {}, `${title} (${items.length})`)),
        element("ul", {}, ...items),
      ),
    );
  const start = stopped.length > 0 ? `stops ${count(stopped.length, "scenario")} from running. It ` : "";
  const doubt = maybeBroken.length > 0 ? ` Another ${maybeBroken.length} may be new.` : "";
  const gap = untested.length > 0 ? ` For ${untested.length}, there is no result on ${to}.` : "";
  const text = `Moving from ${from} to ${to} ${start}fixes ${count(fixed.length, noun)} and ${verb} ${broken.length}.`;
  const className = stopped.length > 0 ? "problem" : "";
  return [element("p", { role: "status", className }, text + doubt + gap), ...lists];
}
