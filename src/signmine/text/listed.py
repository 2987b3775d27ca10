"""Find the words of a user's list in the text. Each gathers its own forms, and no others."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import regex

from signmine.text.capitals import CAPITALISED_NOUNS
from signmine.text.corpus import Run, Text
from signmine.text.forms import lower, split_forms
from signmine.text.languages import function_words
from signmine.text.usages import NOUN, VERB, Usage
from signmine.text.vocabulary import Vocabulary
from signmine.text.wordlist import WordList
from signmine.text.words import choose_words, plain


def listed_words(text: Text, words: WordList) -> Vocabulary:
    """A group that names its own word among the others lists all of its forms. In any other, each gathers more."""
    form = partial(_form, language=text.language)
    closed = {word for word, others in words.items() if form(word) in map(form, others)}
    index = _Index(text, {form(entry) for word in words.keys() - closed for entry in (word, *words[word])})
    found, named = {}, {}  # all that each word finds, and the part of it that is spelled as in the list
    for word, others in words.items():
        forms = {form(entry) for entry in (word, *others)}
        if word in closed:
            found[word] = index.in_forms(word, forms)
        else:
            found[word] = {run for entry in (word, *others) for run in index.gathered(entry) | index.in_doubt(entry)}
        named[word] = {run for run in found[word] if text.form_of(run) in forms}
    taken = set().union(*named.values())  # With both in the list, *glass* leaves *glasses* to that entry.
    return {word: sorted(named[word] | (found[word] - taken)) for word in words}


def _form(entry: str, language: str) -> str:
    return " ".join(split_forms(entry, language))


class _Index:
    def __init__(self, text: Text, expected: set[str]) -> None:
        self._words = text.choose_words(expected) if expected else text.words
        self.form = partial(_form, language=text.language)
        self._text, self._language, self._key = text, text.language, text.key
        self._by_form: dict[str, set[Run]] = defaultdict(set)
        self._by_name: dict[str, set[Run]] = defaultdict(set)
        self._by_key: dict[str, set[Run]] = defaultdict(set)
        self._keys = [self._key(word.name) for word in self._words]
        self._phrases: dict[int, dict[str, set[Run]]] = {}
        for number, (usage, word) in enumerate(zip(text.usages, self._words, strict=True)):
            self._by_form[usage.form].add((number,))
            self._by_name[plain(word.name)].add((number,))
            self._by_key[self._keys[number]].add((number,))

    def gathered(self, entry: str) -> set[Run]:
        """With or without its hyphens, so that *ice cream* finds *ice-creams*."""
        parts = regex.split("[ -]", self.form(entry))
        if len(parts) == 1:
            return self._word(entry)
        keys = "".join(self._key(self._lemma(part)) for part in parts), self._key("".join(parts))
        joined = self._word(entry if " " not in self.form(entry) else "-".join(parts))
        if " " in self.form(entry):  # *a part* is not *apart*
            joined = {run for run in joined if "-" in self._text.form_of(run)}
        return joined.union(*(self._phrases_of(len(parts)).get(key, ()) for key in keys))

    def in_doubt(self, entry: str) -> set[Run]:
        """Those with this very form that went to another word for want of evidence, as *bowling* may go to *bowl*."""
        form = self.form(entry)
        runs: set[Run] = set()
        is_noun = self._language in CAPITALISED_NOUNS and entry.istitle()
        twins = self._by_key.get(self._key(form), set())  # that differ at most in their capitals
        for (number,) in self._by_form.get(form, ()):
            usage = self._text.usages[number]
            is_other = self._words[number].is_function or usage.place == VERB or (is_noun and usage.spelling)
            if not is_other and (number,) not in twins:
                runs.add((number,))
        return runs

    def in_forms(self, word: str, forms: Iterable[str]) -> set[Run]:
        """Where the text has a form as this word and as another, as it may have *macht*, only the former."""
        gathered = self.gathered(word)
        gathered = {run for run in gathered if not self._words[run[0]].is_function or len(run) > 1} or gathered
        runs = set()
        for form in forms:
            having = self._having(form)
            was_added = not having & gathered and not (gathered and form == self.form(word))
            runs |= having if was_added else having & gathered
        return runs

    def _word(self, entry: str) -> set[Run]:
        """The word with that spelling, else with other capitals, else the one that it is a form of."""
        form = self.form(entry)
        if found := self._by_name.get(plain(entry)) or self._by_key.get(self._key(form)):
            return found
        spelling = entry if self._language in CAPITALISED_NOUNS and entry.istitle() else ""
        lemma = self._lemma(form, spelling)
        if lower(lemma, self._language) == form:  # It is a word of its own, which the text doesn't have.
            return set()
        if lemma in function_words(self._language):  # whose forms are words of their own, as *me* and *we* are
            return self._by_form.get(form, set())
        return self._by_key.get(self._key(lemma), set()) | self._by_form.get(form, set())

    def _lemma(self, form: str, spelling: str = "") -> str:
        """Lists name a word as a dictionary would, so *été* is the noun."""
        usage = Usage(form, spelling, NOUN)
        return choose_words({usage: 1}, self._language, self._text.stems)[usage].name

    def _having(self, form: str) -> set[Run]:
        if " " not in form:
            return self._by_form.get(form, set())
        return {run for run in self.gathered(form) if self._text.form_of(run) == form}

    def _phrases_of(self, length: int) -> dict[str, set[Run]]:
        """Every run of that length, under its words and under its forms."""
        if length not in self._phrases:
            phrases = self._phrases[length] = defaultdict(set)
            form_keys = [self._key(usage.form) for usage in self._text.usages]
            for run in {run for broadcast in self._text.tokens for _, run in self._text.runs(broadcast, length)}:
                for keys in (self._keys, form_keys):
                    phrases["".join(keys[number] for number in run)].add(run)
        return self._phrases[length]
