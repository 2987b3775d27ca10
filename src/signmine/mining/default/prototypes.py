"""The signs that `learn` mined for the corpus's common words, and which word owns each.

Words that stand together, such as *carne* and *pollo*, are both near the same signs, and may both settle on one. The
word that is tied to it more closely then owns it, and its habitual neighbours can have it only on stronger evidence.
Words that don't stand together may share a sign, as synonyms do.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import scipy.sparse

from signmine.mining.default.lag import LAGS
from signmine.mining.default.likelihood import prototypes_of, true_means

LEAST_BELIEF = 0.01  # that a word has a sign, for it to get a prototype
FEWEST_TO_OWN = 3  # instances
DOUBTING_MENTIONS = 3  # unsigned ones that are added to every word's, so that a few lucky ones don't win a sign
MAINLY = 1.5  # times as many instances

type Neighbours = Mapping[str, Collection[str]]  # the habitual ones of each word


@dataclass
class Claims:
    """The signs that other words own, as one word's search meets them. Arrays have a row for each."""

    signs: np.ndarray  # as `true_means` gives them
    instances: np.ndarray  # that the owner has, for each mention of this word
    neighbouring: np.ndarray  # whether the owner is a habitual neighbour of this word

    def on(self, means: np.ndarray, shares: np.ndarray, same: float) -> tuple[np.ndarray, np.ndarray]:
        """For variants with these shares of the mentions: whether a neighbour owns each, and whether it is mainly
        another word's."""
        is_same = means @ self.signs.T > same
        return (is_same & self.neighbouring).any(1), (is_same & (self.instances > MAINLY * shares[:, None])).any(1)


@dataclass
class Prototypes:
    """Instances, sorted by word. Each is spread over a few rows, and a variant's rows add up to its prototype."""

    words: np.ndarray
    beliefs: np.ndarray  # for each word
    mentions: np.ndarray  # for each word, in all that was read
    starts: np.ndarray  # for each word, its first row; then the number of rows
    variants: np.ndarray  # for each row, as are the next three
    positions: np.ndarray
    weights: np.ndarray
    vectors: np.ndarray
    signs: np.ndarray  # (signs, dimensions): the `true_means` of the variants that their word owns
    owners: np.ndarray  # for each of those, a place in `words`
    instances: np.ndarray  # for each of those, in all that was read

    @classmethod
    def of(
        cls, found: pd.DataFrame, vectors: np.ndarray, decoys: np.ndarray, neighbours: Neighbours, same: float
    ) -> Self:
        """From rows of `rounds.FOUND` with their vectors, and whether each is a decoy's, which owns nothing."""
        keys = found.groupby(["word", "variant"])
        sign_of, weights = keys.ngroup().to_numpy(), found["posterior"].to_numpy(np.float32)
        signs = keys[["belief", "mentions", "searched"]].first().reset_index()
        counts = np.bincount(sign_of, weights, len(signs)).astype(np.float32)
        sums = scipy.sparse.coo_array((weights, (sign_of, np.arange(len(found)))), (len(signs), len(found))) @ vectors
        is_decoy = np.bincount(sign_of, decoys, len(signs)) > 0

        believed = signs["belief"].to_numpy(float) * counts * ~is_decoy
        instances = believed / signs["searched"].to_numpy(float)  # as if all of its mentions had been searched
        ties = instances * counts / (signs["mentions"].to_numpy(float) + DOUBTING_MENTIONS)
        means = true_means(sums, counts)
        kept = ~_borrowed(
            means * (counts >= FEWEST_TO_OWN)[:, None], signs["word"].to_numpy(str), ties, neighbours, same
        )
        kept &= signs["belief"].to_numpy(float) > LEAST_BELIEF
        owned = kept & ~is_decoy & (counts >= FEWEST_TO_OWN)

        rows = np.flatnonzero(kept[sign_of])
        rows = rows[np.argsort(sign_of[rows], kind="stable")]
        words, starts = np.unique(found["word"].to_numpy(str)[rows], return_index=True)
        return cls(
            words,
            found["belief"].to_numpy(np.float32)[rows[starts]],
            (found["mentions"] / found["searched"]).to_numpy(np.float32)[rows[starts]],
            np.append(starts, len(rows)),
            found["variant"].to_numpy(int)[rows],
            found["position"].to_numpy(int)[rows],
            weights[rows],
            vectors[rows].astype(np.float32),
            means[owned].astype(np.float32),
            np.searchsorted(words, signs["word"].to_numpy(str)[owned]),
            instances[owned],
        )

    def numbers(self, words: Collection[str]) -> np.ndarray:
        """Each word's place in `words`, or −1."""
        places = {word: place for place, word in enumerate(self.words.tolist())}
        return np.array([places.get(word, -1) for word in words], np.int32)

    def variants_of(self, word: int, at: int, leeway: float = 0) -> tuple[np.ndarray, np.ndarray]:
        """Each variant's prototype and probability, without the instances that a token at this position could claim.

        `leeway` is the frames by which that position may be off.
        """
        rows = slice(self.starts[word], self.starts[word + 1])
        late, variants = self.positions[rows] - at, self.variants[rows]
        weights = self.weights[rows] * ((late < LAGS[0] - leeway) | (late > LAGS[-1] + leeway))
        members = weights * (variants == np.arange(variants.max() + 1)[:, None])
        counts = members.sum(1)
        return prototypes_of(members @ self.vectors[rows], counts), self.beliefs[word] * counts / (counts.sum() + 1e-6)

    def claims(self, itself: np.ndarray, neighbours: np.ndarray) -> Claims:
        """Against a word or group of words. Both arrays hold places in `words`."""
        foreign = ~np.isin(self.owners, itself)
        mentions = max(self.mentions[np.isin(np.arange(len(self.words)), itself)].sum(), 1)
        return Claims(
            self.signs[foreign], self.instances[foreign] / mentions, np.isin(self.owners[foreign], neighbours)
        )


def _borrowed(
    means: np.ndarray, words: np.ndarray, ties: np.ndarray, neighbours: Neighbours, same: float
) -> np.ndarray:
    """Whether each sign is also that of a habitual neighbour of its word, which has the closer tie to it."""
    rivals = (means @ means.T > same) & (words[:, None] != words) & (ties[:, None] < ties)
    for sign, rival in np.argwhere(rivals):
        rivals[sign, rival] = words[rival] in neighbours[words[sign]]
    borrowed = np.zeros(len(ties), bool)
    for sign in np.argsort(-ties, kind="stable"):
        borrowed[sign] = (rivals[sign] & ~borrowed).any()
    return borrowed
