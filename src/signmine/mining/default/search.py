"""Find the signs that best explain a word's bags.

A bag has a prior over its windows, and holds the word's sign with probability π, so its likelihood ratio is
1 − π + π Σ prior · ratio. Windows are tried as prototypes, and the best few are refined by expectation-maximisation.
Then a further variant is sought among what is left, for as long as one pays its cost. Bags overlap, so a bag is always
judged by prototypes that have no part in it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from signmine.mining.bags import Bags, WindowSource, unroll
from signmine.mining.default.anchors import Stretch
from signmine.mining.default.likelihood import SIGNED, Background, affinity, draw, prototypes_of
from signmine.mining.whitening import unit
from signmine.signals import FPS

LEAST_PRIOR = 2e-4  # of a window that is worth looking at
SURROUNDINGS, SURROUNDING_WINDOWS = 60 * FPS, 500  # frames to either side of a bag, and windows drawn there in all
NEIGHBOURHOOD = 10  # frames; windows this close may show the same sign
EXEMPLARS, EXEMPLARS_A_BAG = 400, 12  # windows tried as prototypes
STARTS = (4, 2, 2)  # exemplars that are refined, for the first variant and for each further one
NEW_VARIANT = 0.3  # the share of instances with which a further variant starts
VARIANT_COST = 2.0  # evidence; some pair of windows always agrees by chance
ONE_OF_A_KIND = 0.1  # instances' worth of belief that a mention is signed in a way that no other is
REFINEMENTS = 4
OWN_SHARE_AFTER = 20  # mentions, from which on a word's own share of signed ones counts for more than SIGNED
AVERAGING = 2.0  # divides the evidence of rival findings before they are averaged, as leaving out counts a pair twice


@dataclass
class Problem:
    bags: Bags
    priors: np.ndarray  # for each window
    unseen: np.ndarray  # for each bag. Frames that have no window speak neither for a sign nor against it.
    broadcasts: np.ndarray  # for each bag

    @classmethod
    def gather(
        cls,
        mentions: Iterable[tuple[str, int, int]],
        source: WindowSource,
        barred: Mapping[str, np.ndarray] | None = None,
        anchors: Iterable[Stretch] = (),
    ) -> Self:
        """A mention is a broadcast, a token and a number of tokens. A phrase may be where any of its tokens may be.

        The anchors' bags come after the mentions', which are kept off the `barred` windows.
        """
        broadcasts, rows, priors, unseen = [], [], [], []
        for broadcast, token, count in mentions:
            windows = source(broadcast)
            reach = windows.reach[token : token + count].tolist()
            lowest = min(first for first, _, _ in reach)
            prior = np.zeros(max(stop for _, stop, _ in reach) - lowest, np.float32)
            for first, stop, begin in reach:
                own = prior[first - lowest : stop - lowest]
                np.maximum(own, windows.priors[begin : begin + stop - first], out=own)
            if count > 1:  # a phrase has one sign, and must gain nothing from having several places for it
                most = max(windows.priors[begin : begin + stop - first].sum() for first, stop, begin in reach)
                prior *= most / max(prior.sum(), 1e-9)
            worthwhile = np.flatnonzero(prior > LEAST_PRIOR)
            if barred and broadcast in barred:
                worthwhile = worthwhile[~np.isin(lowest + worthwhile, barred[broadcast])]
            broadcasts.append(broadcast)
            rows.append(lowest + worthwhile)
            priors.append(prior[worthwhile])
            unseen.append(windows.unseen[token : token + count].mean())
        for broadcast, own_rows, prior in anchors:
            broadcasts.append(broadcast)
            rows.append(own_rows)
            priors.append(prior)
            unseen.append(0)
        bags = Bags.gather(broadcasts, rows, source)
        return cls(
            bags, np.concatenate(priors), np.array(unseen, np.float32)[bags.kept], np.array(broadcasts)[bags.kept]
        )

    def negatives(self, source: WindowSource, corpus: Background) -> Background:
        """The word's negative bag: windows from the whole corpus, and from around its positive bags.

        A signer's style and a topic's signs recur in the bags of any word of that programme, and are no evidence.
        """
        if not len(self.bags):
            return corpus
        names, rows, each = np.unique(self.broadcasts).tolist(), [], SURROUNDING_WINDOWS // len(self.bags) + 1
        for name in names:
            windows = source(name)
            frames = windows.frames[self.bags.rows[self.bags.starts[self.broadcasts == name]]]
            first, stop = np.searchsorted(windows.frames, [frames - SURROUNDINGS, frames + SURROUNDINGS])
            near = np.unique(unroll(first, stop)[1])
            rows.append(near[draw(windows.weights[near], each * len(frames))])
        around = Bags.gather(names, rows, source)
        return corpus.extended(around.positions, around.vectors)

    def posterior(self, prototypes: np.ndarray, counts: np.ndarray, signed: float, negatives: Background) -> np.ndarray:
        """Under variants that were found elsewhere, in these numbers."""
        ratios = negatives.ratios(prototypes, self.bags.vectors) * counts[:, None] / counts.sum()
        return self.judge(ratios, np.array(signed))[0]

    def by_bag(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.bags.starts, axis=-1)

    def judge(self, ratios: np.ndarray, signed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Ratios (…, variants, windows), weighted by variant, and π (…) → the posterior, and each bag's ratio."""
        weighted = ratios * (signed[..., None, None] * self.priors)
        totals = 1 + signed[..., None] * (self.unseen - 1) + self.by_bag(weighted.sum(-2))
        return weighted / totals[..., None, self.bags.index], totals


