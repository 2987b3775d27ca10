"""Text → forms. A form is what stands in a subtitle (*dogs*), in lower case and with one spelling for each letter."""

import unicodedata
from collections.abc import Iterator

import regex

from signmine.text.languages import function_words
from signmine.text.segmenters import UNSPACED, segment

LETTER = r"[\p{L}\p{M}]"
# A hyphen joins, except between two numbers. So do the marks inside a number, and Catalan's dot in col·legi.
FORM = regex.compile(rf"\w+(?:(?:['·]|(?<=\d)[.,:](?=\d)|(?<={LETTER})-|-(?={LETTER}))\w+)*")
DOTLESS = {"az", "tr"}  # where I is the capital of ı
MARKS = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "`": "'", "\N{HYPHEN}": "-", "\N{NON-BREAKING HYPHEN}": "-"}  # noqa: RUF001
    | {"\N{SOFT HYPHEN}": None, "\N{ARABIC TATWEEL}": None}
)
LETTERS = {  # that older keyboards and encodings have in place of the right ones
    "ro": str.maketrans("şţŞŢ", "șțȘȚ"),
    "fa": str.maketrans("يىك", "ییک"),
    "ur": str.maketrans("يك", "یک"),
}
# Vowel points in Arabic and Hebrew and stress marks in Cyrillic, which writers add or leave out as they please.
OPTIONAL_MARKS = regex.compile(r"[\u064b-\u0652\u0670]|(?<=\p{Hebrew})\p{Mn}+|(?<=\p{Cyrillic})\u0301")
DIGIT_GROUP = regex.compile(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}\b)|(?<=\b\d{1,3}) (?=000\b)")
LINE_BREAK = regex.compile(rf"(?<={LETTER})- *\n *(\p{{Ll}}+)")
ELIDED = {  # function words that lean on the next word, as in l'eau
    "ca": regex.compile(r"(?i)\b([dlmnst])'"),
    "fr": regex.compile(r"(?i)\b([cdjlmnst]|(?:jus|lors|puis)?qu)'(?!est-à-dire)"),
    "it": regex.compile(r"(?i)\b([cdlmstv]|un|quest|(?:a|da|de|ne|que|su)ll)'"),
}
DOTTED = regex.compile(r"\b(?:\p{Lu}\.){2,}")  # as in U.K.
UNSPOKEN = {  # the start of a stutter, and the ending that is written for both genders
    "de": regex.compile(r"(?<=\p{Ll})[*:_/]-?in(?:nen)?\b"),
    "en": regex.compile(r"(?i)\b(?!so-so)(\p{L}{1,2})-(?:\1-)*(?=\1)(?<!\b(?:re|co|de|un)-)"),
}
ATTACHED = {  # function words that a hyphen ties to another word, as in dit-il
    "ca": regex.compile(r"(?i)-(?=(?:me|te|se|l[aio]|l[eo]s|nos|v?[ou]s|hi|ho|ne)\b)"),
    "fr": regex.compile(
        r"(?i)(?<!rendez)-(?=(?:t|je|tu|ils?|elles?|on|[nv]ous|ce|[mt]oi|lui|leur|l[ae]|les|y|en|ci|là)\b"
        r"(?!-(?!(?:ils?|elles?|on|[mt]oi|lui|en)\b)))"
    ),
    "pt": regex.compile(r"(?i)-(?=(?:[mts]e|lhes?|[lnv]?[oa]s?)\b(?!-))"),
    "ro": regex.compile(r"(?i)(?<=\b(?:\w|[mnlţțvsiș]{1,2}[ie]|într|dintr|printr))-|-(?=(?:\w|[mnlțvsș][ieă])\b)"),
}


def split_forms(text: str, language: str = "en") -> list[str]:
    if language in UNSPACED:
        return [form.lower() for form in segment(_tidy(text, language), language) if FORM.search(form)]
    return [lower(spelling, language) for _, spelling in split_spellings(text, language)]


def split_spellings(text: str, language: str) -> Iterator[tuple[str, str]]:
    """Each form with its capitals, after what stands between it and the one before."""
    text, end = _tidy(text, language), 0
    for match in FORM.finditer(text):
        yield text[end : match.start()], match[0]
        end = match.end()


def lower(text: str, language: str) -> str:
    text = text.replace("İ", "i")
    return (text.replace("I", "ı") if language in DOTLESS else text).lower()


def _tidy(text: str, language: str) -> str:
    text = DIGIT_GROUP.sub("", text.translate(MARKS))
    # Thai has a vowel that the usual normal form would take apart, and that dictionaries keep whole.
    text = unicodedata.normalize("NFC" if language in ("lo", "th") else "NFKC", text)
    if not text.isascii():
        text = OPTIONAL_MARKS.sub("", text).translate(LETTERS.get(language, {}))
    if "\n" in text:  # A word may be broken at the line's end, but "Sonn- und Feiertag" is not one word.
        text = LINE_BREAK.sub(lambda match: match[0] if match[1] in function_words(language) else f"-{match[1]}", text)
    text = DOTTED.sub(lambda match: match[0].replace(".", ""), text)
    if language in UNSPOKEN:
        text = UNSPOKEN[language].sub("", text)
    if language in ATTACHED:
        text = ATTACHED[language].sub(" ", text)
    return ELIDED[language].sub(r"\1 ", text) if language in ELIDED else text
