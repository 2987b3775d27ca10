// The index searches, filters and sorts all words, and builds entries only for those that are scrolled to.
"use strict";

const AT_A_TIME = 48;
const words = JSON.parse(document.getElementById("words").textContent);
const [choice, entries, more] = ["choice", "entries", "more"].map((id) => document.getElementById(id));
const alphabet = new Intl.Collator();
const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().trim();
const lower = (text) => text.normalize("NFC").toLowerCase().trim();
let chosen = [];

/** All that a search may find it by. */
const namesOf = (word) => [word.word, ...word.forms.split(", "), ...word.glosses];

/** Higher for a better match: spelled just so, then but for accents, then as a beginning. The word itself goes first. */
function closeness(word, typed) {
  const tests = [(name) => plain(name).startsWith(plain(typed)), (name) => plain(name) === plain(typed), (name) => lower(name) === lower(typed)];
  const best = tests.findLastIndex((test) => namesOf(word).some(test));
  return best < 0 ? -1 : 3 * best + tests[best](word.word) + (word.word === typed.trim());
}

function choose() {
  const { find, show, sort } = Object.fromEntries(new FormData(choice));
  const fits = ({ status, progress: [done, total] }) =>
    ["", status, done ? "reviewed" : "not reviewed", done < total && "not finished"].includes(show);
  chosen = words.filter((word) => (word.text ??= plain(namesOf(word).join("\n"))).includes(plain(find)) && fits(word));
  if (sort) chosen.sort((a, b) => (sort === "word" ? alphabet.compare(a.word, b.word) : b[sort] - a[sort]));
  if (plain(find)) {
    const ranks = new Map(chosen.map((word) => [word, closeness(word, find)]));
    chosen.sort((a, b) => ranks.get(b) - ranks.get(a));
  }
  trail.update({ choice: { find, show, sort }, list: chosen.map(({ word, url }) => [word, url]) });
  document.getElementById("count").value = counted(chosen.length, "word");
  entries.replaceChildren();
  showMore();
}

function showMore() {
  entries.append(...chosen.slice(entries.children.length, entries.children.length + AT_A_TIME).map(entry));
  more.hidden = entries.children.length >= chosen.length;
}

function entry(word) {
  const item = document.importNode(document.getElementById("entry").content, true);
  const part = (selector) => item.querySelector(selector);
  part("a").href = word.url;
  part("b").textContent = word.word;
  part(".gloss").textContent = word.glosses.join(" · ");
  part(".status").textContent = part(".status").dataset.status = word.status;
  const found = `${counted(word.instances, "instance")}\nin ${counted(word.broadcasts, "broadcast")}`;
  const signed = word.instances && word.status !== "no sign found";
  part(".quiet").textContent = signed ? found : counted(word.mentions, "mention");
  if (word.progress[0]) part(".quiet").append(`\n✓ ${word.progress.join(" of ")} reviewed`);
  if (word.example && signed) part(".picture").replaceWith(SignClip.of(word.example.clip, word.example.at));
  return item;
}

/** Under `signmine review`, the server knows of decisions that were made since this page was written. */
async function fetchProgress() {
  const answer = location.protocol === "http:" && (await fetch("api/progress", { cache: "no-store" }).catch(() => ({})));
  if (!answer.ok) return;
  document.body.dataset.reviewing = true;
  const latest = new Map((await answer.json()).map(([word, ...facts]) => [word, facts]));
  for (const word of words) {
    const [done, total, variants] = latest.get(word.word) ?? [0, 0, []];
    word.progress = [done, total];
    word.text = null;
    word.glosses = variants.map((variant) => variant.gloss).filter(Boolean);
  }
}

function showWords() {
  const [done, total] = [0, 1].map((side) => words.reduce((sum, word) => sum + word.progress[side], 0));
  const finished = words.filter(({ progress }) => progress[0] && progress[0] === progress[1]).length;
  showProgress([done, total], `, and ${counted(finished, "word")} finished`);
  choose();
}

/** To the word that was visited last, or to the one that has taken its place in the list. */
function goBackTo({ visited, list }) {
  if (visited === undefined || !chosen.length) return;
  const now = chosen.findIndex((word) => word.word === visited);
  const before = list.findIndex(([word]) => word === visited);
  if (now < 0 && before < 0) return;
  const place = now >= 0 ? now : Math.min(before, chosen.length - 1);
  while (entries.children.length <= place) showMore();
  const link = entries.children[place].querySelector("a");
  link.scrollIntoView({ block: "center" });
  link.focus();
}

choice.addEventListener("input", choose);
choice.addEventListener("submit", (event) => {
  event.preventDefault();
  entries.querySelector("a")?.click();
});
choice.find.addEventListener("keydown", (event) => event.key === "ArrowDown" && (event.preventDefault(), step(0)));
more.addEventListener("click", showMore);
new IntersectionObserver(([change]) => change.isIntersecting && showMore(), { rootMargin: "400px" }).observe(more);

history.scrollRestoration = "manual";
addEventListener("pageshow", async () => {
  const before = trail.read();
  for (const [name, value] of Object.entries(before.choice ?? {})) choice[name].value = value;
  await fetchProgress();
  showWords();
  if (document.activeElement === document.body) goBackTo(before);
});
