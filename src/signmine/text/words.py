"""Text → forms → words. A form is what stands in a subtitle (*dogs*); a word (*dog*) gathers its forms."""

import unicodedata
from collections.abc import Callable
from functools import cache

import regex
lazy import simplemma
lazy from nltk.stem.snowball import SnowballStemmer
lazy from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from signmine.errors import InputError

FORM = regex.compile(r"\w+(?:'\w+)*")  # unlike `re`, `regex` counts combining marks as part of a word
SNOWBALL = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish", "fr": "french",
    "hu": "hungarian", "it": "italian", "nb": "norwegian", "nl": "dutch", "no": "norwegian", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sv": "swedish",
}  # fmt: skip
UNSPACED = {"ja", "km", "lo", "my", "th", "zh"}
DOTLESS = {"az", "tr"}  # where I is the capital of ı
SPELLINGS = str.maketrans({"’": "'", "ʼ": "'", "´": "'", "\N{SOFT HYPHEN}": None, "\N{ARABIC TATWEEL}": None})  # noqa: RUF001
ELIDED = {  # function words that lean on the next word, as in l'eau
    "ca": regex.compile(r"\b([dlmnst])'"),
    "fr": regex.compile(r"\b([cdjlmnst]|(?:jus|lors|puis)?qu)'"),
    "it": regex.compile(r"\b([cdlmstv]|un|quest|(?:a|da|de|ne|que|su)ll)'"),
}
# What follows an apostrophe and is no part of the word, as in dog's and Ankara'da.
ENDINGS = {"en": regex.compile("'s$"), "nl": regex.compile("'s$"), "tr": regex.compile("'.*")}

type Reducer = Callable[[str], str]


def split_forms(text: str, language: str = "en") -> list[str]:
    text = unicodedata.normalize("NFKC", text.translate(SPELLINGS))
    text = (text.replace("İ", "i").replace("I", "ı") if language in DOTLESS else text.replace("İ", "i")).lower()
    return FORM.findall(ELIDED[language].sub(r"\1 ", text) if language in ELIDED else text)


@cache
def reducer(language: str, stems: bool) -> Reducer:
    """A function from a form to what its word's forms share: the lemma, else the stem, else the form itself."""
    if language in UNSPACED:
        raise InputError(f"language {language}", "is written without spaces between words, which is not supported")
    choices = (_stemmer, _lemmatiser) if stems else (_lemmatiser, _stemmer)
    reduce = next((found for choice in choices if (found := choice(language))), str)
    return cache(lambda form: reduce(ENDINGS[language].sub("", form) if language in ENDINGS else form).lower())


def _lemmatiser(language: str) -> Reducer | None:
    def lemmatise(form: str) -> str:
        lemma = simplemma.lemmatize(form, language)
        # Without their capital, German nouns such as Haus and Schule pass for forms of hausen and schulen.
        if language == "de" and lemma in (f"{form}n", f"{form}en") and simplemma.is_known(form.title(), language):
            return simplemma.lemmatize(form.title(), language)
        return lemma

    return lemmatise if language in SUPPORTED_LANGUAGES else None


def _stemmer(language: str) -> Reducer | None:
    return SnowballStemmer(SNOWBALL[language]).stem if language in SNOWBALL else None
