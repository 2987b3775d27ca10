"""Tell what is said from what only describes: speakers' names and sounds."""

from collections import Counter

import regex

BRACKETED = regex.compile(r"\[[^\[\]]*\]|\([^()]*\)|\*[^*\n]+\*|\{[^{}]*\}")
LABEL = regex.compile(r"(?m)^[->\s]*(\p{Lu}[\w.'’-]*(?: [\p{Lu}\d][\w.'’-]*){0,2}) ?:(?!\d)")
CAPITALS = regex.compile(r"(?m)^\p{Lu}{4,}[\p{Lu} ,'’-]*$")  # such as APPLAUSE; a shout has an exclamation mark
RECURRING = 3  # times that a name in small letters must open a line, as "Tomorrow: rain" is speech


def spoken(texts: list[str]) -> list[str]:
    """The texts of one file, with spaces in place of all that is not speech."""
    labels = Counter(label for text in texts for label in LABEL.findall(text))
    in_capitals = sum(text.isupper() for text in texts) > len(texts) / 2

    def blank(match: regex.Match) -> str:
        return regex.sub(".", " ", match[0])

    def blank_name(match: regex.Match) -> str:
        return blank(match) if match[1].isupper() or labels[match[1]] >= RECURRING else match[0]

    texts = [LABEL.sub(blank_name, BRACKETED.sub(blank, text)) for text in texts]
    return texts if in_capitals else [CAPITALS.sub(blank, text) for text in texts]
