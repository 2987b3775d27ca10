// What all pages share. A key presses the element that has it as `data-key`, and the arrows move among those with `data-stop`.
"use strict";

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const fromTemplate = (id) => document.importNode(document.getElementById(id).content, true).firstElementChild;

/** Shows how many instances have a verdict. */
function showProgress([done, total], more = "") {
  const line = document.getElementById("progress");
  line.hidden = !total || !(done || document.body.dataset.reviewing);
  Object.assign(line.querySelector("progress"), { max: total || 1, value: done });
  line.querySelector("span").textContent = `${done.toLocaleString("en")} of ${counted(total, "instance")} reviewed${more}.`;
}

/** The key of an event that is meant as a shortcut, in lower case, or else nothing. */
function shortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=range]), select")) return "";
  const foreign = /^\p{L}$/u.test(event.key) && /\P{Script=Latin}/u.test(event.key); // then the key's place counts
  return (foreign ? event.code.replace("Key", "") : event.key).toLowerCase();
}

/** Focuses the stop that lies this many places further on. */
function step(places) {
  const stops = [...document.querySelectorAll("[data-stop]")].filter((stop) => !stop.closest("details:not([open])"));
  const here = stops.indexOf(document.activeElement.closest("[data-stop]"));
  stops[here < 0 ? 0 : Math.min(Math.max(here + places, 0), stops.length - 1)]?.focus();
}

document.addEventListener("keydown", (event) => {
  const key = shortcut(event);
  const grid = event.target.closest(".clips, .entries");
  const row = grid && getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const places = { arrowleft: -1, arrowright: 1, arrowup: -row, arrowdown: row }[key];
  const target = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key && one.checkVisibility());
  if (places ? event.target.matches("input") : !target) return;
  event.preventDefault();
  if (places) step(places);
  else if (target.matches("input")) target.focus();
  else if (!event.repeat) target.click();
});
