"""How a corpus uses each form: with which capitals, after which words, and beside which other forms of its lemma."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from signmine.text.dictionary import Dictionary
from signmine.text.usages import NOUN, VERB, Usage

NOUN_SHARE = 0.15  # of a noun's usages that surely are in a noun's place. It is a third or more for most.


class Evidence:
    def __init__(
        self, counts: Mapping[Usage, int], dictionary: Dictionary, language: str, expected: Collection[str] = ()
    ) -> None:
        self.expected = expected  # lemmas that the user has listed, in lower case
        self.dictionary, self.language = dictionary, language
        self.spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.places: dict[str, Counter[str]] = defaultdict(Counter)
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)  # of each lemma, as the dictionary has them
        for (form, spelling, place), count in sorted(counts.items()):
            if spelling:
                self.spellings[form][spelling] += count
            self.places[form][place] += count
            self.forms[dictionary.readings(form).usual][form] += count

    def others(self, lemma: str, form: str) -> int:
        """How often the corpus has that lemma in other forms."""
        return self.forms[lemma].total() - self.forms[lemma][form]

    def is_noun(self, usage: Usage) -> bool:
        """Or an adjective. For a verb's form, its own endings are evidence too: *meetings* is no form of *meet*."""
        if usage.place:
            return usage.place == NOUN
        form, places = usage.form, self.places[usage.form]
        as_noun = places[NOUN] + (self.others(form, form) if self.dictionary.readings(form).usual != form else 0)
        return as_noun > places[VERB] and as_noun >= NOUN_SHARE * places.total()

    def is_surely_noun(self, usage: Usage) -> bool:
        """For a form that is far commoner as a function word, such as *été*."""
        places = self.places[usage.form]
        return usage.place == NOUN if usage.place else places[NOUN] >= 2 * NOUN_SHARE * places.total()
