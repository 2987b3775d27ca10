"""Language codes, and each language's function words."""

from collections import Counter
from functools import cache
from importlib.resources import files

import langcodes

LISTS = files("signmine.text") / "stopwords"
_SPELLED = {
    "ar": "arabic", "cs": "czech", "da": "danish dansk", "de": "german deutsch", "el": "greek", "en": "english",
    "es": "spanish español", "fi": "finnish suomi", "fr": "french français", "he": "hebrew", "hi": "hindi",
    "hu": "hungarian magyar", "it": "italian italiano", "ja": "japanese", "ko": "korean", "nl": "dutch nederlands",
    "no": "norwegian norsk", "pl": "polish polski", "pt": "portuguese português", "ro": "romanian", "ru": "russian",
    "sv": "swedish svenska", "th": "thai", "tr": "turkish", "uk": "ukrainian", "zh": "chinese",
}  # fmt: skip
NAMES = {name: code for code, names in _SPELLED.items() for name in names.split()}
FEWEST_FORMS = 60  # to judge a text's language by
USUAL_SHARE, LEAST_SHARE = 0.33, 0.04  # of a text, that its language's function words surely and barely make up


def language_code(code: str) -> str:
    """The shortest code of a language, so that `eng` in a file name and `en` in the settings agree."""
    return (langcodes.Language.get(code).language if langcodes.tag_is_valid(code) else None) or code


def named_language(name: str) -> str | None:
    """The code for a name such as english or deutsch, among the languages that subtitles are commonly in."""
    return NAMES.get(name)


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's function words, or none if signmine has no list for it."""
    path = LISTS / f"{language}.txt"
    return frozenset(path.read_text(encoding="utf-8").split() if path.is_file() else ())


def other_language(forms: list[str], language: str) -> str | None:
    """A remark, if these forms are plainly not of the language."""
    if len(forms) < FEWEST_FORMS:
        return None
    counts, codes = Counter(forms), sorted(path.name.removesuffix(".txt") for path in LISTS.iterdir())
    shares = {code: sum(counts[form] for form in stop_words(code)) / len(forms) for code in codes}
    best = max(codes, key=lambda code: shares[code])
    if best != language and shares[best] > (max(1.5 * shares[language], 0.2) if language in shares else USUAL_SHARE):
        return f"seems to be in the language {best}, not {language}"
    return f"doesn't seem to be in the language {language}" if shares.get(language, 1) < LEAST_SHARE else None
