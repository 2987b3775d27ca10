"""Tell a word's own signs from those that merely keep it company, by where else they occur.

In real text a word has habitual neighbours, and their signs recur in its bags as its own does. With enough mentions,
the search finds that significant. But a variant stands in for the word's main sign, while a neighbour's sign comes
with it; and a word's own sign is rare away from it, while a neighbour's is common.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit

from signmine.mining.bags import WindowSource, best_of_each
from signmine.mining.default.likelihood import Background
from signmine.mining.default.problem import Finding, Mention, Problem
from signmine.mining.whitening import unit
from signmine.series import spread

NEAR_TOKENS = 8  # to either side, function words included
HABITUAL, FEWEST_MEETINGS = 0.2, 3  # the share of a word's mentions that a habitual neighbour is near, and their number
# A window looks like a sign at even odds if it is this much less like it than its instances are on average.
MARGIN, STEEPNESS = 0.12, 25.0
SAME_PLACE = 8  # frames between the middles of two windows that show the same sign
MOST_COMPANY = 0.35  # how often a variant may occur beside the main sign, against how often without it
CONTROLS, FEWEST_CONTROLS, MOVED_TOKENS = 30, 4, 50  # mentions that are moved, and how far
LOOK_ALIKES = 0.003  # of all windows, those that look like any given sign by chance
NEARBY_SIGNS = 400  # in the two minutes or so to either side of a mention
DOUBTFUL = 0.05  # the share of a sign's occurrences that are the word's, at which it is the word's sign at even odds


def habitual_neighbours(mentions: list[Mention], words_of: Callable[[str], np.ndarray]) -> list[Any]:
    """The words that stand near many of these mentions, their own among them. `words_of` gives a broadcast's tokens."""
    counts: Counter[Any] = Counter()
    for broadcast, token, _ in mentions:
        counts.update(set(words_of(broadcast)[max(token - NEAR_TOKENS, 0) : token + NEAR_TOKENS + 1].tolist()))
    return [word for word, count in counts.items() if count >= max(HABITUAL * len(mentions), FEWEST_MEETINGS)]


def has_companion(problem: Problem, posterior: np.ndarray) -> bool:
    """Whether a variant in this posterior (variants, windows) mostly comes with the commonest, and not in its place."""
    bags, main = problem.bags, posterior.sum(1).argmax()
    with_main = problem.by_bag(posterior[main])
    main_places = bags.positions[best_of_each(posterior[main], bags.index)]
    elsewhere = np.abs(bags.positions - main_places[bags.index]) > SAME_PLACE
    for weights in np.delete(posterior, main, axis=0):
        looks = _looks_like(weights, bags.vectors, bags.vectors) * problem.weights
        beside = with_main @ problem.by_bag(looks * elsewhere).clip(max=1) / (with_main.sum() + 1e-6)
        instead = (1 - with_main) @ problem.by_bag(looks).clip(max=1) / ((1 - with_main).sum() + 1e-6)
        if beside > MOST_COMPANY * instead:
            return True
    return False


def specificity(problem: Problem, posterior: np.ndarray, corpus: Background, signs_a_mention: float) -> float:
    """The probability that the commonest variant is the word's, going by how often it is signed without the word.

    `signs_a_mention` is the corpus's number of signs over the word's number of mentions.
    """
    weights = posterior[posterior.sum(1).argmax()]
    frequency = _looks_like(weights, problem.bags.vectors, corpus.vectors).mean() - LOOK_ALIKES
    occurrences = max(frequency, 0) * min(signs_a_mention, NEARBY_SIGNS) * len(problem.bags)
    return float(1 / (1 + (DOUBTFUL * occurrences / (weights.sum() + 1e-6)) ** 2))


def habit_evidence(mentions: list[Mention], finding: Finding, source: WindowSource, negatives: Background) -> float:
    """The evidence for each mention that the finding's signs would also give a word that is said a little way off.

    That is none for most signs. A signer's habit, which no word explains, is at hand for any word of that programme.
    """
    moved = []
    for number, row in enumerate(spread(len(mentions), CONTROLS)):
        broadcast, token, _ = mentions[row]
        token += MOVED_TOKENS if number % 2 else -MOVED_TOKENS
        if 0 <= token < len(source(broadcast).reach):
            moved.append((broadcast, token, 1))
    if len(moved) < FEWEST_CONTROLS or not len((controls := Problem.gather(moved, source)).bags):
        return 0.0
    return max(float(finding.evidence_in(controls, negatives).mean()), 0)


def _looks_like(weights: np.ndarray, members: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """For each of the `vectors`, the probability that it shows the sign that the weighted `members` show."""
    direction = unit(weights @ members)
    usual = weights @ (members @ direction) / (weights.sum() + 1e-6)
    return expit(STEEPNESS * (vectors @ direction - usual + MARGIN))
