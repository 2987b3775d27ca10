"""Look for further instances of a word's signs around its mentions.

The search gives each mention at most one sign, near where it is expected. But interpreters repeat a sign, sign it
sentences early or late, and use it for a pronoun. Once the sign is known, its looks alone can show those.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from signmine.mining.bags import Bags, WindowSource
from signmine.mining.default.collocates import SAME_PLACE
from signmine.mining.default.likelihood import Background, true_means
from signmine.mining.default.parameters import Parameters
from signmine.mining.whitening import unit
from signmine.series import running_sum
from signmine.signals import FPS

REACH = 8 * FPS  # frames to either side of where a mention's sign is expected
SHARPNESS = 14.0  # higher than in the search, as these have only their looks to go by
TYPICAL_ODDS = 1.0  # scales the most that a window gets for being as like the sign as its instances usually are
# For even odds, a window must be more like the sign than like any other, by this share of how much instances vary.
RIVAL_MARGIN = 0.45
CONFIRMED_REACH, CONFIRMED_MARGIN = (
    16 * FPS,
    0.2,
)  # in place of `REACH` and that, for a sign that a reviewer has accepted
ITSELF = 0.1  # a negative window counts as if it were at least this much less like the sign than instances are
FEWEST_INSTANCES = 2  # of a variant that is looked for
OWN_RATE_AFTER, RATE_ROUNDS = 3, 4  # instances, from which on a variant's own rate counts for more than the usual one

type Barred = Mapping[str, np.ndarray]  # for each broadcast, the windows that were rejected


class Found(NamedTuple):
    """A row for each candidate."""

    positions: np.ndarray
    posterior: np.ndarray


@dataclass
class Repeats:
    """A word's variants, as its instances show them. Arrays have a row for each variant."""

    means: np.ndarray  # as `true_means` gives them
    shares: np.ndarray  # of the mentions, those that have it
    typical: np.ndarray  # how like its mean an instance usually is, that had no part in it
    known_signs: np.ndarray  # (signs, dimensions): those of the corpus model, among which these may be
    parameters: Parameters
    confirmed: bool = False  # by a reviewer, so that it is sought further and more boldly

    @classmethod
    def of(cls, bags: Bags, posterior: np.ndarray, known_signs: np.ndarray, parameters: Parameters) -> Self:
        """`posterior` is (variants, windows)."""
        counts, sums = posterior.sum(1), posterior @ bags.vectors
        typical = []
        for weights, total in zip(posterior, sums, strict=True):
            in_bag = np.add.reduceat(weights[:, None] * bags.vectors, bags.starts)
            typical.append((unit(total - in_bag) * in_bag).sum() / (weights.sum() + 1e-6))
        shares = counts / len(bags) * (counts > FEWEST_INSTANCES)
        return cls(true_means(sums, counts), shares, np.array(typical), known_signs, parameters)

    def find(
        self, mentions: pd.DataFrame, found: Found, source: WindowSource, negatives: Background, barred: Barred
    ) -> tuple[Bags, np.ndarray]:
        """The windows around these rows of `tables.BAGS`, and their posterior (variants, windows).

        `found` is the candidates so far, whose places are not found again.
        """
        reach = CONFIRMED_REACH if self.confirmed else REACH
        names, rows = mentions["broadcast"].tolist(), _surroundings(mentions, reach, source, barred)
        near = Bags.gather(names, rows, source)
        if not len(near):
            return near, np.zeros((len(self.shares), 0))
        weights = np.concatenate([source(name).weights[part] for name, part in zip(names, rows, strict=True)])
        appeal = np.concatenate([source(name).appeal[part] for name, part in zip(names, rows, strict=True)])
        instances = self.shares * len(near)
        odds = self._odds(near.vectors, instances / weights.sum(), negatives.vectors) * weights * appeal
        free = 1 - _sum_around(near.positions, *found)

        # Some signs are repeated often and others never, so each one's rate is fitted, by expectation-maximisation.
        rates = np.full(len(instances), self.parameters.repeat_rate)
        for _ in range(RATE_ROUNDS):
            rated = rates[:, None] * odds
            posterior = rated * free.clip(0) / (1 + _sum_around(near.positions, near.positions, rated.sum(0)))
            rates = (posterior.sum(1) + OWN_RATE_AFTER * self.parameters.repeat_rate) / (instances + OWN_RATE_AFTER)
        return near, posterior

    def _odds(self, vectors: np.ndarray, frequencies: np.ndarray, negatives: np.ndarray) -> np.ndarray:
        """(variants, windows), if a variant were repeated once for each instance: this often among the signs there."""
        directions = unit(self.means)
        likeness = directions @ vectors.T
        # Negatives that look just like the sign most likely are the sign, and say nothing of chance.
        chance = np.minimum(directions @ negatives.T, self.typical[:, None] - ITSELF)
        by_chance = frequencies / np.exp(SHARPNESS * chance).mean(1)
        tightness = self.typical.clip(0) / (1 - self.typical).clip(0.01)  # looks say more of a sign that varies little
        by_typical = TYPICAL_ODDS * tightness * np.exp(-SHARPNESS * self.typical)
        odds = np.minimum(by_chance, by_typical)[:, None] * np.exp(SHARPNESS * likeness)
        likely = odds.sum(0) > 1e-3
        rivals = self.known_signs[(self.means @ self.known_signs.T < self.parameters.same_sign).all(0)]
        rival = (vectors[likely] @ unit(rivals).T).max(1, initial=-1)
        margins = (CONFIRMED_MARGIN if self.confirmed else RIVAL_MARGIN) * (1 - self.typical[:, None])
        odds[:, likely] /= 1 + np.exp(SHARPNESS * (rival + margins - likeness[:, likely]))
        return odds


def _surroundings(mentions: pd.DataFrame, reach: int, source: WindowSource, barred: Barred) -> list[np.ndarray]:
    """For each mention, the rows of the windows in its reach that are nearer to it than to any other."""
    rows = {}
    middles = (mentions["first"] + mentions["stop"]).to_numpy() / 2
    for broadcast, numbers in mentions.groupby("broadcast").indices.items():
        numbers = numbers[np.argsort(middles[numbers], kind="stable")]
        times = middles[numbers]
        borders = (times[1:] + times[:-1]) / 2
        firsts = np.maximum(times - reach, np.append(-np.inf, borders))
        stops = np.minimum(times + reach, np.append(borders, np.inf))
        for number, first, stop in zip(numbers, firsts, stops, strict=True):
            near = np.r_[source(str(broadcast)).between(first, stop)]
            rows[number] = np.setdiff1d(near, barred[broadcast]) if broadcast in barred else near
    return [rows[number] for number in sorted(rows)]


def _sum_around(places: np.ndarray, positions: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each place, the sum of the values whose position is within `SAME_PLACE` of it."""
    order = np.argsort(positions, kind="stable")
    sums = running_sum(values[order])
    first, stop = np.searchsorted(positions[order], [places - SAME_PLACE, places + SAME_PLACE + 1])
    return sums[stop] - sums[first]
