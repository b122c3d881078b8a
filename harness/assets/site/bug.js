// A bug's page is complete without a script. This adds the Copy buttons and the colours in a transcript.

import { enableCopyButtons, transcript } from "../report/shared.js";

for (const place of document.querySelectorAll(".transcript")) {
  place.replaceChildren(transcript(place.textContent ?? ""));
}
enableCopyButtons();
