// Under `signmine review`, a word's page shows what the server says is in the file, and lets the reviewer change it.
"use strict";

const wordNote = document.getElementById("note");

/** Gives new cards and sections their controls, and brings all of those up to date. */
function showControls() {
  for (const card of cards.values()) {
    if (!card.querySelector(".actions")) {
      addActions(card);
      addMoves(card);
    }
    offerVariants(card);
  }
  for (const section of variants.children) {
    if (!section.hasControls) addNaming(section);
    section.hasControls = true;
    fillField(section.querySelector(".naming input"), section.querySelector(".gloss").textContent);
  }
  fillField(wordNote, state.note);
}

function focusFirstOpen() {
  (variants.querySelector("figure[data-review='']") ?? variants.querySelector("figure"))?.focus();
}

function showAfresh(latest) {
  show(latest, true);
  focusFirstOpen();
}

async function searchAgain() {
  tell("Searching…");
  const countOpen = () => state.cards.filter((instance) => !instance.review && !instance.spot).length;
  const before = countOpen();
  showAfresh(await call(api("search", { word }), {}));
  tell(`Searched again: ${counted(countOpen(), "instance")} to review, from ${before}`);
}

async function beginWord() {
  let latest;
  try {
    latest = await call(api("word", { word }));
  } catch (error) {
    if (error.cause === 404) return; // some other server holds a copy of the report
    throw error;
  }
  beginReviewing(latest.reviewer);
  document.addEventListener("shown", showControls);
  show(latest, true);
  takeAnswer = (answer, { undone }) => {
    if (answer.cards) show(answer);
    if (undone?.instance) cards.get(idOf(undone.instance))?.focus(); // which is where the next key is meant for
  };
  keepField(wordNote, (note) => save(word, `the note on ${word}`, () => ({ action: "note", note })));
  document.querySelectorAll(".timelines li").forEach(addAdding);
  document.getElementById("search").addEventListener("click", () => {
    sendDrafts();
    ask(searchAgain);
  });
  document.getElementById("renew").addEventListener("click", () => {
    sendDrafts();
    ask(() => showAfresh(state));
  });
  addEventListener("focus", () => ask(async () => show(await call(api("word", { word }))))); // another tab may have decided
  if (document.activeElement === document.body) {
    if (state.progress[0]) focusFirstOpen();
    else variants.querySelector("figure")?.focus({ preventScroll: true });
  }
}

if (location.protocol === "http:") ask(beginWord);
