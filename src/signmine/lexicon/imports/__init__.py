"""ELAN annotations → review decisions: `edits` made to an export, and a corpus's own `glosses`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from signmine.lexicon.decisions import ACCEPT, MOST_MEMBERS, MOVE, NAME, Decision
from signmine.lexicon.places import Place
from signmine.lexicon.signs import in_variant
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
        self._named: dict[str, set[int]] = defaultdict(set)
        kept = instances[in_variant(instances)]
        columns = ["word", "variant", "gloss", "broadcast", "origin_start", "origin_end"]
        for word, variant, gloss, *origin in kept[columns].to_numpy().tolist():
            self._members[word, variant].append(tuple(origin))
            if gloss:
                self._named[word].add(variant)
                self._by_gloss.setdefault(gloss, word)
                self._members[word, gloss] = self._members[word, variant]

    def word_of(self, label: str) -> str | None:
        """A label is a gloss that is in use, a word in any capitals, or a word with the mark of a variant."""
        if label in self._words:
            return label
        spellings = (letters_of(text, self._language) for text in (label, VARIANT_MARK.sub("", label)))
        spelled = next(filter(None, map(self._by_letters.get, spellings)), None)
        if spelled and self._members.get((spelled, label)):  # of the words that share a gloss, its namesake
            return spelled
        return self._by_gloss.get(label) or spelled

    def is_word(self, label: str) -> bool:
        """Rather than a gloss."""
        return label not in self._by_gloss and letters_of(label, self._language) in self._by_letters

    def named_variants(self, word: str) -> set[int]:
        return self._named[word]

    def other_word(self, label: str, word: str) -> str | None:
        """The word that a label names, as itself or by a gloss of its own, unless that is this word."""
        is_plain = label in self._by_gloss or self.is_word(label)
        other = self.word_of(label) if is_plain and not self._members.get((word, label)) else None
        return None if other == word else other

    def members(self, word: str, variant: int | str) -> list[Place]:
        """Of the variant with that number or gloss. The list is the caller's to add to."""
        return self._members[word, variant]


def decide(word: str, action: str, like: list[Place] | None = None, **fields: Any) -> Decision:
    """Its id is a digest of what it says, by which `syncing` knows it again."""
    said = digest([word, action, fields, like if action == NAME else None])
    return Decision(said, word, action, like=list(like or []), **fields)


def accept_new(word: str, place: Place, like: list[Place]) -> Decision:
    """If an instance there has been reviewed already, it takes these times."""
    return decide(word, ACCEPT, like=like[:MOST_MEMBERS], at=place, origin=place, to=place)


def moves_to_gloss(labels: Labels, word: str, gloss: str, origins: list[Place]) -> Iterator[Decision]:
    """Into the word's variant of that name, which is made if there is none."""
    members = labels.members(word, gloss)
    present = set(members)
    for origin in (origin for origin in origins if origin not in present):
        yield decide(word, MOVE, like=members[:MOST_MEMBERS], at=origin, origin=origin, gloss=gloss)
        if not members:
            yield decide(word, NAME, like=[origin], gloss=gloss)
        members.append(origin)
