// The index searches, filters and sorts all words, and builds entries only for those that are scrolled to.
"use strict";

const AT_A_TIME = 48;
const words = JSON.parse(document.getElementById("words").textContent);
const [choice, entries, more] = ["choice", "entries", "more"].map((id) => document.getElementById(id));
const alphabet = new Intl.Collator();
const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().trim();
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
let chosen = [];

for (const word of words) Object.assign(word, { name: plain(word.word), text: plain([word.word, word.forms, ...word.glosses].join("\n")) });

function choose() {
  const { find, show, sort } = Object.fromEntries(new FormData(choice));
  const wanted = plain(find);
  const fits = (word) => ["", word.status, word.reviewed ? "reviewed" : "not reviewed"].includes(show);
  chosen = words.filter((word) => word.text.includes(wanted) && fits(word));
  if (sort) chosen.sort((a, b) => (sort === "word" ? alphabet.compare(a.word, b.word) : b[sort] - a[sort]));
  const closeness = (word) => (word.name === wanted) + word.name.startsWith(wanted);
  if (wanted) chosen.sort((a, b) => closeness(b) - closeness(a));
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
  if (word.reviewed) part(".quiet").append(`\n✓ ${word.reviewed} reviewed`);
  if (word.clip && signed) {
    const { stem, first, stop, start, end, filmed } = word.clip;
    const clip = document.createElement("sign-clip");
    Object.assign(clip.dataset, { stem, first, last: stop, start, end });
    if (filmed) clip.append(document.createElement("video"));
    part(".picture").replaceWith(clip);
  }
  return item;
}

choice.addEventListener("input", choose);
choice.addEventListener("submit", (event) => {
  event.preventDefault();
  entries.querySelector("a")?.click();
});
choice.find.addEventListener("keydown", (event) => event.key === "ArrowDown" && (event.preventDefault(), step(0)));
more.addEventListener("click", showMore);
new IntersectionObserver(([change]) => change.isIntersecting && showMore(), { rootMargin: "400px" }).observe(more);

// By now the browser has put back what was typed before a visit to a word.
addEventListener("pageshow", async () => {
  setTimeout(choose);
  const answer = location.protocol === "http:" && (await fetch("api/progress"));
  if (!answer.ok) return;
  const reviewed = new Map(await answer.json());
  for (const word of words) word.reviewed = reviewed.get(word.word) ?? 0;
  choose();
});
