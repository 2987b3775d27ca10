// Under `signmine review`, a word's page sends decisions. It shows only what the server says is in the file.
"use strict";

const address = `../api/word?${new URLSearchParams({ word: JSON.parse(document.querySelector("h1").dataset.word) })}`;
const cards = [...document.querySelectorAll("figure")];
const [variants, undo, saved] = ["variants", "undo", "saved"].map((id) => document.getElementById(id));
let last = null; // the decision that Undo takes back
let queue = Promise.resolve();
let waiting = 0;
let troubled = false; // since the latest decision was made

const placeOf = (card, { start, end } = card.querySelector("sign-clip").dataset) => [card.dataset.broadcast, +start, +end];
const sectionOf = (number) => variants.querySelector(`[data-variant="${number}"]`);
const numbers = () => [...variants.children].filter((section) => !section.hidden).map((section) => +section.dataset.variant);

/** With the recordings that this page shows, as a later run may have given their names to others. */
function tied(decision) {
  if (!decision) return decision;
  const names = new Set([decision.at, ...(decision.like ?? [])].map((place) => place?.[0]));
  const named = cards.filter((card) => names.has(card.dataset.broadcast));
  return { ...decision, recordings: Object.fromEntries(named.map(({ dataset }) => [dataset.broadcast, dataset.recording])) };
}

/** Without `describe`, asks for the word's state. Requests take turns, and each is described when its turn comes. */
function send(describe) {
  waiting += Boolean(describe);
  if (describe) tell("Saving…", false);
  queue = queue.then(async () => {
    try {
      const decision = tied(describe?.());
      const post = decision && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(decision) };
      const answer = await fetch(address, post).catch(() => Promise.reject(Error("`signmine review` is not running.")));
      if (answer.status === 404 && !describe) return; // some other server holds a copy of the report
      if (!answer.ok) throw Error(await answer.text());
      if (!document.body.dataset.reviewing) begin();
      const current = show(await answer.json());
      if (!current) tell("A run has changed the results. Reload the page.", true);
      else if (describe && waiting === 1 && !troubled) tell("Saved", false);
    } catch (error) {
      tell(`${describe ? "Not saved. " : ""}${error.message}`, true);
    } finally {
      waiting -= Boolean(describe);
    }
  });
}

function tell(text, trouble) {
  saved.value = text;
  saved.classList.toggle("warning", (troubled = trouble));
}

function decide(card, action, more = () => ({})) {
  send(() => ({ action, at: placeOf(card), subtitle: card.querySelector("q").textContent, ...more() }));
}

function judge(card, action) {
  decide(card, action);
  card.focus();
  if (action !== "clear") step(1);
}

/** A variant, as the places of the clips that the reviewer sees in it. */
function membersOf(section, except) {
  const members = section?.querySelectorAll("figure:not([data-review=rejected])") ?? [];
  return [...members].filter((card) => card !== except).map((card) => placeOf(card));
}

function move(card, number) {
  if (card.closest("section")?.dataset.variant === number) return;
  decide(card, "move", () => ({ like: membersOf(sectionOf(number), card) }));
  card.focus();
  step(1);
}

/** Returns whether the server knows every clip on the page. */
function show(state) {
  const focused = document.activeElement;
  const instances = new Map(state.instances.map((own) => [`${own.origin} ${own.broadcast}`, own]));
  let current = true;
  for (const card of cards) {
    const own = instances.get(`${+card.dataset.origin} ${card.dataset.broadcast}`);
    current &&= Boolean(own || card.dataset.review); // a place that only a review held goes when that is cleared
    card.dataset.review = card.querySelector(".verdict").textContent = own?.review ?? "cleared";
    if (!own) continue;
    card.querySelector(".confidence b").textContent = own.confidence.toFixed(2);
    card.querySelector(".typical").hidden = !own.typical;
    if (!card.querySelector(".trim")) Object.assign(card.querySelector("sign-clip").dataset, { start: own.start, end: own.end });
    const stays = own.review === "rejected" || (!own.review && card.closest("#spotted"));
    if (!stays && card.closest("section")?.dataset.variant !== String(own.variant)) {
      (sectionOf(own.variant) ?? addSection(own.variant)).querySelector(".clips").append(card);
    }
  }
  for (const section of variants.children) {
    const gloss = state.instances.find((own) => own.variant === +section.dataset.variant)?.gloss ?? "";
    section.hidden = !section.querySelector("figure");
    section.querySelector(".gloss").textContent = gloss;
    const field = section.querySelector("input");
    if (field.value.trim() === field.defaultValue) field.value = gloss; // else something is typed and not yet sent
    field.defaultValue = gloss;
  }
  for (const card of cards) {
    const options = [new Option("Move", ""), ...numbers().map((number) => new Option(`Variant ${number}`, number)), new Option("New variant", 0)];
    card.querySelector("select").replaceChildren(...options);
  }
  last = state.last;
  undo.disabled = !last;
  undo.firstElementChild.textContent = `Undo ${last?.action ?? ""}`;
  if (document.activeElement !== focused) focused.focus();
  return current;
}

