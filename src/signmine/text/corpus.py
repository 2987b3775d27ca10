"""The subtitles of a corpus as rows of tokens, with the word of each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pandas as pd

from signmine.text.forms import lower
from signmine.text.usages import Usage, read_usages
from signmine.text.words import Word, choose_words, is_letter, plain, stemmer, uses_stems

type Run = tuple[int, ...]  # tokens in a row, each as the number of its usage


class Text:
    def __init__(self, cues: Mapping[str, pd.DataFrame], language: str, stems: bool = False) -> None:
        self.language, self.stems = language, stems
        self.tokens: dict[str, np.ndarray] = {}  # of each broadcast, as the numbers of their usages
        self.cues: dict[str, np.ndarray] = {}  # in which each token stands
        numbers: dict[Usage, int] = {}
        for broadcast, table in cues.items():
            sentences = list(read_usages(table, language))
            tokens = [numbers.setdefault(usage, len(numbers)) for sentence in sentences for usage in sentence]
            self.tokens[broadcast] = np.array(tokens, np.int32)
            self.cues[broadcast] = np.repeat(np.arange(len(sentences)), np.array(list(map(len, sentences)), int))
        self.usages = list(numbers)
        self.counts = np.bincount(np.concatenate([np.zeros(0, int), *self.tokens.values()])).tolist()
        self.words = self.choose_words()
        self._content = np.array(["" if word.is_function else word.name for word in self.words], str)

    def choose_words(self, expected: Collection[str] = ()) -> list[Word]:
        """That of each usage."""
        chosen = choose_words(dict(zip(self.usages, self.counts, strict=True)), self.language, self.stems, expected)
        return [chosen[usage] for usage in self.usages]

    def content_words(self, broadcast: str) -> np.ndarray:
        """The word of each token, or nothing for a function word."""
        return self._content[self.tokens[broadcast]]

    def runs(self, broadcast: str, length: int) -> Iterator[tuple[int, Run]]:
        """Each run of so many tokens within a cue, after the place of its first."""
        tokens, cues = self.tokens[broadcast], self.cues[broadcast]
        count = max(len(tokens) - length + 1, 0)
        firsts = np.flatnonzero(cues[:count] == cues[length - 1 :])
        return zip(firsts.tolist(), map(tuple, tokens[firsts[:, None] + np.arange(length)].tolist()), strict=True)

    def form_of(self, run: Run) -> str:
        return " ".join(self.usages[number].form for number in run)

    def key(self, name: str) -> str:
        """What is the same in all ways to name one word, whatever their capitals."""
        name = lower(name, self.language)
        return plain(stemmer(self.language)(name) if uses_stems(self.language, self.stems) else name)

    def ranked_words(self) -> dict[str, Counter[Run]]:
        """Every content word with the count of each of its usages, commonest first."""
        groups: dict[str, Counter[Run]] = defaultdict(Counter)
        for number, word in enumerate(self.words):
            if not word.is_function and not is_letter(word.name):
                groups[word.name][number,] = self.counts[number]
        return dict(sorted(groups.items(), key=lambda group: (-group[1].total(), group[0])))
