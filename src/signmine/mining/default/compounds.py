"""Join the parts of a sign that has a cut in its middle, as a compound does.

The search settles on one part. If the windows just before or after its instances are as alike as those are, they are
the rest of the sign.
"""

import numpy as np

from signmine.mining.bags import best_of_each
from signmine.mining.default.search import Problem
from signmine.mining.whitening import unit

FEWEST_INSTANCES = 4
AS_ALIKE = 0.75  # share of the instances' own likeness
SHARE = 0.6  # of the instances; with fewer, it is a sign that often comes next
TAKEN = 0.01  # a neighbour's prior, as a share of the instance's, below which it is another word's sign


def joined_spans(problem: Problem, posterior: np.ndarray, longest: int) -> np.ndarray:
    """The spans of the problem's windows, with what belongs to the instances in one variant's posterior added."""
    bags, spans = problem.bags, problem.bags.spans.copy()
    instances = best_of_each(posterior, bags.index)[problem.by_bag(posterior) > 0.5]
    if len(instances) < FEWEST_INSTANCES:
        return spans
    own = bags.vectors[instances]
    needed = AS_ALIKE * np.median((unit(own.sum(0) - own) * own).sum(1))
    in_bag = bags.index == bags.index[instances, None]  # (instances, windows)
    for side in (0, 1):
        edges = bags.spans[instances, side, None]
        beside = (
            in_bag & (bags.spans[:, 1 - side] == edges) & (problem.priors > TAKEN * problem.priors[instances, None])
        )
        beside &= np.abs(bags.spans[:, side] - bags.spans[instances, 1 - side, None]) <= longest
        chosen = np.where(beside, problem.priors, 0).argmax(1)
        for _ in range(3):
            neighbours = bags.vectors[chosen] * beside.any(1, keepdims=True)
            likeness = np.where(beside, unit(neighbours.sum(0) - neighbours) @ bags.vectors.T, -1)
            chosen = likeness.argmax(1)
        if (alike := likeness.max(1) > needed).mean() > SHARE:
            for instance in np.flatnonzero(alike):
                ending_there = in_bag[instance] & (bags.spans[:, side] == edges[instance])
                spans[ending_there, side] = bags.spans[chosen[instance], side]
    return spans
