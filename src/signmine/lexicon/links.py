"""Link the words that share one sign, as *buy* and *purchase* may."""

import numpy as np
import pandas as pd

SAME_SIGN = 0.95  # dot product of two prototypes, which is about 1 for one sign
FEWEST_INSTANCES = 2.5  # expected right ones, for a variant's prototype to be trusted
ROWS_AT_A_TIME = 1000  # bounds memory

type Variant = tuple[str, int]  # a word, and the number of one of its signs


def link_variants(classifiers: pd.DataFrame, instances: pd.DataFrame) -> list[tuple[Variant, Variant]]:
    """The pairs of two words' variants that can't be told apart, each in both orders."""
    expected = instances.groupby(["word", "variant"], as_index=False)["confidence"].sum()
    trusted = classifiers.merge(expected[expected["confidence"] >= FEWEST_INSTANCES], on=["word", "variant"])
    variants = list(zip(trusted["word"].tolist(), trusted["variant"].tolist(), strict=True))
    prototypes, links = np.array(trusted["prototype"].tolist()), []
    for first in range(0, len(variants), ROWS_AT_A_TIME):
        for one, other in np.argwhere(prototypes[first : first + ROWS_AT_A_TIME] @ prototypes.T >= SAME_SIGN):
            if variants[first + one][0] != variants[other][0]:
                links.append((variants[first + one], variants[other]))
    return links


def link_words(classifiers: pd.DataFrame, instances: pd.DataFrame) -> dict[str, list[str]]:
    """For each word that has any, the other words with a variant that can't be told from one of its own."""
    links: dict[str, set[str]] = {}
    for (word, _), (other, _) in link_variants(classifiers, instances):
        links.setdefault(word, set()).add(other)
    return {word: sorted(others) for word, others in links.items()}