@dataclass
class Finding:
    posterior: np.ndarray  # (variants, windows): the probability that a mention is signed just there, and in that way
    evidence: float  # log likelihood ratio of "the word has these signs" against "nothing recurs"
    signed: float  # π
    prototypes: np.ndarray  # (variants, dimensions)

    def apply(self, problem: Problem, background: Background) -> np.ndarray:
        """The posterior in further bags."""
        return problem.posterior(self.prototypes, self.posterior.sum(1), self.signed, background)


def search(problem: Problem, background: Background, variants: bool = True) -> Finding | None:
    """Time grows with the square of the number of bags, so a frequent word is searched in a sample of them."""
    if len(problem.bags) < 2:
        return None
    searcher, vectors = _Searcher(problem, background), problem.bags.vectors
    tried: list[tuple[float, np.ndarray, float]] = []  # evidence, posterior and π
    best = (-np.inf, np.zeros((0, len(vectors)), np.float32), SIGNED)
    for known, count in enumerate(STARTS if variants else STARTS[:1]):
        if len(best[1]) < known or not len(starts := searcher.starts(best[1], count)):
            break
        evidence, posteriors, signed = searcher.refine(starts)
        tried += zip(evidence - known * VARIANT_COST, posteriors, signed, strict=True)
        best = max(tried, key=lambda finding: finding[0])
    weights = softmax([evidence / AVERAGING for evidence, _, _ in tried])
    average = np.average([posterior.sum(0) for _, posterior, _ in tried], axis=0, weights=weights)
    prototypes = prototypes_of(best[1] @ vectors, best[1].sum(1))
    nearest = (unit(prototypes) @ vectors.T).argmax(0) == np.arange(len(prototypes))[:, None]
    return Finding((average * nearest).astype(np.float32), float(best[0]), float(best[2]), prototypes)


def signed_share(instances: np.ndarray, mentions: float) -> np.ndarray:
    """π."""
    return ((instances + OWN_SHARE_AFTER * SIGNED) / (mentions + OWN_SHARE_AFTER)).clip(0.05, 0.9)


class _Searcher:
    def __init__(self, problem: Problem, background: Background) -> None:
        self.problem, self.background, bags = problem, background, problem.bags
        self.parts = np.split(bags.vectors, bags.starts[1:])
        before = bags.positions[bags.starts] - NEIGHBOURHOOD
        after = np.maximum.reduceat(bags.positions, bags.starts) + NEIGHBOURHOOD
        self.apart = (bags.positions < before[:, None]) | (bags.positions > after[:, None])  # (bags, windows)
        self.exemplars = np.argsort(-problem.priors, kind="stable")[: min(EXEMPLARS, EXEMPLARS_A_BAG * len(bags))]
        self.ratios = background.ratios(bags.vectors[self.exemplars], bags.vectors)
        self.ratios[np.abs(bags.positions[self.exemplars, None] - bags.positions) < 2 * NEIGHBOURHOOD] = 1
        self.ratios *= SIGNED * problem.priors
        self.votes = problem.by_bag(self.ratios)
        self.votes[np.arange(len(self.exemplars)), bags.index[self.exemplars]] = 0

    def starts(self, known: np.ndarray, count: int) -> np.ndarray:
        """(starts, variants, windows): the known posterior, and a further one under each of the best exemplars."""
        problem, index, positions = self.problem, self.problem.bags.index, self.problem.bags.positions
        share, taken = NEW_VARIANT if len(known) else 1.0, known.sum(0)
        # What a bag's ratio must have been, to give the known variants their posterior.
        rest = (1 - SIGNED * (1 - problem.unseen)) / (1 - problem.by_bag(taken)).clip(1e-3)
        totals = rest + share * self.votes
        scores = np.log(totals).sum(1) + np.log(problem.priors[self.exemplars])
        starts: list[np.ndarray] = []
        free = taken[self.exemplars] < 0.3
        while len(starts) < count and free.any():
            best = np.where(free, scores, -np.inf).argmax()
            exemplar = self.exemplars[best]
            posterior = share * self.ratios[best] / totals[best, index] * (index != index[exemplar])
            posterior[exemplar] = 1
            starts.append(np.vstack([known, posterior]))
            free &= (posterior[self.exemplars] < 0.3) & (
                np.abs(positions[self.exemplars] - positions[exemplar]) > NEIGHBOURHOOD
            )
        return np.array(starts, np.float32)

    def refine(self, posteriors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each start: the evidence, the posterior and π."""
        problem, bags = self.problem, self.problem.bags
        signed = np.full(len(posteriors), SIGNED, np.float32)
        for _ in range(REFINEMENTS):
            weighty = posteriors.max((0, 1)) > 1e-3
            members = posteriors[:, :, None, weighty] * self.apart[:, weighty]  # (starts, variants, bags, windows)
            counts = members.sum(-1)
            prototypes = prototypes_of(members @ bags.vectors[weighty], counts)
            total = counts.sum(1, keepdims=True) + ONE_OF_A_KIND
            flat = prototypes.reshape(-1, *prototypes.shape[2:])
            ratios = np.hstack([affinity(flat[:, bag], part) for bag, part in enumerate(self.parts)])
            ratios = ratios.reshape(posteriors.shape)
            ratios *= (counts / total / self.background.normalisers(prototypes))[..., bags.index]
            ratios += (ONE_OF_A_KIND / total / posteriors.shape[1])[..., bags.index]
            latest, totals = problem.judge(ratios, signed)
            posteriors = (posteriors + latest) / 2  # undamped, two bags would take turns to follow each other
            signed = signed_share(latest.sum((1, 2)), (1 - problem.unseen).sum())
        # Against a word that is signed differently each time, so that merely lying beside spare signs is no evidence.
        totals /= problem.judge(np.ones((1, len(bags.index)), np.float32), signed)[1]
        return np.log(totals).sum(1), latest, signed
