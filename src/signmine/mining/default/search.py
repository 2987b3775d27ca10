"""Find the sign that best explains a word's bags.

A prototype q gives a window x the likelihood ratio LR = exp(β q·x) / mean of exp(β q·b) over background windows b.
A bag has a prior over its frames, and holds the sign with probability π, so its ratio is 1 − π + π Σ prior · LR.
Windows are tried as prototypes, and the best few are refined by expectation-maximisation. Bags overlap, so a bag
is always judged by a prototype that has no part in it.
"""

from dataclasses import dataclass

import numpy as np

from signmine.mining.bags import Bags
from signmine.mining.whitening import unit

SHARPNESS = 16.0  # β
SIGNED = 0.5  # π
BAG_SPREADS = 2.5  # a bag reaches this many standard deviations of its prior to either side
NEIGHBOURHOOD = 12  # frames; windows this close may show the same sign
EXEMPLARS = 600  # windows tried as prototypes
EXEMPLAR_STEP = 3  # frames; closer windows are nearly the same
VOTERS = 60  # bags that judge the exemplars; keeps the cost of a frequent word in proportion to its mentions
STARTS = 4
REFINEMENTS = 8


@dataclass
class Finding:
    posterior: np.ndarray  # for each window, the probability that its mention is signed just there
    evidence: float  # log likelihood ratio of "the word has this sign" against "it has none"


def search(bags: Bags, background: np.ndarray) -> Finding:
    problem = _Problem(bags, background)
    findings = [problem.refine(posterior) for posterior in problem.starts()]
    return max(findings, key=lambda finding: finding.evidence)


def normalisers(prototypes: np.ndarray, background: np.ndarray) -> np.ndarray:
    return np.exp(SHARPNESS * prototypes @ background.T).mean(1)


def bag_ratio(expected_ratio: np.ndarray) -> np.ndarray:
    return 1 - SIGNED + SIGNED * expected_ratio


class _Problem:
    def __init__(self, bags: Bags, background: np.ndarray) -> None:
        self.bags, self.background = bags, background
        first, stop = bags.column("first"), bags.column("stop")
        spread = (stop - first) / (2 * BAG_SPREADS)
        z = (bags.frames + 0.5 - (first + stop) / 2) / spread
        self.prior = (np.exp(-0.5 * z**2) / (spread * np.sqrt(2 * np.pi))).astype(np.float32)
        # The sign may lie in frames that have no window. They speak neither for it nor against it.
        self.unseen = (1 - np.add.reduceat(self.prior, bags.starts)).clip(0)
        self.order = np.argsort(bags.positions, kind="stable")
        ends = np.append(bags.starts[1:], len(bags.frames)) - 1
        reach = [bags.positions[bags.starts] - NEIGHBOURHOOD, bags.positions[ends] + NEIGHBOURHOOD + 1]
        self.overlap = np.searchsorted(bags.positions[self.order], reach)  # for each bag, a range of `order`

    def starts(self) -> list[np.ndarray]:
        """The posteriors under the few windows that do best as prototypes."""
        bags = self.bags
        voters = np.unique(np.linspace(0, len(bags) - 1, VOTERS).round().astype(int))
        rows = np.flatnonzero(np.isin(bags.index, voters))
        thinned = rows[np.argsort(bags.frames[rows] % EXEMPLAR_STEP > 0, kind="stable")][
            : -(-len(rows) // EXEMPLAR_STEP)
        ]
        exemplars = thinned[np.argsort(-self.prior[thinned], kind="stable")[:EXEMPLARS]]
        weighted = self._exemplar_ratios(exemplars, rows) * self.prior[rows]
        expected = np.add.reduceat(weighted, np.searchsorted(bags.index[rows], voters), axis=1) + self.unseen[voters]
        votes = np.where(voters == bags.index[exemplars, None], 0, np.log(bag_ratio(expected)))
        chosen: list[int] = []
        for exemplar in exemplars[np.argsort(-votes.sum(1) - np.log(self.prior[exemplars]), kind="stable")]:
            if not (np.abs(bags.positions[chosen] - bags.positions[exemplar]) < NEIGHBOURHOOD).any():
                chosen.append(exemplar)
            if len(chosen) == STARTS:
                break
        starts = []
        for exemplar, ratios in zip(chosen, self._exemplar_ratios(np.array(chosen), slice(None)), strict=True):
            posterior = np.where(bags.index == bags.index[exemplar], 0, self._judge(ratios).posterior)
            posterior[exemplar] = 1
            starts.append(posterior)
        return starts

    def refine(self, posterior: np.ndarray) -> Finding:
        vectors = self.bags.vectors
        for _ in range(REFINEMENTS):
            # Running sums give each bag the total without the windows that overlap it. Few windows weigh anything.
            weighty = np.flatnonzero(posterior[self.order] > 1e-3)
            rows = self.order[weighty]
            sums = np.zeros((len(rows) + 1, vectors.shape[1]))
            np.cumsum(posterior[rows, None] * vectors[rows], axis=0, out=sums[1:])
            first, stop = np.searchsorted(weighty, self.overlap)
            prototypes = unit(sums[first] + (sums[-1] - sums[stop])).astype(np.float32)
            parts = np.split(vectors, self.bags.starts[1:])
            similarity = np.concatenate([part @ prototype for part, prototype in zip(parts, prototypes, strict=True)])
            finding = self._judge(
                np.exp(SHARPNESS * similarity) / normalisers(prototypes, self.background)[self.bags.index]
            )
            posterior = finding.posterior
        return finding

    def _exemplar_ratios(self, exemplars: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        prototypes, positions = self.bags.vectors[exemplars], self.bags.positions
        ratios = np.exp(SHARPNESS * prototypes @ self.bags.vectors[rows].T)
        ratios /= normalisers(prototypes, self.background)[:, None]
        ratios[np.abs(positions[exemplars, None] - positions[rows]) < 2 * NEIGHBOURHOOD] = 1
        return ratios

    def _judge(self, ratios: np.ndarray) -> Finding:
        weighted = self.prior * ratios
        totals = bag_ratio(np.add.reduceat(weighted, self.bags.starts) + self.unseen)
        return Finding(SIGNED * weighted / totals[self.bags.index], float(np.log(totals).sum()))
