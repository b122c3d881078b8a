// A bug's page is complete without a script. This adds the Copy buttons, the colours and the way back to the question.

import { diffTag, enableCopyButtons, find, highlighted, transcript } from "../report/shared.js";

for (const place of document.querySelectorAll(".transcript")) {
  place.replaceChildren(transcript(place.textContent ?? ""));
}
for (const place of document.querySelectorAll(".diff")) {
  place.replaceChildren(highlighted(place.textContent ?? "", diffTag));
}
if (location.search) {
  const back = find("#back", HTMLAnchorElement);
  back.hash = location.search.slice(1);
  back.textContent = "← Back to your question";
  for (const link of document.querySelectorAll("a")) {
    if (link.classList.contains("related")) link.search = location.search;
  }
}
enableCopyButtons();
