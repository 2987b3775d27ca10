// The buttons and keys with which a reviewer decides on a card.
"use strict";

const ACTION_KEYS = { a: "accept", r: "reject", x: "clear", t: "trim", w: "note" };

/** After a verdict. It stops before the spots, so that one key too many accepts none of those. */
let goOn = (card) => {
  step(1);
  if (!card.closest("#spotted") && document.activeElement.closest("#spotted")) card.focus();
};

/** The fields that say which instance a decision is on. They name its recording, as a run may give that name to another. */
function fieldsOf({ origin, at, subtitle, confidence, review, recording }) {
  return { origin, at, subtitle, confidence: review ? 0 : confidence, recordings: tiesOf([{ at, recording }]) };
}

const tiesOf = (instances) => Object.fromEntries(instances.filter((one) => one.recording).map((one) => [one.at[0], one.recording]));

function decide(card, action, more = () => ({})) {
  const label = `the ${{ accept: "acceptance", reject: "rejection", clear: "clearing" }[action] ?? action} of ${card.instance.word} in ${card.instance.at[0]} at ${card.instance.played}`;
  save(card.instance.word, label, () => ({ action, ...fieldsOf(card.instance), ...more() }), card);
}

function act(card, action) {
  if (action === "trim") return openTrim(card, (to) => to && decide(card, "trim", () => ({ to })));
  card.querySelector(".trim")?.close();
  if (action === "note") return openNote(card);
  decide(card, action, () => (action === "clear" ? {} : { variant: card.instance.variant }));
  card.focus();
  if (action !== "clear") goOn(card);
}

function openNote(card) {
  if (card.querySelector(":scope > input")) return card.querySelector(":scope > input").focus();
  const field = Object.assign(document.createElement("input"), { defaultValue: card.instance.note, maxLength: 2000, dir: "auto", ariaLabel: "Note on this clip" });
  keepField(field, (note) => decide(card, "note", () => ({ note })));
  field.addEventListener("keydown", ({ key }) => ["Enter", "Escape"].includes(key) && card.focus());
  field.addEventListener("blur", () => document.hasFocus() && setTimeout(() => field.remove()));
  card.append(field);
  field.select();
}

/** The buttons never change places, and the second click of a double click is ignored, as the cards may have moved. */
function addActions(card) {
  card.append(fromTemplate("actions"));
  card.addEventListener("click", ({ target, detail }) => target.dataset.action && detail < 2 && act(card, target.dataset.action));
  card.addEventListener("keydown", (event) => {
    const action = !event.repeat && ACTION_KEYS[shortcut(event)];
    if (!action) return;
    event.preventDefault();
    act(card, action);
  });
}
