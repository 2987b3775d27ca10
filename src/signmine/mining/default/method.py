"""The default preset's steps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit

from signmine.mining.bags import FRAME_BITS, Bags, WindowSource, best_of_each, position
from signmine.mining.default.borders import MOUTHED, fit_extent
from signmine.mining.default.embedding import Embedding
from signmine.mining.default.lag import LAG_DOUBT, SCATTER, TYPICAL_LAG, Prototypes, fit_lag
from signmine.mining.default.search import BAG_SPREADS, Finding, normalisers, search
from signmine.mining.method import Recording
from signmine.mining.whitening import unit
from signmine.mining.windows import Windows
from signmine.signals import FPS
from signmine.text.vocabulary import find_mentions, frequent_words, listed_words

BACKGROUND = 3000  # windows
LEARNT_WORDS, LEARNT_MENTIONS, FEWEST_MENTIONS = 200, 40, 5  # the first two bound the cost of learning
DECOYS = 60
CHANCE_QUANTILE = 0.9
WORD_ORDER = 0.2  # of a cue's length, by which a sign strays because the two languages order words differently
SHORTLISTED = 0.002  # posterior of a window
SIGNED_BAG, KEPT = 0.5, 0.35  # posterior of a bag that trains the MI-SVM, and of an instance that is reported
SAME_SIGN = 6  # frames; windows this close share the probability of one instance
SVM_C = 100.0  # accuracy hardly depends on it, and lower values train more slowly


@dataclass
class Background:
    """Windows drawn from the whole corpus."""

    positions: np.ndarray
    vectors: np.ndarray

    def outside(self, bags: Bags) -> np.ndarray:
        """A word's negative bag. Where its positive bags cover most of the corpus, the whole has to serve."""
        outside = ~np.isin(self.positions, bags.positions)
        return self.vectors[outside] if outside.mean() > 0.15 else self.vectors


@dataclass
class Default:
    embedding: Embedding
    background: Background
    prototypes: Prototypes
    chance: float  # evidence that words reach when their mentions are put in the wrong places

    @classmethod
    def learn(cls, sample: list[Recording], language: str, signer: str) -> Self:
        """Search the sample's commonest words under a broad prior, fit the lags to what is found, and search again."""
        rng = np.random.default_rng(0)
        embedding = Embedding.fit(sample, signer)
        cues = {recording.name: recording.cues for recording in sample}
        windows = {r.name: Windows(*embedding(r), lag=np.full(len(r.cues), TYPICAL_LAG)) for r in sample}
        background = _draw_background(windows, rng)
        sentences = (forms for table in cues.values() for forms in table["forms"])
        mentions = find_mentions(cues, frequent_words(sentences, language, False, LEARNT_WORDS, FEWEST_MENTIONS))
        some = mentions.sample(frac=1, random_state=0).groupby("word").head(LEARNT_MENTIONS).sort_index()

        prototypes = _learn_prototypes(some, windows, background, LAG_DOUBT)
        for name, own in mentions[mentions["word"].isin(prototypes.words)].groupby("broadcast"):
            windows[name].lag[:] = fit_lag(own, windows[name], prototypes)
        prototypes = _learn_prototypes(some, windows, background, SCATTER)
        return cls(embedding, background, prototypes, _chance(some, windows, background, rng))

    def embed(self, recording: Recording, language: str) -> Windows:
        windows = Windows(*self.embedding(recording), lag=np.zeros(len(recording.cues)))
        vocabulary = listed_words(recording.cues["forms"], language, False, self.prototypes.words.tolist())
        windows.lag[:] = fit_lag(find_mentions({recording.name: recording.cues}, vocabulary), windows, self.prototypes)
        return windows

    def bags(self, mentions: pd.DataFrame, cues: Mapping[str, pd.DataFrame], windows: WindowSource) -> pd.DataFrame:
        return _positive_bags(mentions, windows, SCATTER)

    def search(self, bags: pd.DataFrame, windows: WindowSource) -> pd.DataFrame:
        positives = Bags.gather(bags, windows)
        if (finding := _search(positives, self.background)) is None:
            return pd.DataFrame()
        shortlist = np.flatnonzero(finding.posterior > SHORTLISTED)
        return positives.candidates(shortlist, finding.posterior, belief=expit(finding.evidence - self.chance))

    def misvm(self, bags: pd.DataFrame, candidates: pd.DataFrame, windows: WindowSource) -> pd.DataFrame:
        """The MI-SVM, trained on the bags that the search takes to be signed, places the sign in each bag."""
        from signmine.mining.misvm import MISVM  # scikit-learn takes a second to import, and only this step needs it

        positives = Bags.gather(bags, windows)
        shortlist, posterior = positives.locate(candidates), candidates["score"].to_numpy()
        index, frames = positives.index[shortlist], positives.frames[shortlist]
        # A sign's probability is spread over the windows that overlap it.
        keys, running = index << FRAME_BITS | frames, np.append(0, np.cumsum(posterior))
        first, stop = np.searchsorted(keys, [keys - SAME_SIGN, keys + SAME_SIGN + 1])
        mass = running[stop] - running[first]
        signed = mass > SIGNED_BAG
        if not signed.any():
            return pd.DataFrame()
        vectors = positives.vectors[shortlist]
        svm = MISVM(SVM_C).fit(vectors[signed], index[signed], self.background.outside(positives), posterior[signed])
        kept = np.flatnonzero(mass > KEPT)
        best = kept[best_of_each(svm.decision_function(vectors[kept]), index[kept])]
        chosen, chances = shortlist[best], mass[best].clip(max=1)
        broadcasts = positives.column("broadcast")[chosen]
        extent = fit_extent(broadcasts, frames[best], chances, windows) if self.embedding.by_hands else MOUTHED
        return positives.matches(chosen, chances * candidates["belief"].to_numpy()[best], extent)


