"""A corpus's own glosses → accepted instances, in variants that are named after their glosses."""

from collections import defaultdict
from collections.abc import Iterable

from signmine.lexicon.decisions import LONGEST, NAME, Decision
from signmine.lexicon.imports import Labels, accept_new, decide, moves_to_gloss
from signmine.lexicon.places import Place

type Gloss = tuple[str, Place]


def gloss_decisions(glosses: Iterable[Gloss], labels: Labels) -> tuple[list[Decision], list[str]]:
    """Also returns the labels of the annotations that were left out, as they name no word or are too long.

    Nothing is rejected: where no gloss names a word, its sign may still be there, under another word's name.
    """
    places_of: dict[str, list[Place]] = defaultdict(list)
    for label, place in glosses:
        places_of[label].append(place)
    decisions, left_out = [], []
    for label, places in places_of.items():
        word, signs = labels.word_of(label), []
        for place in _joined(places):
            if word and place[1] >= 0 and place[2] - place[1] <= LONGEST:
                signs.append(place)
            else:
                left_out.append(label)
        if word and signs:
            decisions += [accept_new(word, place, []) for place in signs]
            if labels.named_variants(word):  # which must keep their names
                decisions += moves_to_gloss(labels, word, label, signs)
            else:
                decisions.append(decide(word, NAME, like=signs, gloss=label))
    return decisions, left_out


def _joined(places: list[Place]) -> list[Place]:
    """A sign that is made with both hands is often glossed on a tier for each."""
    joined: list[Place] = []
    for broadcast, start, end in sorted(places):
        if joined and joined[-1][0] == broadcast and start < joined[-1][2]:
            joined[-1] = broadcast, joined[-1][1], max(joined[-1][2], end)
        else:
            joined.append((broadcast, start, end))
    return joined
