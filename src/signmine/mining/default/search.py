"""Find the signs that best explain a word's bags.

A bag has a prior over its windows, and holds the word's sign with probability π, so its likelihood ratio is
1 − π + π Σ prior · ratio. Windows are tried as prototypes, and the best few are refined by expectation-maximisation.
Then a further variant is sought among what is left, for as long as one pays its cost. Bags overlap, so a bag is always
judged by prototypes that have no part in it.
"""

import numpy as np
from scipy.special import softmax

from signmine.mining.default.collocates import has_companion
from signmine.mining.default.likelihood import SIGNED, Background, prototypes_of, true_means
from signmine.mining.default.parameters import Parameters
from signmine.mining.default.problem import Finding, Problem
from signmine.mining.default.prototypes import Claims
from signmine.mining.whitening import unit

NEIGHBOURHOOD = 10  # frames; windows this close may show the same sign
EXEMPLARS, EXEMPLARS_A_BAG = 400, 12  # windows tried as prototypes
STARTS = (4, 2, 2)  # exemplars that are refined, for the first variant and for each further one
NEW_VARIANT = 0.3  # the share of instances with which a further variant starts
VARIANT_COST_A_BAG = 0.03  # evidence; in real text, weak ties to other signs add up over many mentions
ONE_OF_A_KIND = 0.1  # instances' worth of belief that a mention is signed in a way that no other is
REFINEMENTS = 4
MANY_BAGS = 12  # from which on leaving one out hardly moves a normaliser, so that one serves until the last refinement
OWN_SHARE_AFTER = 20  # mentions, from which on a word's own share of signed ones counts for more than SIGNED
AVERAGING = 2.0  # divides the evidence of rival findings before they are averaged, as leaving out counts a pair twice


def search(
    problem: Problem, background: Background, claims: Claims, parameters: Parameters, variants: bool = True
) -> Finding | None:
    """Time grows with the square of the number of bags, so a frequent word is searched in a sample of them.

    A sign that is mainly another word's can be this one's only sign, as a synonym's is, but never one of several.
    """
    if len(problem.bags) < 2:
        return None
    searcher, vectors = _Searcher(problem, background), problem.bags.vectors
    tried: list[tuple[float, np.ndarray, float]] = []  # evidence, posterior and π
    best = (-np.inf, np.zeros((0, len(vectors)), np.float32), SIGNED)
    is_anchor = problem.bags.kept[problem.bags.index] >= problem.mentions
    cost = parameters.variant_cost + VARIANT_COST_A_BAG * len(problem.bags)
    for known, count in enumerate(STARTS if variants else STARTS[:1]):
        if len(best[1]) < known or not len(starts := searcher.starts(best[1], count)):
            break
        for evidence, posterior, signed in zip(*searcher.refine(starts), strict=True):
            counts = posterior.sum(1)
            means = true_means(posterior @ vectors, counts)
            neighbours, others = claims.on(means, counts / len(problem.bags), parameters.same_sign)
            accepted = posterior[-1] @ is_anchor > 0.5  # a reviewer's word goes before any of these doubts
            if known and not accepted and ((neighbours | others).any() or has_companion(problem, posterior)):
                continue
            if neighbours[0] and evidence > 0:
                evidence *= parameters.borrowed_evidence
            paid_for = max(known - 1, 0) if accepted else known
            tried.append((evidence - paid_for * cost, posterior, signed))
        best = max(tried, key=lambda finding: finding[0])
    weights = softmax([evidence / AVERAGING for evidence, _, _ in tried])
    average = np.average([posterior.sum(0) for _, posterior, _ in tried], axis=0, weights=weights)
    prototypes = prototypes_of(best[1] @ vectors, best[1].sum(1))
    nearest = (unit(prototypes) @ vectors.T).argmax(0) == np.arange(len(prototypes))[:, None]
    counts = best[1].sum(1)
    borrowed = claims.on(true_means(best[1] @ vectors, counts), counts, parameters.same_sign)[0].any()
    return Finding((average * nearest).astype(np.float32), float(best[0]), float(best[2]), prototypes, bool(borrowed))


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
        for refinement in range(1, REFINEMENTS + 1):
            weighty = posteriors.max((0, 1)) > 1e-3
            members = posteriors[:, :, None, weighty] * self.apart[:, weighty]  # (starts, variants, bags, windows)
            counts = members.sum(-1)
            prototypes = prototypes_of(members @ bags.vectors[weighty], counts)
            total = counts.sum(1, keepdims=True) + ONE_OF_A_KIND
            flat = prototypes.reshape(-1, *prototypes.shape[2:])
            ratios = np.hstack([self.background.affinity(flat[:, bag], part) for bag, part in enumerate(self.parts)])
            ratios = ratios.reshape(posteriors.shape)
            if refinement == REFINEMENTS or len(bags) < MANY_BAGS:
                normalisers = self.background.normalisers(prototypes)
            else:
                whole = prototypes_of(posteriors[..., weighty] @ bags.vectors[weighty], counts.mean(-1))
                normalisers = self.background.normalisers(whole)[..., None]
            ratios *= (counts / total / normalisers)[..., bags.index]
            ratios += (ONE_OF_A_KIND / total / posteriors.shape[1])[..., bags.index]
            latest, totals = problem.judge(ratios, signed)
            posteriors = (posteriors + latest) / 2  # undamped, two bags would take turns to follow each other
            signed = signed_share(latest.sum((1, 2)), (1 - problem.unseen).sum())
        totals /= problem.null(signed)
        return np.log(totals).sum(1), latest, signed