function addSection(number) {
  const section = document.importNode(document.getElementById("variant").content, true).firstElementChild;
  section.dataset.variant = section.querySelector(".number").textContent = number;
  return variants.appendChild(section);
}

function trim(card) {
  if (card.querySelector(".trim")) return;
  const clip = card.querySelector("sign-clip");
  const { first, last, start, end } = clip.dataset;
  const form = document.importNode(document.getElementById("trim").content, true).firstElementChild;
  const sliders = [...form.querySelectorAll("input")];
  sliders.forEach((slider, side) => {
    Object.assign(slider, { min: Math.round(first / FRAME), max: Math.round(last / FRAME) });
    slider.value = Math.round([start, end][side] / FRAME);
    slider.addEventListener("input", () => {
      slider.value = side ? Math.max(slider.value, +sliders[0].value + 1) : Math.min(slider.value, sliders[1].value - 1);
      clip.dataset[slider.name] = (slider.value * FRAME).toFixed(3);
      form.querySelector("output").value = `${(clip.dataset.end - clip.dataset.start).toFixed(2)} s`;
      clip.showFrame((slider.value - side) * FRAME);
    });
  });
  form.querySelector("output").value = `${(end - start).toFixed(2)} s`;
  for (const button of form.querySelectorAll("[data-by]")) {
    const slider = button.parentElement.querySelector("input");
    button.addEventListener("click", () => (slider.stepUp(button.dataset.by), slider.dispatchEvent(new Event("input"))));
  }
  const close = (event) => {
    event.preventDefault();
    const to = placeOf(card);
    Object.assign(clip.dataset, { start, end });
    form.remove();
    card.focus();
    if (event.type === "submit") decide(card, "trim", () => ({ to }));
  };
  form.addEventListener("submit", close);
  form.addEventListener("reset", close);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close(event);
    else if (event.key === "Enter" && event.target.matches("input")) (event.preventDefault(), form.requestSubmit());
  });
  clip.after(form);
  sliders[0].focus();
}

/** Also goes back to the clip, which is where the next key is meant for. */
function takeBack() {
  if (!last) return undefined;
  cards.find((card) => String(placeOf(card)) === String(last.at))?.focus();
  return { action: "undo", undoes: last.id };
}

function act(card, action) {
  if (action === "trim") trim(card);
  else if (action === "gloss") card.closest("section")?.querySelector(".naming input")?.select();
  else if (!card.querySelector(".trim")) judge(card, action);
}

function begin() {
  document.body.dataset.reviewing = true;
  for (const card of cards) {
    card.append(document.importNode(document.getElementById("actions").content, true));
    card.addEventListener("click", ({ target }) => target.dataset.action && act(card, target.dataset.action));
    card.querySelector("select").addEventListener("change", ({ target }) => move(card, target.value));
    card.addEventListener("keydown", (event) => {
      const key = event.repeat ? "" : shortcut(event);
      const action = { a: "accept", r: "reject", x: "clear", t: "trim", g: "gloss" }[key];
      if (action) act(card, action);
      else if (/^[1-9]$/.test(key)) move(card, key);
      else return;
      event.preventDefault();
    });
  }
  variants.addEventListener("submit", (event) => {
    if (!event.target.matches(".naming")) return;
    event.preventDefault();
    const [section, gloss] = [event.target.closest("section"), event.target.gloss.value.trim()];
    send(() => ({ action: "name", like: membersOf(section), gloss }));
    section.querySelector("figure").focus();
  });
  variants.addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape" && target.name === "gloss") target.closest("section").querySelector("figure").focus();
  });
  undo.addEventListener("click", () => send(takeBack));
  for (const link of document.querySelectorAll("a[rel]")) {
    link.addEventListener("click", (event) => waiting && (event.preventDefault(), queue.then(() => troubled || link.click())));
  }
  addEventListener("beforeunload", (event) => waiting && event.preventDefault());
  addEventListener("focus", () => send()); // another tab may have decided meanwhile
  if (document.activeElement === document.body) cards[0].focus({ preventScroll: true });
}

if (location.protocol === "http:" && cards.length) send();
