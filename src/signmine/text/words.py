"""Text → forms → words. A form is what stands in a subtitle (*dogs*); a word (*dog*) gathers its forms."""

import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import regex

from signmine.errors import InputError

FORM = regex.compile(r"\w+(?:'\w+)*")  # unlike `re`, `regex` counts combining marks as part of a word
SNOWBALL = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish", "fr": "french",
    "hu": "hungarian", "it": "italian", "nb": "norwegian", "nl": "dutch", "no": "norwegian", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sv": "swedish",
}  # fmt: skip
UNSPACED = {"ja", "km", "lo", "my", "th", "zh"}

Reducer = Callable[[str], str]


def split_forms(text: str) -> list[str]:
    return FORM.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'"))


def stop_words(language: str) -> set[str]:
    """The language's function words, or none if signmine has no list for it."""
    path = files("signmine.text") / "stopwords" / f"{language}.txt"
    return set(path.read_text(encoding="utf-8").split()) if path.is_file() else set()


@cache
def reducer(language: str, stems: bool) -> Reducer:
    """A function from a form to what its word's forms share: the lemma, else the stem, else the form itself."""
    if language in UNSPACED:
        raise InputError(f"language {language}", "is written without spaces between words, which is not supported")
    choices = (_stemmer, _lemmatiser) if stems else (_lemmatiser, _stemmer)
    reduce = next((found for choice in choices if (found := choice(language))), str)
    return cache(lambda form: reduce(form.removesuffix("'s") if language == "en" else form).lower())


# Both libraries are slow to import, and a run needs only one of them.
def _lemmatiser(language: str) -> Reducer | None:
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return (lambda form: simplemma.lemmatize(form, language)) if language in SUPPORTED_LANGUAGES else None


def _stemmer(language: str) -> Reducer | None:
    from nltk.stem.snowball import SnowballStemmer

    return SnowballStemmer(SNOWBALL[language]).stem if language in SNOWBALL else None
