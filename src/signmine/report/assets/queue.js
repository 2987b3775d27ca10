// The queue asks about one instance after another, from all words, where a verdict teaches most.
"use strict";

const [question, asked, example] = ["question", "asked", "example"].map((id) => document.getElementById(id));
const skipped = [];

function largeCard(instance) {
  const card = makeCard(instance);
  card.classList.add("large");
  clipOf(card).sharpen();
  return card;
}

/** Asks about `again` if it is given, as after an undo. */
async function showNext(again) {
  const next = await call(api("queue", skipped.map((word) => ["skip", word])));
  if (!document.body.dataset.reviewing) beginReviewing(next.reviewer);
  showProgress(next.progress);
  const instance = again ?? next.asked;
  const isNext = instance?.word === next.asked?.word;
  asked.replaceChildren(...(instance ? [largeCard(instance)] : []));
  example.replaceChildren(...(isNext && instance ? next.examples.map(largeCard) : []));
  for (const side of [asked, example]) side.parentElement.hidden = !side.firstChild;
  if (!instance) return question.replaceChildren(skipped.length ? "Only the words that you skipped are left" : "Every instance has a verdict");
  const link = Object.assign(document.createElement("a"), { textContent: instance.word, dir: "auto" });
  if (isNext) link.href = next.url;
  question.replaceChildren("Is this the sign for ", link, "?");
  addActions(asked.firstChild);
  asked.firstChild.focus({ preventScroll: true });
}

goOn = () => (asked.firstChild.inert = true); // until the next one is on show, a key must decide nothing
takeAnswer = (answer, { fields, undone }) => {
  if (fields.action !== "note") return showNext(undone?.instance);
  const [card] = asked.children;
  if (card && idOf(card.instance) === idOf(fields)) updateCard(card, { ...card.instance, note: fields.note });
};
document.getElementById("skip").addEventListener("click", () => {
  sendDrafts();
  if (asked.firstChild) skipped.push(asked.firstChild.instance.word);
  ask(showNext);
});
if (location.protocol === "http:") ask(showNext);
