"""Tell what is said from what only describes: speakers' names and sounds."""

from collections import Counter

import regex

BRACKETED = regex.compile(r"\[[^\[\]]*\]|\([^()]*\)|(?<![\w*])\*[^*\n]+\*(?![\w*])|\{[^{}]*\}")
LABEL = regex.compile(r"(?m)^[->\s]*(\p{Lu}[\w.'’-]*(?: [\p{Lu}\d][\w.'’-]*){0,2}) ?:(?!\d)")
# A line such as DOG BARKS, unless it ends a sentence of the line before. A shout has an exclamation mark.
CAPITALS = regex.compile(r"(?m)(?<![\w,]\n)^[- ]*\p{Lu}[\p{Lu} ,'’-]{3,}\p{Lu}\.?$")
RECURRING = 3  # times that a name must open a line, where capitals don't mark it: "Tomorrow: rain" is speech


def spoken(texts: list[str]) -> list[str]:
    """The texts of one file, with spaces in place of all that is not speech."""
    labels = Counter(label for text in texts for label in LABEL.findall(text))
    in_capitals = sum(text.isupper() for text in texts) > len(texts) / 2

    def blank(match: regex.Match) -> str:
        return regex.sub(".", " ", match[0])

    def blank_name(match: regex.Match) -> str:
        name, single = match[1], " " not in match[1].replace(". ", "")
        if name.isupper():
            return blank(match) if not in_capitals or single or labels[name] >= RECURRING else match[0]
        return blank(match) if single and labels[name] >= RECURRING else match[0]

    texts = [LABEL.sub(blank_name, BRACKETED.sub(blank, text)) for text in texts]
    return texts if in_capitals else [CAPITALS.sub(blank, text) for text in texts]
