"""The lexicon as a row for each sign: a variant, with the words that share it.

Variants that a reviewer gave one gloss are one sign. So are those that mining can't tell apart, unless their glosses
say otherwise.
"""

from collections.abc import Iterable, Mapping
from itertools import chain, count

import numpy as np
import pandas as pd

from signmine.lexicon.entries import SURE
from signmine.lexicon.links import Variant
from signmine.lexicon.settling import ACCEPTED

COLUMNS = ["gloss", "named", "words", "count", "sure", "accepted", "broadcasts", "signers"]
COLUMNS += ["example_broadcast", "example_start", "example_end", "notes"]
LEAST_EXPECTED = 0.8  # right instances of a variant that is listed


def list_lexicon(
    instances: pd.DataFrame,
    links: Iterable[tuple[Variant, Variant]],
    signers: Mapping[str, str],
    notes: Mapping[str, str],
    least_expected: float = LEAST_EXPECTED,
) -> pd.DataFrame:
    """From rows of `tables.INSTANCES`. `signers` go by broadcast, and `notes` by word. The commonest sign is first."""
    expected = instances.groupby(["word", "variant"])["confidence"].transform("sum")
    instances = instances[expected >= least_expected].sort_values(["confidence", "typical"], ascending=False)
    variants = list(zip(instances["word"].tolist(), instances["variant"].tolist(), strict=True))
    glosses = dict(zip(variants, instances["gloss"].tolist(), strict=True))
    sign_of = _join(glosses, links)
    columns = {name: instances[name].to_numpy() for name in instances}
    taken, rows = set(glosses.values()), []
    groups = instances.groupby(np.array([sign_of[variant] for variant in variants], int)).indices
    for members in sorted(groups.values(), key=lambda members: (-len(members), variants[members[0]])):
        sign = {name: values[members] for name, values in columns.items()}
        words = pd.Series(sign["word"]).value_counts().index.tolist()
        gloss = max(sign["gloss"])
        broadcasts = set(sign["broadcast"])
        counts = len(members), (sign["confidence"] >= SURE).sum(), (sign["review"] == ACCEPTED).sum(), len(broadcasts)
        signer_count = len({signers[name] for name in broadcasts if signers.get(name)}) or None
        example = sign["broadcast"][0], sign["start"][0], sign["end"][0]
        note = "\n".join(notes[word] for word in words if notes.get(word))
        name = gloss or free_gloss(words[0], taken)
        taken.add(name)
        rows.append((name, bool(gloss), ", ".join(words), *counts, signer_count, *example, note))
    return pd.DataFrame(rows, columns=COLUMNS).astype({"signers": "Int64"})


def _join(glosses: dict[Variant, str], links: Iterable[tuple[Variant, Variant]]) -> dict[Variant, int]:
    """Numbers the signs. A link never joins two that have different glosses."""
    by_gloss: dict[str | Variant, list[Variant]] = {}
    sign_of = {variant: by_gloss.setdefault(gloss or variant, []) for variant, gloss in glosses.items()}
    for variant, sign in sign_of.items():
        sign.append(variant)
    for one, other in links:
        if one in sign_of and other in sign_of and sign_of[one] is not sign_of[other]:
            joined = sign_of[one] + sign_of[other]
            if len({glosses[variant] for variant in joined} - {""}) < 2:
                sign_of |= dict.fromkeys(joined, joined)
    numbers = {variant: number for number, variant in enumerate(glosses)}
    return {variant: numbers[sign[0]] for variant, sign in sign_of.items()}


def free_gloss(word: str, taken: set[str]) -> str:
    """RAIN, or else RAIN-2 and so on."""
    stem = "-".join(word.upper().split())
    glosses = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(gloss for gloss in glosses if gloss not in taken)
