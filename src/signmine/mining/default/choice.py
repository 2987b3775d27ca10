"""Candidates → a word's instances and the classifier of each variant."""

import numpy as np
import pandas as pd

from signmine.mining.bags import Bags, best_of_each, distinct
from signmine.mining.default.likelihood import Background
from signmine.mining.variants import Classifier, describe_variants
from signmine.mining.whitening import unit
from signmine.series import spread
lazy from signmine.mining.misvm import MISVM

SAME_SIGN = 0.4  # overlap over union, from which on two windows share the probability of one instance
KEPT = (0.15, 0.35)  # the limits of the probability from which on an instance is reported
ANCHORED = 0.1  # the probability of lying on an accepted instance, from which on a candidate is settled
TEACHES = 0.5  # probability of an instance that trains the MI-SVM
LEAST_CONFIDENCE = 0.02
MOST_CONFIDENCE = 0.95  # in real signing, even the plainest instance may be a look-alike, or only part of its sign
SAME_VARIANT = 0.7  # likeness of two prototypes that differ only as signers do
TRAINING_BAGS = 200  # keeps the cost of a frequent word in proportion to its mentions
SVM_C = 100.0  # accuracy hardly depends on it, and lower values train more slowly
MOST_SHARED = 0.2  # of its frames, that an instance may have in common with a better one
SVM_SAY = 0.1  # of a margin, against the expected overlap with the true sign, in choosing among windows on one sign


def choose(
    candidates: pd.DataFrame, bags: Bags, background: Background, is_anchor: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows of `tables.MATCHES` and of `tables.CLASSIFIERS`. `bags` has a window for each candidate.

    The cut-off is chosen for what is still to be found, which leaves out the anchors and all that lies on them.
    """
    posterior, (mass, overlap, confidence) = candidates["score"].to_numpy(), _weigh(candidates, bags)
    is_open = gathered(_spans(candidates, bags), posterior * is_anchor)[0] < ANCHORED
    open_masses = mass[is_open][best_of_each(mass[is_open], bags.index[is_open])]
    least = _least_mass(open_masses.clip(max=1), posterior[is_open].sum())
    kept = (mass >= least) & (confidence >= LEAST_CONFIDENCE)
    variants = _variants(candidates["variant"].to_numpy(), posterior * kept, bags.vectors)
    outside = ~np.isin(background.positions, bags.positions[kept])
    negatives = background.vectors[outside] if outside.any() else background.vectors
    margins, svms = np.zeros(len(mass)), {}
    for variant in np.unique(variants[kept]):
        own = variants == variant
        teaches = own & (mass >= min(TEACHES, mass[own].max()))
        teachers = np.unique(bags.index[teaches])
        teaches &= np.isin(bags.index, teachers[spread(len(teachers), TRAINING_BAGS)])
        svms[variant] = MISVM(SVM_C).fit(bags.vectors[teaches], bags.index[teaches], negatives, posterior[teaches])
        margins[own] = svms[variant].decision_function(bags.vectors[own])
    chosen = _pick(candidates, kept, overlap, margins)
    matches = candidates.assign(variant=variants, confidence=confidence).iloc[chosen]
    matches, classifiers = describe_variants(matches, bags.vectors[chosen], svms)
    return matches, classifiers.assign(belief=candidates["belief"].iloc[0], cutoff=least)


def recognise(candidates: pd.DataFrame, bags: Bags, classifiers: list[Classifier]) -> pd.DataFrame:
    """As `choose`, with classifiers that are trained already. The candidates' `variant` is a row of those."""
    (mass, overlap, confidence), rows = _weigh(candidates, bags), candidates["variant"].to_numpy()
    margins = np.array([bags.vectors @ own.weights + own.bias for own in classifiers])[rows, np.arange(len(rows))]
    kept = (mass >= classifiers[0].cutoff) & (confidence >= LEAST_CONFIDENCE)
    chosen = _pick(candidates, kept, overlap, margins)
    places = {name: candidates[name].to_numpy()[chosen] for name in ("broadcast", "cue", "first", "stop")}
    variants = np.array([own.variant for own in classifiers])[rows[chosen]]
    return pd.DataFrame(places | {"variant": variants, "confidence": confidence[chosen], "typical": False})


def _weigh(candidates: pd.DataFrame, bags: Bags) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What `gathered` gives for each, and its confidence."""
    mass, overlap = gathered(_spans(candidates, bags), candidates["score"].to_numpy())
    return mass, overlap, MOST_CONFIDENCE * candidates["belief"].to_numpy() * mass.clip(max=1)


def _spans(candidates: pd.DataFrame, bags: Bags) -> np.ndarray:
    """(candidates, 2), on one axis for the whole corpus."""
    origins = bags.positions - bags.spans.sum(1) // 2
    return origins[:, None] + np.column_stack([candidates["first"], candidates["stop"]])


def _pick(candidates: pd.DataFrame, kept: np.ndarray, overlap: np.ndarray, margins: np.ndarray) -> np.ndarray:
    order = np.flatnonzero(kept)[np.argsort(-(overlap + SVM_SAY * margins)[kept], kind="stable")]
    return distinct(candidates, order, MOST_SHARED)


def _least_mass(masses: np.ndarray, expected: float) -> float:
    """The cut-off that gives the best expected F1. It is lower for a word whose instances are all in doubt."""
    masses = np.sort(np.append(masses, 0))[::-1]
    f1 = np.cumsum(masses) / (np.arange(1, len(masses) + 1) + expected)
    return float(np.clip(masses[f1.argmax()], *KEPT))


def gathered(spans: np.ndarray, posterior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each window, the probability that it lies on an instance, and its expected overlap over union with one."""
    order = np.argsort(spans[:, 0], kind="stable")
    (first, stop), chances = spans[order].T, posterior[order]
    mass, overlap = chances.copy(), chances.copy()
    for step in range(1, len(order)):
        early, late = slice(None, -step), slice(step, None)
        shared = (np.minimum(stop[early], stop[late]) - first[late]).clip(0)
        if not shared.any():
            break
        iou = shared / (np.maximum(stop[early], stop[late]) - first[early])
        for here, there in ((early, late), (late, early)):
            mass[here] += (iou > SAME_SIGN) * chances[there]
            overlap[here] += iou * chances[there]
    return mass[np.argsort(order)], overlap[np.argsort(order)]


def _variants(variants: np.ndarray, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """A variant that is much like a commoner one, or that is a lone instance, is merged into the nearest."""
    counts = np.bincount(variants, weights)
    prototypes = unit((weights * (variants == np.arange(len(counts))[:, None])) @ vectors)
    numbers = np.zeros(len(counts), int)
    kept: list[int] = []
    for variant in np.argsort(-counts, kind="stable").tolist():
        likeness = prototypes[kept] @ prototypes[variant]
        if kept and (counts[variant] < 1 or likeness.max() > SAME_VARIANT):
            numbers[variant] = kept[likeness.argmax()]
        else:
            kept.append(variant)
            numbers[variant] = variant
    return numbers[variants]
