// A card is a <figure> that shows one instance, which it holds as `card.instance`.
"use strict";

/** An instance is known by its origin, here as on the server. */
const idOf = (instance) => JSON.stringify(instance.origin);
const clipOf = (card) => card.querySelector("sign-clip");

function makeCard(instance) {
  const card = fromTemplate("card");
  card.prepend(SignClip.of(instance.clip, instance.at));
  card.dataset.broadcast = instance.at[0];
  const quote = card.querySelector("q");
  instance.marked.forEach((text, part) => {
    quote.append(part % 2 ? Object.assign(document.createElement("mark"), { textContent: text }) : text);
  });
  quote.hidden = !instance.subtitle;
  card.querySelector("figcaption a").href = document.body.dataset.root + instance.url;
  card.querySelector("figcaption a bdi").textContent = instance.at[0];
  updateCard(card, instance);
  return card;
}

function updateCard(card, instance) {
  card.instance = instance;
  card.dataset.review = instance.review;
  const confidence = instance.confidence.toFixed(2);
  const texts = { ".verdict": instance.review, ".reviewer": instance.reviewer, ".confidence b": confidence, ".played": instance.played, ".note": instance.note };
  for (const [selector, text] of Object.entries(texts)) card.querySelector(selector).textContent = text;
  card.querySelector(".typical").hidden = !instance.typical;
  if (card.querySelector(".trim")) return;
  const [clip, [, start, end]] = [clipOf(card), instance.at];
  if (start < clip.dataset.first || end > clip.dataset.last) clip.replaceWith(SignClip.of(instance.clip, instance.at));
  else Object.assign(clip.dataset, { start, end });
}

function enlarge(card, large) {
  card.classList.toggle("large", large);
  if (large) clipOf(card).sharpen();
  else clipOf(card).stepFrames(0);
  card.focus();
  card.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const card = target.closest("figure");
  if (target.closest("figure:not(.large) > sign-clip")) enlarge(card, true);
  else if (target.closest("[data-shrink]")) enlarge(card, false);
  else if (target.closest("[data-frames]")) clipOf(card).stepFrames(+target.closest("[data-frames]").dataset.frames);
});

document.addEventListener("keydown", (event) => {
  const [card, key] = [event.target.closest("figure"), shortcut(event)];
  if (!card) return;
  if (key === "e") enlarge(card, !card.matches(".large"));
  else if (key === "escape" && event.target === card) enlarge(card, false);
  else if (key === "," || key === ".") clipOf(card).stepFrames(key === "," ? -1 : 1);
});
