"""Tell what is said from what only describes: speakers' names and sounds."""

from collections import Counter
from functools import partial
from itertools import groupby

import regex

BRACKETED = regex.compile(r"\[[^\[\]]*\]|\([^()]*\)|(?<![\w*])\*[^*\n]+\*(?![\w*])|\{[^{}]*\}")
LABEL = regex.compile(r"(?m)^[->\s]*(\p{Lu}[\w.'’-]*(?: [\p{Lu}\d][\w.'’-]*){0,2}) ?:(?!\d)")
# A line such as DOG BARKS, unless it ends a sentence of the line before. A shout has an exclamation mark.
CAPITALS = regex.compile(r"(?m)(?<![\w,]\n)^[- ]*\p{Lu}[\p{Lu} ,'’-]{3,}\p{Lu}\.?$")
CAPITALS_SHARE, LEAST_RUN = 0.4, 4  # of cues, and cues in a row; sounds are not described that often
RECURRING = 3  # times that a name must open a line, where capitals don't mark it: "Tomorrow: rain" is speech


def spoken(texts: list[str]) -> list[str]:
    """The texts of one file, with spaces in place of all that is not speech."""
    labels = Counter(label for text in texts for label in LABEL.findall(text))
    in_capitals = _in_capitals(texts)

    def blank(match: regex.Match) -> str:
        return regex.sub(".", " ", match[0])

    def blank_name(match: regex.Match, among_capitals: bool) -> str:
        name, single = match[1], " " not in match[1].replace(". ", "")
        if name.isupper():
            is_name = not among_capitals or single or labels[name] >= RECURRING
        else:
            is_name = among_capitals or (single and labels[name] >= RECURRING)
        return blank(match) if is_name else match[0]

    speech = []
    for text, capitals in zip(texts, in_capitals, strict=True):
        text = LABEL.sub(partial(blank_name, among_capitals=capitals), BRACKETED.sub(blank, text))
        speech.append(text if capitals else CAPITALS.sub(blank, text))
    return speech


def _in_capitals(texts: list[str]) -> list[bool]:
    """Whether each is speech in capitals, as in much of its file or in a run of cues such as a live part."""
    dialogue = [LABEL.sub("", BRACKETED.sub("", text)) for text in texts]
    cased = [number for number, text in enumerate(dialogue) if text.lower() != text.upper()]
    upper = [number for number in cased if dialogue[number].isupper()]
    in_capitals = [False] * len(texts)
    for is_upper, run in groupby(cased, lambda number: dialogue[number].isupper()):
        numbers = list(run)
        if is_upper and (len(numbers) >= LEAST_RUN or len(upper) > CAPITALS_SHARE * len(cased)):
            for number in numbers:
                in_capitals[number] = True
    return in_capitals
