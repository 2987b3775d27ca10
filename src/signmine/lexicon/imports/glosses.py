"""A corpus's own glosses → accepted instances, in variants that are named after their glosses."""

from collections.abc import Iterable

import pandas as pd

from signmine.lexicon.decisions import LONGEST, NAME, Decision
from signmine.lexicon.imports import Labels, accept_new, decide, moves_to_gloss
from signmine.lexicon.places import Place
from signmine.lexicon.truth import COLUMNS, merge_overlapping

type Gloss = tuple[str, Place]


def gloss_decisions(glosses: Iterable[Gloss], labels: Labels) -> tuple[list[Decision], list[str]]:
    """Also returns the labels of the annotations that were left out, as they name no word or are too long.

    Nothing is rejected: where no gloss names a word, its sign may still be there, under another word's name.
    """
    table = pd.DataFrame([(label, *place) for label, place in glosses], columns=COLUMNS)
    table = table.astype({"start": float, "end": float})
    places_of: dict[str, list[Place]] = {label: [] for label in table["word"]}
    for label, broadcast, start, end in merge_overlapping(table).to_numpy().tolist():
        places_of[label].append((broadcast, start, end))
    decisions, left_out = [], []
    for label, places in places_of.items():
        word, signs = labels.word_of(label), []
        for place in places:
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
