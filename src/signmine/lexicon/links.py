"""Link the words that share one sign, as *buy* and *purchase* may."""

import numpy as np
import pandas as pd

SAME_SIGN = 0.95  # dot product of two prototypes, which is about 1 for one sign
FEWEST_INSTANCES = 2.5  # expected right ones, for a variant's prototype to be trusted
ROWS_AT_A_TIME = 1000  # bounds memory


def link_words(classifiers: pd.DataFrame, instances: pd.DataFrame) -> dict[str, list[str]]:
    """For each word that has any, the other words with a variant that can't be told from one of its own."""
    expected = instances.groupby(["word", "variant"], as_index=False)["confidence"].sum()
    trusted = classifiers.merge(expected[expected["confidence"] >= FEWEST_INSTANCES], on=["word", "variant"])
    words, prototypes = trusted["word"].to_numpy(), np.array(trusted["prototype"].tolist())
    links: dict[str, set[str]] = {}
    for first in range(0, len(words), ROWS_AT_A_TIME):
        for one, other in np.argwhere(prototypes[first : first + ROWS_AT_A_TIME] @ prototypes.T >= SAME_SIGN):
            if words[first + one] != words[other]:
                links.setdefault(words[first + one], set()).add(words[other])
    return {word: sorted(others) for word, others in links.items()}
