// Sends decisions to `signmine review`, one after another. One that can't be sent is tried until it can, and one that
// is refused stays on show until it is dismissed. So "Saved" means that all are on the disk.
"use strict";

const RETRY_AFTER = 1000; // ms
const [undo, saved, refused, reviewer] = ["undo", "saved", "refused", "reviewer"].map((id) => document.getElementById(id));
const outbox = []; // requests, the first of which is under way
const drafts = new Set(); // for each thing that is begun and not yet sent, a function that sends it
let takeAnswer = () => {}; // each page has its own
let whenSent = null;

/** This tab's decisions on this page, the latest last. */
const made = {
  key: `made ${location.pathname}`,
  read() {
    return JSON.parse(sessionStorage[this.key] ?? "[]");
  },
  write(decisions) {
    sessionStorage[this.key] = JSON.stringify(decisions.slice(-200));
    undo.disabled = !decisions.length;
    undo.title = decisions.length ? `Undo ${decisions.at(-1).label}` : "";
  },
};

const api = (name, query = {}) => `${document.body.dataset.root}api/${name}?${new URLSearchParams(query)}`;
const unsaved = () => outbox.filter((request) => request.isDecision).length;

function tell(text, isTrouble = false) {
  saved.value = text;
  saved.classList.toggle("warning", isTrouble);
}

/** `describe` gives the decision's fields when its turn comes. `label` says what it is, and `card` what it is on. */
function save(word, label, describe, card) {
  const id = crypto.randomUUID();
  const done = () => {
    made.write([...made.read(), { id, word, label, instance: card?.instance }]);
    return "Saved";
  };
  enqueue({ isDecision: true, label, build: () => ({ word, fields: { id, ...describe() }, done }) });
}

function takeBack() {
  const build = () => {
    const last = made.read().at(-1);
    const done = () => {
      made.write(made.read().slice(0, -1));
      return `Undid ${last.label}`;
    };
    return last && { word: last.word, fields: { id: crypto.randomUUID(), action: "undo", undoes: last.id }, done, undone: last };
  };
  enqueue({ isDecision: true, label: "undo", build });
}

/** For a request that changes no decision. It takes its turn, so that its answer is never older than the page. */
function ask(task) {
  enqueue({ task });
}

async function enqueue(request) {
  if (request.isDecision && !saved.matches(".warning")) tell("Saving…");
  if (outbox.push(request) > 1) return;
  for (; outbox.length; outbox.shift()) {
    try {
      await (outbox[0].isDecision ? send(outbox[0]) : outbox[0].task());
    } catch (error) {
      tell(error.message, true);
    }
  }
  if (refused.hidden) whenSent?.();
  whenSent = null;
}

/** Throws an error that says what went wrong, with the status as its cause. */
async function call(address, fields) {
  const post = fields && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const answer = await fetch(address, { cache: "no-store", ...post }).catch(() => Promise.reject(Error("`signmine review` is not running.")));
  if (!answer.ok) throw Error(await answer.text(), { cause: answer.status });
  return answer.json();
}

async function send({ build, label }) {
  const request = build();
  if (!request) return tell("");
  let answer;
  while (!answer) {
    try {
      answer = await call(api("word", { word: request.word }), { ...request.fields, reviewer: reviewer.value.trim() });
    } catch (error) {
      if (error.cause === 400) return refuse(`Not saved: ${label}. ${error.message}`);
      tell(`Not saved yet: ${counted(unsaved(), "decision")}. ${error.message} Keep this page open.`, true);
      await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
    }
  }
  const text = request.done();
  await takeAnswer(answer, request);
  if (answer.waits) refuse(`Kept for later: ${label}. A run has taken its word or recording out of the lexicon.`);
  else tell(unsaved() > 1 ? "Saving…" : text);
}

function refuse(text) {
  refused.hidden = false;
  refused.firstElementChild.append(`${text}\n`);
  tell("");
}

function sendDrafts() {
  for (const sendDraft of [...drafts]) sendDraft();
}

/** A text field whose new value is sent when it is left, or when the page is. */
function keepField(field, sendValue) {
  const sendDraft = () => {
    if (!drafts.delete(sendDraft)) return;
    const value = field.value.trim();
    if (value !== field.defaultValue) sendValue((field.defaultValue = value));
  };
  field.addEventListener("input", () => drafts.add(sendDraft));
  field.addEventListener("blur", sendDraft);
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") field.value = field.defaultValue;
    if (key === "Escape" || key === "Enter") sendDraft();
  });
}

/** Leaves alone what is being typed. */
function fillField(field, value) {
  if (field.value.trim() === field.defaultValue) field.value = value;
  field.defaultValue = value;
}

function beginReviewing(usualReviewer) {
  document.body.dataset.reviewing = true;
  Object.assign(reviewer, { placeholder: usualReviewer, value: localStorage.reviewer ?? "" });
  reviewer.addEventListener("input", () => (localStorage.reviewer = reviewer.value));
  made.write(made.read());
  undo.addEventListener("click", () => {
    sendDrafts();
    takeBack();
  });
  refused.querySelector("button").addEventListener("click", () => {
    refused.hidden = true;
    refused.firstElementChild.replaceChildren();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    sendDrafts();
    if (!unsaved()) return;
    event.preventDefault();
    whenSent = () => location.assign(link.href);
  });
  addEventListener("beforeunload", (event) => {
    sendDrafts();
    if (unsaved()) event.preventDefault();
  });
}
