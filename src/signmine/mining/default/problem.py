"""A word's positive bags, each with a prior over its windows, its negative bag, and what is found in them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from signmine.mining.bags import Bags, WindowSource
from signmine.mining.default.anchors import Stretch
from signmine.mining.default.likelihood import Background, draw
from signmine.signals import FPS

LEAST_PRIOR = 5e-4  # of a window that is worth looking at
SURROUNDINGS, SURROUNDING_WINDOWS = 60 * FPS, 500  # frames to either side of a bag, and windows drawn there in all

type Mention = tuple[str, int, int]  # a broadcast, a token and a number of tokens


@dataclass
class Problem:
    bags: Bags
    priors: np.ndarray  # for each window
    weights: np.ndarray  # for each window, the probability that it is a whole sign
    unseen: np.ndarray  # for each bag. Frames that have no window speak neither for a sign nor against it.
    broadcasts: np.ndarray  # for each bag
    mentions: float = np.inf  # bags that were asked for before the anchors'

    @classmethod
    def gather(
        cls,
        mentions: Iterable[Mention],
        source: WindowSource,
        barred: Mapping[str, np.ndarray] | None = None,
        anchors: Iterable[Stretch] = (),
    ) -> Self:
        """A phrase may be where any of its tokens may be.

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
        mentioned = len(broadcasts)
        for broadcast, own_rows, prior in anchors:
            broadcasts.append(broadcast)
            rows.append(own_rows)
            priors.append(prior)
            unseen.append(0)
        bags = Bags.gather(broadcasts, rows, source)
        weights = np.concatenate([source(name).weights[part] for name, part in zip(broadcasts, rows, strict=True)])
        return cls(
            bags,
            np.concatenate(priors),
            weights,
            np.array(unseen, np.float32)[bags.kept],
            np.array(broadcasts)[bags.kept],
            mentioned,
        )

    def negatives(self, source: WindowSource, corpus: Background) -> Background:
        """The word's negative bag: windows from the whole corpus, and from around its positive bags.

        A signer's style and a topic's signs recur in the bags of any word of that programme, and are no evidence.
        """
        rows, each = [], SURROUNDING_WINDOWS / max(len(self.bags), 1)
        for name, spans in zip(self.broadcasts.tolist(), self.bags.spans[self.bags.starts].tolist(), strict=True):
            windows = source(name)
            near = windows.between(spans[0] - SURROUNDINGS, spans[0] + SURROUNDINGS)
            # A short clip is little but the bag itself, so it gives as few as its length is short.
            share = min((windows.frames[-1] - windows.frames[0]) / (2 * SURROUNDINGS), 1)
            rows.append(near.start + draw(windows.weights[near], round(each * share)))
        around = Bags.gather(self.broadcasts.tolist(), rows, source)
        return corpus.extended(around.positions, around.vectors)

    def posterior(self, prototypes: np.ndarray, counts: np.ndarray, signed: float, negatives: Background) -> np.ndarray:
        """Under variants that were found elsewhere, in these numbers."""
        return self.judge(self.ratios(prototypes, counts, negatives), np.array(signed))[0]

    def ratios(self, prototypes: np.ndarray, counts: np.ndarray, negatives: Background) -> np.ndarray:
        """(variants, windows), weighted by each variant's share of the counts."""
        return negatives.ratios(prototypes, self.bags.vectors) * counts[:, None] / counts.sum()

    def by_bag(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.bags.starts, axis=-1)

    def judge(self, ratios: np.ndarray, signed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Ratios (…, variants, windows), weighted by variant, and π (…) → the posterior, and each bag's ratio."""
        weighted = ratios * (signed[..., None, None] * self.priors)
        totals = 1 + signed[..., None] * (self.unseen - 1) + self.by_bag(weighted.sum(-2))
        return weighted / totals[..., None, self.bags.index], totals

    def null(self, signed: np.ndarray) -> np.ndarray:
        """Each bag's ratio for a word that is signed differently each time. Lying beside spare signs is no evidence."""
        return self.judge(np.ones((1, len(self.priors)), np.float32), signed)[1]


@dataclass
class Finding:
    posterior: np.ndarray  # (variants, windows): the probability that a mention is signed just there, and in that way
    evidence: float  # log likelihood ratio of "the word has these signs" against "nothing recurs"
    signed: float  # π
    prototypes: np.ndarray  # (variants, dimensions)
    borrowed: bool  # whether a habitual neighbour of the word owns the sign

    def apply(self, problem: Problem, background: Background) -> np.ndarray:
        """The posterior in further bags."""
        return problem.posterior(self.prototypes, self.posterior.sum(1), self.signed, background)

    def evidence_in(self, problem: Problem, background: Background) -> np.ndarray:
        """The log likelihood ratio of each of these further bags."""
        signed = np.array(self.signed)
        ratios = problem.ratios(self.prototypes, self.posterior.sum(1), background)
        return np.log(problem.judge(ratios, signed)[1] / problem.null(signed))
