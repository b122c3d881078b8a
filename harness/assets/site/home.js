// The site's home page. The reader's question is in the page's address, so that it can be shared. A pasted error may
// hold names and secrets, so it stays out of the address.

import { addressWith, find, followState, readState } from "../report/shared.js";
import { answerError, answerRelease, answerUpgrade, relevantBugs, statusLine } from "./answers.js";
import { harms, outcomeAt, providerOf } from "./data.js";
import { offerResources, onResourcesChosen, showChosenResources } from "./resource-picker.js";

const providerChoice = find("[name=provider]", HTMLSelectElement);
const releaseChoice = find("[name=release]", HTMLSelectElement);
const targetChoice = find("[name=to]", HTMLSelectElement);
const harmChoices = [...find("#harms", HTMLElement).querySelectorAll("input")];
const errorField = find("[name=error]", HTMLTextAreaElement);

/** @type {import("./data.js").Provider | undefined} The provider whose releases and resources the form offers now. */
let offered;

/** @param {import("./data.js").Provider} provider */
function offerChoicesOf(provider) {
  // Making them again would take the focus from the one that the reader is using.
  if (offered === provider) return;
  offered = provider;
  providerChoice.value = provider.source;
  for (const choice of [releaseChoice, targetChoice]) {
    choice.replaceChildren(...provider.releases.map((release) => new Option(release)).reverse());
  }
  offerResources(provider.resources);
}

/** @param {import("./answers.js").Question} question */
function drawHarms(question) {
  for (const choice of harmChoices) {
    const present = relevantBugs({ ...question, harm: choice.value }).filter(({ bug }) =>
      question.positions.some((position) => position >= 0 && outcomeAt(bug, position) === "fails"),
    );
    choice.checked = choice.value === question.harm;
    choice.nextElementSibling?.replaceChildren(`(${present.length})`);
  }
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
  const chosen = ["release", "to"].map((name) => state.get(name) ?? provider.releases[provider.releases.length - 1]);
  [releaseChoice.value, targetChoice.value] = chosen;
  const releases = chosen.slice(0, ask === "upgrade" ? 2 : 1);
  const question = {
    provider,
    positions: releases.map((release) => provider.releases.indexOf(release)),
    resources: state.getAll("resource").filter((resource) => provider.resources.includes(resource)),
    harm: harms.find(({ name }) => name === state.get("harm"))?.name ?? "",
  };
  showChosenResources(question.resources);
  drawHarms(question);

  const missing = releases.find((release) => !provider.releases.includes(release));
  const answer = find("#answer", HTMLElement);
  if (ask === "error") answer.replaceChildren(...answerError(errorField.value));
  else if (missing !== undefined) answer.replaceChildren(statusLine(`${provider.source} ${missing} was not tested.`));
  else answer.replaceChildren(...(ask === "upgrade" ? answerUpgrade(question) : answerRelease(question)));
}

/** @returns {Storage | undefined} What lasts as long as this tab, unless the browser forbids it. */
function tabStorage() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

// Another tool may link here with an error in the address.
errorField.value = readState().get("error") ?? tabStorage()?.getItem("error") ?? "";
if (readState().has("error")) history.replaceState(null, "", addressWith({ error: "" }));
tabStorage()?.setItem("error", errorField.value);

const changeState = followState(drawPage);
providerChoice.addEventListener("input", () => {
  changeState({ provider: providerChoice.value, release: "", to: "", resource: [] });
});
for (const field of [releaseChoice, targetChoice, ...harmChoices]) {
  field.addEventListener("input", () => changeState({ [field.name]: field.value }));
}
errorField.addEventListener("input", () => {
  drawPage(readState());
  tabStorage()?.setItem("error", errorField.value);
});
onResourcesChosen((resource) => changeState({ resource }));
find("#question", HTMLFormElement).addEventListener("submit", (event) => event.preventDefault());
