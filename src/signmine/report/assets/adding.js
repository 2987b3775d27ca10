// Adds a sign that was missed. A mention's whole stretch plays under its timeline, and the reviewer marks the sign.
"use strict";

const NEW_SIGN = 0.5; // seconds that are marked at first
const LONGEST_STRETCH = 40; // seconds

async function addSign(mention, middle) {
  mention.querySelector(".trim")?.close();
  const { broadcast, recording } = mention.dataset;
  const start = Math.max(mention.dataset.start, middle - LONGEST_STRETCH / 2);
  const end = Math.min(mention.dataset.end, middle + LONGEST_STRETCH / 2);
  const clip = await call(api("clip", { broadcast, recording, start, end }));
  const at = [broadcast, ...[-1, 1].map((side) => Math.max(middle + (side * NEW_SIGN) / 2, side > 0 ? FRAME : 0))];
  const subtitle = mention.querySelector("q").textContent;
  const card = makeCard({ word, at, origin: at, clip, subtitle, recording, marked: [], review: "", confidence: 0, url: "" });
  card.querySelector("figcaption").replaceChildren("Mark where the sign starts and ends.");
  clipOf(card).dataset.whole = true; // until something is marked
  card.classList.add("large", "adding");
  mention.append(card);
  openTrim(card, (place) => {
    card.remove();
    if (!place) return mention.querySelector(".add").focus();
    const fields = { action: "accept", ...fieldsOf({ ...card.instance, at: place, origin: place }), to: place, variant: state.variants[0]?.number ?? 1 };
    save(word, `the adding of a sign to ${word}`, () => fields);
    ask(() => cards.get(idOf({ origin: place }))?.focus());
  });
  card.scrollIntoView({ block: "nearest" });
}

function addAdding(mention) {
  const { start, end, likeliest } = mention.dataset;
  const timeline = mention.querySelector("svg");
  mention.querySelector(".add").addEventListener("click", () => ask(() => addSign(mention, +likeliest)));
  timeline.addEventListener("click", ({ clientX }) => {
    const { left, width } = timeline.getBoundingClientRect();
    ask(() => addSign(mention, +start + ((end - start) * (clientX - left)) / width));
  });
}
