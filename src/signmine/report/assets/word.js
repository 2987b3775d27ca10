// A word's page shows a state: the one in its own file, or under `signmine review`, the server's latest.
"use strict";

const word = JSON.parse(document.querySelector("h1").dataset.word);
const [variants, spotted, rejected] = ["variants", "spotted", "rejected"].map((id) => document.getElementById(id));
const BATCH = +document.getElementById("state").dataset.batch || 12; // unreviewed cards that a section shows at first
const cards = new Map(); // by their instance's id
let state;
let shownRun; // that of the cards on the page

const sectionOf = (number) => variants.querySelector(`[data-variant="${number}"]`);
const isKept = (card) => card.instance.review !== "rejected";

/** Cards keep their places, so that none moves under a reviewer's hand, unless the page is shown `afresh`. */
function show(latest, afresh = false) {
  const focused = document.activeElement;
  const focusedInstance = focused.closest("figure")?.instance;
  state = latest;
  if (afresh) {
    for (const card of cards.values()) card.remove();
    cards.clear();
    shownRun = state.run;
  }
  const isCurrent = shownRun === state.run;
  settleAbsent(isCurrent);
  showSections(placeCards(afresh), isCurrent);
  showProgress(state.progress);
  document.getElementById("renew").hidden = isCurrent;
  if (focused.isConnected) focused.focus({ preventScroll: document.activeElement === focused });
  else if (focusedInstance) cards.get(idOf(focusedInstance))?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("shown"));
}

/** A card of an earlier run can still be decided on. One of this run was there only because of a decision. */
function settleAbsent(isCurrent) {
  const present = new Set(state.cards.map(idOf));
  for (const [id, card] of cards) {
    if (present.has(id)) continue;
    if (isCurrent) {
      card.remove();
      cards.delete(id);
    } else {
      updateCard(card, { ...card.instance, review: "", reviewer: "", note: "", typical: false, at: card.instance.origin });
    }
  }
}

/** Returns, for each section, the number of its instances that have no card yet. */
function placeCards(afresh) {
  const left = new Map();
  for (const instance of state.cards) {
    const id = idOf(instance);
    const home = homeOf(instance, cards.get(id));
    if (afresh && !left.has(home)) home.wanted = BATCH;
    left.set(home, left.get(home) ?? 0);
    if (cards.has(id)) {
      updateCard(cards.get(id), instance);
    } else if (instance.review || instance.note || instance.typical || home.wanted > 0) {
      cards.set(id, makeCard(instance));
      if (!instance.review) home.wanted -= 1;
    } else {
      left.set(home, left.get(home) + 1);
      continue;
    }
    if (!home.contains(cards.get(id))) home.querySelector(".clips").append(cards.get(id));
  }
  return left;
}

/** A card that is rejected on this page stays where it is. */
function homeOf(instance, card) {
  if (instance.review === "rejected") return card?.closest("section, details") ?? rejected;
  if (instance.spot) return spotted;
  if (!sectionOf(instance.variant)) {
    const section = fromTemplate("variant");
    section.dataset.variant = section.querySelector(".number").textContent = instance.variant;
    variants.insertBefore(section, [...variants.children].find((other) => other.dataset.variant > instance.variant));
  }
  return sectionOf(instance.variant);
}

function showSections(open, isCurrent) {
  for (const section of [...variants.children, spotted]) {
    const variant = state.variants.find(({ number }) => number === +section.dataset.variant);
    const total = section === spotted ? state.spots : (variant?.instances ?? 0);
    const shown = [...section.querySelectorAll("figure")].filter(isKept).length;
    const noun = section === spotted ? "spot" : "instance";
    section.wanted = 0;
    section.hidden = !section.querySelector("figure");
    section.querySelector("h2 small").textContent = (shown < total ? `${shown} of ` : "") + counted(total, noun);
    section.querySelector(".more").hidden = !open.get(section) || !isCurrent;
    section.querySelector(".more").textContent = `Show more (${open.get(section)} left)`;
    if (section !== spotted) showGloss(section, variant ?? { gloss: "", shared: [] });
  }
  rejected.hidden = !rejected.querySelector("figure");
  rejected.querySelector("summary").textContent = counted(rejected.querySelectorAll("figure").length, "rejected instance");
}

function showGloss(section, { gloss, shared }) {
  section.querySelector(".gloss").textContent = gloss;
  const links = shared.map(([other, url]) => Object.assign(document.createElement("a"), { textContent: other, href: `../${url}`, dir: "auto" }));
  section.querySelector(".shared").hidden = !links.length;
  section.querySelector(".shared").replaceChildren("Also the sign of ", ...links.flatMap((link) => [link, ", "]).slice(0, -1), ".");
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".more")) return;
  const section = target.closest("section");
  const known = section.querySelectorAll("figure").length;
  section.wanted = 4 * BATCH;
  show(state);
  section.querySelectorAll("figure")[known]?.focus();
});

trail.visit(word);
addEventListener("pageshow", () => trail.visit(word));
show(JSON.parse(document.getElementById("state").textContent), true);
