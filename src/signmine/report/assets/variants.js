// What a reviewer does with a word's variants: moves a card to one, names one, or merges it with another word's.
"use strict";

const MOST_MEMBERS = 24;
let namedFrom = null; // the card that gets the focus back after a gloss is typed
let signs = new Map(); // every variant of the lexicon, by the name under which it is offered

/** A variant is told by the clips that the reviewer sees in it, as each run numbers them afresh. */
function variantFields(section, except) {
  const members = [...(section?.querySelectorAll("figure") ?? [])].filter((card) => card !== except && isKept(card));
  const instances = members.slice(0, MOST_MEMBERS).map((card) => card.instance);
  return { like: instances.map((one) => one.origin), recordings: tiesOf(except ? [...instances, except.instance] : instances) };
}

function move(card, number) {
  card.querySelector(".trim")?.close();
  card.focus();
  if (card.closest("section")?.dataset.variant === String(number) && isKept(card)) return;
  decide(card, "move", () => ({ ...variantFields(sectionOf(number), card), variant: number }));
  goOn(card);
}

function addMoves(card) {
  card.querySelector("select").addEventListener("change", ({ target }) => move(card, +target.value));
  card.addEventListener("keydown", (event) => {
    const key = event.repeat ? "" : shortcut(event);
    if (/^[1-9]$/.test(key)) move(card, +key);
    else if (key === "g") beginNaming(card);
    else return;
    event.preventDefault();
  });
}

function beginNaming(card) {
  namedFrom = card;
  card.closest("section")?.querySelector(".naming input")?.select();
}

function offerVariants(card) {
  const numbers = state.variants.map(({ number }) => number);
  const select = card.querySelector("select");
  const options = numbers.map((number) => new Option(`Variant ${number}`, number));
  if (select.dataset.numbers !== String(numbers)) {
    select.replaceChildren(new Option("Move", ""), ...options, new Option("New variant", Math.max(0, ...numbers) + 1));
  }
  select.dataset.numbers = numbers;
  select.value = "";
}

function addNaming(section) {
  const [naming, merging] = section.querySelectorAll("form");
  const backToClips = () => (section.contains(namedFrom) ? namedFrom : section.querySelector("figure"))?.focus();
  keepField(naming.gloss, (gloss) => {
    save(word, `the gloss ${gloss} of ${word}`, () => ({ action: "name", ...variantFields(section), gloss }));
  });
  naming.addEventListener("submit", (event) => {
    event.preventDefault();
    backToClips();
  });
  naming.addEventListener("keydown", ({ key }) => key === "Escape" && backToClips());
  merging.sign.addEventListener("focus", () => ask(offerSigns));
  merging.sign.addEventListener("input", () => merging.sign.setCustomValidity(""));
  merging.addEventListener("submit", (event) => {
    event.preventDefault();
    ask(() => merge(section, merging));
  });
}

async function offerSigns() {
  signs = new Map();
  for (const [other, , , others] of await call(api("progress"))) {
    for (const { number, gloss } of others) {
      signs.set([other, others.length > 1 && `(${number})`, gloss && `· ${gloss}`].filter(Boolean).join(" "), [other, number]);
    }
  }
  document.getElementById("signs").replaceChildren(...[...signs.keys()].map((name) => new Option(name)));
}

/** Takes a sign as it is offered, or a word that has only one. */
function merge(section, form) {
  const typed = form.sign.value.trim();
  const ofWord = [...signs.values()].filter(([other]) => other.toLowerCase() === typed.toLowerCase());
  const into = signs.get(typed) ?? (ofWord.length === 1 && ofWord[0]);
  form.sign.setCustomValidity(into ? "" : "Choose one of the signs that are offered.");
  if (!form.reportValidity()) return;
  const gloss = () => section.querySelector(".gloss").textContent;
  save(word, `the merging of ${word} with ${into[0]}`, () => ({ action: "merge", ...variantFields(section), gloss: gloss(), into }));
  form.reset();
  section.querySelector("figure").focus();
}