def _positive_bags(mentions: pd.DataFrame, windows: WindowSource, scatter: float) -> pd.DataFrame:
    """For each mention, the stretch around its time plus the lag."""
    lags = [windows(broadcast).lag[cue] for broadcast, cue in zip(mentions["broadcast"], mentions["cue"], strict=True)]
    middle = (mentions["time"].to_numpy() + lags) * FPS
    reach = BAG_SPREADS * np.hypot(scatter, WORD_ORDER * mentions["cue_length"].to_numpy()) * FPS
    first, stop = np.round([middle - reach, middle + reach]).astype(int)
    return mentions[["broadcast", "cue"]].assign(bag=np.arange(len(mentions)), positive=True, first=first, stop=stop)


def _search(bags: Bags, background: Background) -> Finding | None:
    return search(bags, background.outside(bags)) if len(bags) > 1 else None


def _draw_background(windows: Mapping[str, Windows], rng: np.random.Generator) -> Background:
    positions = np.concatenate([position(name, own.frames) for name, own in windows.items()])
    drawn = np.sort(rng.permutation(len(positions))[:BACKGROUND])
    return Background(positions[drawn], np.concatenate([own.vectors for own in windows.values()])[drawn])


def _learn_prototypes(
    mentions: pd.DataFrame, windows: Mapping[str, Windows], background: Background, scatter: float
) -> Prototypes:
    found = {}
    for word, own in mentions.groupby("word"):
        bags = Bags.gather(_positive_bags(own, windows.__getitem__, scatter), windows.__getitem__)
        if (finding := _search(bags, background)) and finding.evidence > 0:
            found[word] = unit(finding.posterior @ bags.vectors)
    vectors = np.array(list(found.values()), np.float32).reshape(len(found), background.vectors.shape[1])
    return Prototypes(np.array(list(found), str), vectors, normalisers(vectors, background.vectors))


def _chance(
    mentions: pd.DataFrame, windows: Mapping[str, Windows], background: Background, rng: np.random.Generator
) -> float:
    """Every word gets a best guess, signed or not. Decoys, made of misplaced mentions, show how good it can look."""
    decoys = mentions.assign(word=rng.permutation(mentions["word"].to_numpy(copy=True)))
    decoys["time"] += rng.choice([-1, 1], len(decoys)) * rng.uniform(10, 20, len(decoys))
    evidence = []
    for _, own in list(decoys.groupby("word"))[:DECOYS]:
        bags = Bags.gather(_positive_bags(own, windows.__getitem__, SCATTER), windows.__getitem__)
        if finding := _search(bags, background):
            evidence.append(finding.evidence)
    return float(np.quantile(evidence, CHANCE_QUANTILE)) if evidence else 0.0
