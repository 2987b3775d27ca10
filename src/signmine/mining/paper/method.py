"""The `paper` preset's steps. Values that the paper leaves open are named here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from signmine import tables
from signmine.mining.bags import Bags, WindowSource, best_of_each, distinct
from signmine.mining.paper.features import OFFSETS, WINDOW, describe, gate, hand_places
from signmine.mining.paper.search import auc_scores
from signmine.mining.recordings import Recording
from signmine.mining.variants import Classifier, describe_variants
from signmine.mining.whitening import Whitening, unit
from signmine.mining.windows import Windows
from signmine.series import spread
from signmine.signals import FPS
lazy from signmine.mining.misvm import MISVM

SHORTLIST = 0.2
WHITENING_WINDOWS = 20_000
RIDGE = 1.0  # 1,746 variances can't be told from a small corpus without it
MOST_SHARED = 0.25  # of its frames, that an instance may have in common with a better one
NEGATIVE_BAGS = 100  # more make the AUC steadier and the search slower
SVM_C = 1.0  # higher, and the SVM learns its first witnesses by heart
CHUNK = 5000  # windows described at a time; bounds memory


@dataclass
class Paper:
    whitening: Whitening
    stems: ClassVar[bool] = True
    gated: ClassVar[bool] = True

    @classmethod
    def learn(cls, sample: list[Recording], language: str, signer: str, archive: Iterable[Recording] = ()) -> Self:
        places = [hand_places(recording.joints) for recording in sample]
        frames = [gate(place, recording.mouth, cls.gated) for place, recording in zip(places, sample, strict=True)]
        step = sum(map(len, frames)) // WHITENING_WINDOWS + 1
        features = [describe(p, r.mouth.sift, f[::step]) for p, r, f in zip(places, sample, frames, strict=True)]
        return cls(Whitening.fit(np.concatenate(features), power=0.5, ridge=RIDGE))

    def mismatched(self) -> bool:
        return False

    def embed(self, recording: Recording, language: str) -> Windows:
        places = hand_places(recording.joints)
        frames = gate(places, recording.mouth, self.gated)
        chunks = np.array_split(frames, len(frames) // CHUNK + 1)
        vectors = [unit(self.whitening(describe(places, recording.mouth.sift, chunk))).astype("f2") for chunk in chunks]
        return Windows(frames, frames[:, None] + [OFFSETS.start, OFFSETS.stop], np.concatenate(vectors))

    def bags(
        self, mentions: pd.DataFrame, reviews: pd.DataFrame, cues: Mapping[str, pd.DataFrame], windows: WindowSource
    ) -> pd.DataFrame:
        """From the start of the previous cue to the end of the next (section 4.1). Negative ones lack the word."""
        positives, negatives = [], []
        for broadcast, table in cues.items():
            spans = _spans(table)
            own = mentions.loc[mentions["broadcast"] == broadcast, "cue"].to_numpy(int)
            positives += [(True, broadcast, cue, *spans[cue]) for cue in own]
            clear = ~np.isin(np.arange(len(spans)), [own - 1, own, own + 1])
            negatives += [(False, broadcast, cue, *spans[cue]) for cue in np.flatnonzero(clear)]
        rows = positives + [negatives[i] for i in spread(len(negatives), NEGATIVE_BAGS)]
        table = pd.DataFrame(rows, columns=["positive", "broadcast", "cue", "first", "stop"])
        return table.reset_index(names="bag").assign(token=0, tokens=0)

    def search(self, bags: pd.DataFrame, windows: WindowSource, clips: Sequence[Recording] = ()) -> pd.DataFrame:
        positives, negatives = _gather(bags, windows)
        if len(positives) < 2 or not len(negatives):
            return pd.DataFrame()
        shortlist, scores = self._shortlist(positives, negatives)
        return positives.candidates(bags[bags["positive"]], shortlist, variant=0, score=scores, belief=1.0)

    def misvm(
        self, bags: pd.DataFrame, candidates: pd.DataFrame, windows: WindowSource
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        positives, negatives = Bags.of_candidates(candidates, windows), Bags.between(bags[~bags["positive"]], windows)
        once = np.unique(negatives.positions, return_index=True)[1]
        scores = candidates["score"].to_numpy()
        svm = MISVM(SVM_C).fit(positives.vectors, positives.index, negatives.vectors[once], scores)
        margins = svm.decision_function(positives.vectors)
        chosen = _choose(candidates, svm.witnesses_, margins)
        matches = candidates.assign(confidence=expit(margins)).iloc[chosen]
        matches, classifiers = describe_variants(matches, positives.vectors[chosen], {0: svm})
        return matches, classifiers.assign(belief=1.0, signed=1.0, cutoff=0.0)

    def with_clips(self, classifiers: pd.DataFrame, clips: Sequence[Recording]) -> pd.DataFrame:
        """The published method uses no dictionary."""
        return classifiers

    def spotter(self, classifiers: pd.DataFrame) -> Callable[[Windows], pd.DataFrame]:
        """The published method looks only near mentions."""
        return lambda windows: tables.SPOTS.empty_table().to_pandas()

    def spot(
        self, bags: pd.DataFrame, classifiers: list[Classifier], windows: WindowSource
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        if not len(positives := Bags.between(bags := bags[bags["positive"]], windows)):
            return pd.DataFrame(), pd.DataFrame()
        margins = positives.vectors @ classifiers[0].weights + classifiers[0].bias
        best = best_of_each(margins, positives.index)
        candidates = positives.candidates(bags, best, variant=1, score=expit(margins[best]), belief=1.0)
        chosen = _choose(candidates, np.arange(len(best)), margins[best])
        return candidates, candidates.assign(confidence=candidates["score"], typical=False).iloc[chosen]

    def _shortlist(self, positives: Bags, negatives: Bags) -> tuple[np.ndarray, np.ndarray]:
        scores = auc_scores(positives, negatives)
        shortlist = np.sort(np.argsort(-scores, kind="stable")[: int(np.ceil(SHORTLIST * len(scores)))])
        return shortlist, scores[shortlist]


class PaperWithoutGate(Paper):
    """The paper's first ablation: windows are searched whether or not the mouth opens."""

    gated = False


class PaperWithoutSearch(Paper):
    """The paper's second ablation: the MI-SVM starts from all windows, each bag from the one nearest their mean."""

    def _shortlist(self, positives: Bags, negatives: Bags) -> tuple[np.ndarray, np.ndarray]:
        means = np.add.reduceat(positives.vectors, positives.starts)[positives.index]
        return np.arange(len(means)), (positives.vectors * means).sum(1)


def _choose(candidates: pd.DataFrame, best: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """Of each bag's `best` row, those that the MI-SVM scores as positive."""
    best = best[margins[best] > 0]
    return distinct(candidates, best[np.argsort(-margins[best], kind="stable")], MOST_SHARED)


def _spans(cues: pd.DataFrame) -> np.ndarray:
    """For each cue, the frames in which a window's middle can lie."""
    rows = np.arange(len(cues))
    start, end = cues["start"].to_numpy(), np.maximum.accumulate(cues["end"].to_numpy())
    seconds = np.column_stack([start[np.maximum(rows - 1, 0)], end[np.minimum(rows + 1, len(cues) - 1)]])
    return np.round(seconds * FPS).astype(int) + np.array([1, -1]) * (WINDOW // 2)


def _gather(bags: pd.DataFrame, windows: WindowSource) -> tuple[Bags, Bags]:
    return Bags.between(bags[bags["positive"]], windows), Bags.between(bags[~bags["positive"]], windows)
