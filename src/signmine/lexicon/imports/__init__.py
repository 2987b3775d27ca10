"""ELAN annotations → review decisions: `edits` made to an export, and a corpus's own `glosses`."""

import re
from collections import defaultdict
from typing import Any

import pandas as pd

from signmine.lexicon.decisions import NAME, Decision
from signmine.lexicon.places import Place
from signmine.lexicon.settling import REJECTED
from signmine.lexicon.signs import is_spot
from signmine.lexicon.truth import letters_of
from signmine.storing import digest

VARIANT_MARK = re.compile(r"([-_: ]?\d+[a-z]?|[-_:][a-z])[*^]*$", re.IGNORECASE)  # as in HOUSE2, HOUSE1A^ or HOUSE-B


class Labels:
    """What the labels of annotations stand for in a lexicon."""

    def __init__(self, words: list[str], instances: pd.DataFrame, language: str) -> None:
        """`instances` are the rows that `apply_reviews` gives."""
        self._language, self._words = language, set(words)
        self._by_letters = {letters_of(word, language): word for word in reversed(words)}
        self._by_gloss: dict[str, str] = {}
        self._members: dict[tuple[str, int | str], list[Place]] = defaultdict(list)
        self._named: set[tuple[str, int]] = set()
        kept = instances[(instances["review"] != REJECTED) & ~is_spot(instances)]
        columns = ["word", "variant", "gloss", "broadcast", "origin_start", "origin_end"]
        for word, variant, gloss, *origin in kept[columns].to_numpy().tolist():
            self._members[word, variant].append(tuple(origin))
            if gloss:
                self._named.add((word, variant))
                self._by_gloss.setdefault(gloss, word)
                self._members[word, gloss] = self._members[word, variant]

    def word_of(self, label: str) -> str | None:
        """A label is a gloss that is in use, a word in any capitals, or a word with the mark of a variant."""
        if label in self._words:
            return label
        spellings = (letters_of(text, self._language) for text in (label, VARIANT_MARK.sub("", label)))
        return self._by_gloss.get(label) or next(filter(None, map(self._by_letters.get, spellings)), None)

    def is_word(self, label: str) -> bool:
        """Rather than a gloss."""
        return label not in self._by_gloss and letters_of(label, self._language) in self._by_letters

    def has_gloss(self, word: str, variant: int) -> bool:
        return (word, variant) in self._named

    def members(self, word: str, variant: int | str) -> list[Place]:
        """Of the variant with that number or gloss. The list is the caller's to add to."""
        return self._members[word, variant]


def decide(word: str, action: str, like: list[Place] | None = None, **fields: Any) -> Decision:
    """Its id comes of what it says, so that importing a file twice adds nothing."""
    identity = digest([word, action, fields, like if action == NAME else None])
    return Decision(f"import-{identity}", word, action, like=list(like or []), **fields)
