"""Look up a clip of one sign: where else is it signed, and which words may it be?

Nothing says which of the clip's windows is the sign, so each has a say by its weight. One that looks like much else, as
raising the hands does, gets low likelihood ratios everywhere.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from signmine.mining.bags import distinct
from signmine.mining.default.choice import MOST_SHARED
from signmine.mining.default.frames import Frames
from signmine.mining.default.learning import CorpusModel
from signmine.mining.default.proposals import SHORTEST, Proposals
from signmine.mining.default.spotting import WINDOWS_AT_A_TIME, Spotter
from signmine.mining.recordings import Recording
from signmine.mining.windows import Windows

SPEEDS = (1.0, 1.5, 2.2)  # at which the clip is played, as a sign that is shown alone is slower than in a sentence
TRIMS = (0.0, 0.1, 0.2)  # shares that are cut from both ends of all its signing, to give further windows
MOST_WINDOWS = 24  # of the clip
SHARPNESS = 9.0  # lower than in spotting, as one clip by another person is a rough guide
SHORTLIST = 20  # windows for each hit that is wanted, since many lie on one sign


@dataclass
class Query:
    vectors: np.ndarray  # (windows, dimensions)
    weights: np.ndarray

    @classmethod
    def of(cls, model: CorpusModel, clip: Recording) -> Self:
        vectors, weights = [], []
        for speed in SPEEDS:
            frames = np.arange(0, len(clip.joints), speed).astype(int)
            windows = model.describer(replace(clip, joints=clip.joints[frames], mouth=clip.mouth[frames]))
            vectors.append(windows.vectors)
            weights.append(windows.weights * windows.appeal * speed * np.diff(windows.spans)[:, 0])
        whole = _whole_sign(model, clip)
        vectors.append(whole)
        weights.append(np.full(len(whole), max(sum(map(np.sum, weights)), 1) / len(TRIMS)))  # as much as all others
        all_weights = np.concatenate(weights)
        best = np.argsort(-all_weights, kind="stable")[:MOST_WINDOWS]
        return cls(np.vstack(vectors)[best].astype(np.float32), all_weights[best] / max(all_weights[best].sum(), 1e-9))

    @classmethod
    def of_several(cls, model: CorpusModel, clips: Sequence[Recording]) -> Self | None:
        """Each clip has the same say. None if none of them shows a sign."""
        queries = [query for clip in clips if len((query := cls.of(model, clip)).weights)]
        if not queries:
            return None
        weights = np.concatenate([query.weights for query in queries]) / len(queries)
        return cls(np.vstack([query.vectors for query in queries]), weights)

    def telling_weights(self, model: CorpusModel) -> np.ndarray:
        """A window that looks like much else, as raising the hands does, counts for less."""
        chance = np.exp(SHARPNESS * model.aligner.background.vectors @ self.vectors.T).mean(0)
        return self.weights / chance

    def words(self, spotter: Spotter) -> pd.DataFrame:
        """Each `word` with its `share` of the likelihood among all words, the likeliest first."""
        variants, background = spotter.variants, spotter.model.aligner.background.vectors
        directions = spotter.directions[: len(variants)]
        chance = np.exp(SHARPNESS * background @ directions.T).mean(0)
        ratios = self.weights @ np.exp(SHARPNESS * self.vectors @ directions.T) / chance
        odds = (ratios * variants["belief"] * variants["support"] ** 0.5).groupby(variants["word"]).sum()
        return (odds / odds.sum()).sort_values(ascending=False, kind="stable").rename("share").reset_index()

    def hits(self, model: CorpusModel, windows: Mapping[str, Windows], count: int) -> pd.DataFrame:
        """The `broadcast`, `first` and `stop` of the stretches that are most like it, with that `likeness` up to 1."""
        weights, parts = self.telling_weights(model).astype(np.float32), []
        for name, broadcast in windows.items():
            scores = np.zeros(len(broadcast.frames), np.float32)
            for row in range(0, len(scores), 10 * WINDOWS_AT_A_TIME):
                rows = slice(row, row + 10 * WINDOWS_AT_A_TIME)
                vectors = broadcast.vectors[rows].astype(np.float32)
                scores[rows] = np.exp(SHARPNESS * vectors @ self.vectors.T) @ weights
            best = np.argsort(-scores, kind="stable")[: SHORTLIST * count]
            parts.append((np.full(len(best), name, object), *broadcast.spans[best].T, scores[best]))
        names, first, stop, scores = map(np.concatenate, zip(*parts, strict=True))
        likeness = np.log(scores / weights.sum()) / SHARPNESS
        hits = pd.DataFrame({"broadcast": names, "first": first, "stop": stop, "likeness": likeness})
        order = np.argsort(-scores, kind="stable")[: SHORTLIST * count]
        return hits.iloc[distinct(hits, order, MOST_SHARED)[:count]]


def _whole_sign(model: CorpusModel, clip: Recording) -> np.ndarray:
    """The vectors of the stretch from the first frame of signing to the last. It may be longer than any window."""
    frames, embedding = Frames.of(clip.joints, clip.mouth), model.describer.embedding
    signing = np.flatnonzero(frames.signing)
    if len(signing) < SHORTEST:
        return model.aligner.background.vectors[:0]
    cuts = (np.array(TRIMS) * len(signing)).astype(int)
    spans = np.column_stack([signing[cuts], signing[-1 - cuts] + 1])
    return embedding.vectors(embedding.pooling(frames, Proposals(spans, np.ones(len(spans), np.float32))))
