// The way through the lexicon: what was searched for in the index, the words that it listed, and the one last visited.
// A word's page takes its neighbours from that list.
"use strict";

const trail = {
  read() {
    try {
      return JSON.parse(sessionStorage.trail);
    } catch {
      return {}; // nothing is stored yet, or the browser allows no storage
    }
  },
  update(changes) {
    try {
      sessionStorage.trail = JSON.stringify({ ...this.read(), ...changes });
    } catch {}
  },
  visit(word) {
    this.update({ visited: word });
    const { list = [] } = this.read();
    const place = list.findIndex(([listed]) => listed === word);
    if (place < 0) return;
    for (const [relation, neighbour] of [["prev", list[place - 1]], ["next", list[place + 1]]]) {
      const link = document.querySelector(`a[rel=${relation}]`);
      link.hidden = !neighbour;
      if (!neighbour) continue;
      link.querySelector("bdi").textContent = neighbour[0];
      link.href = document.body.dataset.root + neighbour[1];
    }
  },
};
