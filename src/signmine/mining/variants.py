"""Describe each way in which a word is signed, by its instances and its classifier."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

lazy from signmine.mining.misvm import MISVM

CONFIRMED, ONLY_IN_DICTIONARY = "confirmed", "only"
ESTABLISHED = 0.5  # the belief from which on what the corpus shows stands, whatever a dictionary says


class Classifier(NamedTuple):
    """A row of `tables.CLASSIFIERS`."""

    word: str
    variant: int
    weights: np.ndarray
    bias: float
    prototype: np.ndarray
    likeness: float  # of a usual instance to the direction of the prototype
    support: float  # its instances' summed confidence
    belief: float  # that the word has a sign
    signed: float  # the share of the word's mentions
    cutoff: float  # the probability from which on an instance is reported
    dictionary: str = ""  # `CONFIRMED` by a dictionary's clip, or `ONLY_IN_DICTIONARY`


def describe_variants(
    matches: pd.DataFrame, vectors: np.ndarray, svms: Mapping[int, MISVM]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows of `tables.MATCHES` and most of `tables.CLASSIFIERS`, with variants numbered from 1, the commonest first."""
    old, confidence = matches["variant"].to_numpy(), matches["confidence"].to_numpy()
    variants, typical, classifiers = np.zeros(len(old), int), np.zeros(len(old), bool), []
    for number, variant in enumerate(sorted(set(old), key=lambda own: (-confidence[old == own].sum(), own)), 1):
        rows = np.flatnonzero(old == variant)
        weighted = confidence[rows, None] * vectors[rows]
        total, weights = weighted.sum(0), confidence[rows]
        variants[rows], typical[rows[(weighted @ total).argmax()]] = number, True
        # The mean likeness of two different instances. Dividing by its root takes out what signers add, so that two
        # prototypes of one sign have a dot product of about 1, however few and varied their instances are.
        coherence = (total @ total - (weighted**2).sum()) / (weights.sum() ** 2 - weights @ weights + 1e-12)
        prototype = total / weights.sum() / coherence**0.5 if len(rows) > 1 and coherence > 0 else 0 * total
        svm, likeness = svms[variant], max(coherence, 0) ** 0.5
        classifiers.append((number, svm.coef_, svm.intercept_, prototype.astype(np.float32), likeness, weights.sum()))
    columns = ["variant", "weights", "bias", "prototype", "likeness", "support"]
    table = pd.DataFrame(classifiers, columns=columns).assign(dictionary="")
    return matches.assign(variant=variants, typical=typical), table
