"""What simplemma's dictionary and our own corrections say of a form, before the corpus is asked."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

lazy import simplemma
lazy from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY, SUPPORTED_LANGUAGES

from signmine.text.languages import grammar

DICTIONARIES = {"bs": "hbs", "fil": "tl", "hr": "hbs", "sr": "hbs"}  # where simplemma has another code
# Letters that are often typed in a plainer way, in capitals or on a foreign keyboard. Swiss German has no ß.
RESPELLINGS = {
    "de": "ss:ß ae:ä oe:ö ue:ü",
    "el": "α:ά ε:έ η:ή ι:ί ο:ό υ:ύ ω:ώ",  # noqa: RUF001
    "es": "a:á e:é i:í o:ó u:ú",
    "fa": "ها:\N{ZERO WIDTH NON-JOINER}ها می:می\N{ZERO WIDTH NON-JOINER}",  # noqa: RUF001
    "fr": "oe:œ e:é e:è e:ê",
    "it": "a:à e:è i:ì o:ò u:ù",
    "ru": "ё:е",  # noqa: RUF001
}
ADJECTIVE_ENDING = re.compile("e[mnrs]?$")  # in German


class Readings(NamedTuple):
    """The lemmas that a form in lower case may have. Most forms have only one."""

    usual: str
    noun: str  # if it is a noun or an adjective
    verbs: list[str]  # others, of which it has the shape of a form


class Dictionary:
    def __init__(self, language: str) -> None:
        self._language, self._grammar = language, grammar(language)
        self._code = DICTIONARIES.get(language, language)
        self._lemmas: Mapping[str, str] = DEFAULT_DICTIONARY_FACTORY.get_dictionary(self._code)
        self._respellings = [pair.split(":") for pair in RESPELLINGS.get(language, "").split()]
        self._verb_forms = [(re.compile(pattern), verb) for pattern, verb in self._grammar.verb_forms]
        self.readings = cache(self._readings)

    def entry(self, spelling: str) -> str | None:
        """Its lemma, if the dictionary has it with exactly these capitals."""
        if corrected := self._grammar.lemmas.get(spelling):
            return corrected
        if not spelling.islower() and self._is_headword(spelling):  # Quelle is listed under Quell, but Quellen isn't
            return spelling
        known = (self._lemmas.get(candidate) for candidate in self._ways_to_spell(spelling))
        return next(filter(None, known), None)

    def lemma(self, spelling: str) -> str:
        """By the dictionary, or else by simplemma's rules for endings and compounds."""
        if lemma := self.entry(spelling):
            return lemma
        guess = simplemma.lemmatize(spelling, self._code)
        return spelling[0] + guess[1:] if guess[:1].lower() == spelling[:1].lower() else guess

    def uncorrected(self, form: str) -> str:
        """simplemma's own answer in lower case, by which the first release named its words."""
        return simplemma.lemmatize(form, self._code).lower()

    def adjective(self, form: str) -> str | None:
        """The dictionary takes the German *gehörlose* for the noun *Gehörloser*, even without a capital."""
        for stem in (ADJECTIVE_ENDING.sub("", form), self._lemmas.get(form, "").lower()):
            if any(self._lemmas.get(stem + ending) == stem for ending in ("em", "en", "es")):
                return stem
        return None

    def further(self, lemma: str) -> str:
        """*Nouvelles* is listed under *nouvelle*, and that under *nouveau*. English forms have one ending at most."""
        if self._language == "en" or not lemma.islower() or self.is_infinitive(lemma):
            return lemma
        further = self.entry(lemma) or lemma
        return further if further.islower() else lemma

    def is_participle(self, lemma: str) -> bool:
        return lemma.endswith(tuple(self._grammar.participles))

    def singulars(self, form: str) -> list[str]:
        """What it would be a regular plural of."""
        return [form.removesuffix(ending) for ending in self._grammar.plurals if form.endswith(ending)]

    def is_infinitive(self, lemma: str) -> bool:
        return lemma.endswith(tuple(self._grammar.infinitives))

    def _readings(self, form: str) -> Readings:
        usual = self.lemma(form) if form else form
        if self._language == "de" and not (self.entry(form) or "").islower():
            usual = self.adjective(form) or usual
        if not self._is_verb_form(usual):
            usual = self.further(usual)
        return Readings(usual, self._noun(form) or usual, [verb for verb in self._verbs(form) if verb != usual])

    def _noun(self, form: str) -> str | None:
        """For what the dictionary has as a verb's form, such as *meeting*, or *tailles* beside *taille*."""
        if form in self._grammar.nouns or not self._is_verb_form(form):
            return self._grammar.nouns.get(form)
        if self._is_headword(form):
            return form
        return next((singular for singular in self.singulars(form) if self._lemmas.get(singular) == singular), None)

    def _verbs(self, form: str) -> list[str]:
        """The dictionary has one lemma for a form, so it knows *porte* only as a door and not from *porter*."""
        if form in self._grammar.verbs:
            return [self._grammar.verbs[form]]
        if form in self._grammar.lemmas:
            return []
        verbs = (match.expand(verb) for pattern, verb in self._verb_forms if (match := pattern.fullmatch(form)))
        return [verb for verb in verbs if self._lemmas.get(verb) == verb]

    def _is_headword(self, spelling: str) -> bool:
        """*Meeting* is one as well as a form of *meet*, since it is the lemma of *meetings*."""
        return any(self._lemmas.get(spelling + ending) == spelling for ending in self._grammar.endings)

    def _is_verb_form(self, form: str) -> bool:
        """English verbs have no ending to know them by, but the form that makes nouns has one."""
        return form.endswith("ing") if self._language == "en" else self.is_infinitive(self.entry(form) or "")

    def _ways_to_spell(self, spelling: str) -> Iterator[str]:
        yield spelling
        for plain, marked in self._respellings:
            for match in re.finditer(plain, spelling):
                yield spelling[: match.start()] + marked + spelling[match.end() :]
            yield spelling.replace(plain, marked)


@cache
def dictionary_of(language: str) -> Dictionary | None:
    return Dictionary(language) if DICTIONARIES.get(language, language) in SUPPORTED_LANGUAGES else None
