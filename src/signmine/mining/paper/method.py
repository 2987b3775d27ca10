"""The `paper` preset's steps. Values that the paper leaves open are named here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit

from signmine.mining.bags import Bags, WindowSource
from signmine.mining.method import Recording
from signmine.mining.paper.features import OFFSETS, WINDOW, describe, gate, hand_places
from signmine.mining.paper.search import auc_scores
from signmine.mining.whitening import Whitening, unit
from signmine.mining.windows import Windows
from signmine.signals import FPS

SHORTLIST = 0.2
WHITENING_WINDOWS = 20_000
RIDGE = 1.0  # 1,746 variances can't be told from a small corpus without it
NEGATIVE_BAGS = 100  # more make the AUC steadier and the search slower
SVM_C = 1.0  # higher, and the SVM learns its first witnesses by heart
CHUNK = 5000  # windows described at a time; bounds memory


@dataclass
class Paper:
    whitening: Whitening

    @classmethod
    def learn(cls, sample: list[Recording], language: str, signer: str) -> Self:
        places = [hand_places(recording.joints) for recording in sample]
        frames = [gate(place, recording.mouth) for place, recording in zip(places, sample, strict=True)]
        step = sum(map(len, frames)) // WHITENING_WINDOWS + 1
        features = [describe(p, r.mouth.sift, f[::step]) for p, r, f in zip(places, sample, frames, strict=True)]
        return cls(Whitening.fit(np.concatenate(features), power=0.5, ridge=RIDGE))

    def embed(self, recording: Recording, language: str) -> Windows:
        places = hand_places(recording.joints)
        frames = gate(places, recording.mouth)
        chunks = np.array_split(frames, len(frames) // CHUNK + 1)
        vectors = [unit(self.whitening(describe(places, recording.mouth.sift, chunk))).astype("f2") for chunk in chunks]
        return Windows(frames, np.concatenate(vectors), lag=np.full(len(recording.cues), np.nan))

    def bags(self, mentions: pd.DataFrame, cues: Mapping[str, pd.DataFrame], windows: WindowSource) -> pd.DataFrame:
        """From the start of the previous cue to the end of the next (section 4.1). Negative ones lack the word."""
        positives, negatives = [], []
        for broadcast, table in cues.items():
            spans = _spans(table)
            own = mentions.loc[mentions["broadcast"] == broadcast, "cue"].to_numpy(int)
            positives += [(True, broadcast, cue, *spans[cue]) for cue in own]
            clear = ~np.isin(np.arange(len(spans)), [own - 1, own, own + 1])
            negatives += [(False, broadcast, cue, *spans[cue]) for cue in np.flatnonzero(clear)]
        chosen = np.unique(np.linspace(0, len(negatives) - 1, min(len(negatives), NEGATIVE_BAGS)).astype(int))
        rows = positives + [negatives[i] for i in chosen]
        return pd.DataFrame(rows, columns=["positive", "broadcast", "cue", "first", "stop"]).reset_index(names="bag")

    def search(self, bags: pd.DataFrame, windows: WindowSource) -> pd.DataFrame:
        positives, negatives = _gather(bags, windows)
        if len(positives) < 2 or not len(negatives):
            return pd.DataFrame()
        scores = auc_scores(positives, negatives)
        shortlist = np.argsort(-scores, kind="stable")[: int(np.ceil(SHORTLIST * len(scores)))]
        return positives.candidates(np.sort(shortlist), scores, belief=1.0)

    def misvm(self, bags: pd.DataFrame, candidates: pd.DataFrame, windows: WindowSource) -> pd.DataFrame:
        from signmine.mining.misvm import MISVM  # scikit-learn takes a second to import, and only this step needs it

        positives, negatives = _gather(bags, windows)
        shortlist = positives.locate(candidates)
        distinct = np.unique(negatives.positions, return_index=True)[1]
        vectors, scores = positives.vectors[shortlist], candidates["score"].to_numpy()
        svm = MISVM(SVM_C).fit(vectors, positives.index[shortlist], negatives.vectors[distinct], scores)
        margins = svm.decision_function(vectors[svm.witnesses_])
        return positives.matches(shortlist[svm.witnesses_][margins > 0], expit(margins[margins > 0]), OFFSETS)


def _spans(cues: pd.DataFrame) -> np.ndarray:
    """For each cue, the frames in which a window's middle can lie."""
    rows = np.arange(len(cues))
    start, end = cues["start"].to_numpy(), np.maximum.accumulate(cues["end"].to_numpy())
    seconds = np.column_stack([start[np.maximum(rows - 1, 0)], end[np.minimum(rows + 1, len(cues) - 1)]])
    return np.round(seconds * FPS).astype(int) + np.array([1, -1]) * (WINDOW // 2)


def _gather(bags: pd.DataFrame, windows: WindowSource) -> tuple[Bags, Bags]:
    return Bags.gather(bags[bags["positive"]], windows), Bags.gather(bags[~bags["positive"]], windows)
