"""The default preset's steps."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from signmine.mining.bags import Bags, WindowSource
from signmine.mining.default import dictionary
from signmine.mining.default.anchors import Reviewed, is_review, with_reviews
from signmine.mining.default.choice import choose, recognise
from signmine.mining.default.collocates import habit_evidence, habitual_neighbours, specificity
from signmine.mining.default.confidence import comparable
from signmine.mining.default.finding import Query
from signmine.mining.default.learning import CorpusModel, learn_corpus
from signmine.mining.default.likelihood import Background, prototypes_of
from signmine.mining.default.parameters import Parameters
from signmine.mining.default.problem import Mention, Problem
from signmine.mining.default.prototypes import Claims
from signmine.mining.default.repeats import Barred, Found, Repeats
from signmine.mining.default.search import search, signed_share
from signmine.mining.default.spotting import Spotter
from signmine.mining.default.tokens import Tokens, first_tellings
from signmine.mining.recordings import Recording
from signmine.mining.variants import Classifier
from signmine.mining.windows import Windows
from signmine.series import spread

SEARCHED_BAGS = 100  # of a frequent word. The signs found in them are then looked for in the rest.
BAGS_AT_A_TIME = 200  # bounds memory
BORROWED = 0.5  # the factor on the belief in a sign that a habitual neighbour owns
SHORTLISTED = 0.003  # posterior of a window


@dataclass
class Default:
    corpus: CorpusModel
    stems: ClassVar[bool] = False

    @classmethod
    def learn(
        cls,
        sample: list[Recording],
        language: str,
        signer: str,
        archive: Iterable[Recording] = (),
        parameters: Parameters | None = None,
    ) -> Self:
        return cls(learn_corpus(sample, archive, language, signer == "hands", parameters or Parameters()))

    def mismatched(self) -> bool:
        return self.corpus.chance.matched < 0.5

    def embed(self, recording: Recording, language: str) -> Windows:
        model = self.corpus
        windows = model.describer(recording)
        windows, _ = model.aligner(recording.name, windows, Tokens.of(recording, language), model.timing)
        return replace(windows, vectors=windows.vectors.astype(np.float16))

    def bags(
        self, mentions: pd.DataFrame, reviews: pd.DataFrame, cues: Mapping[str, pd.DataFrame], windows: WindowSource
    ) -> pd.DataFrame:
        """A bag is its tokens' priors; `first` and `stop` say how far they reach. `search` draws the negative bag."""
        stretches = []
        for broadcast, token, count in _mentions(mentions):
            own = windows(broadcast)
            frames = own.frames[own.reach[token : token + count, 0].min() : own.reach[token : token + count, 1].max()]
            stretches.append((frames[0], frames[-1] + 1) if len(frames) else (0, 0))
        first, stop = np.array(stretches).T
        columns = {name: mentions[name].to_numpy() for name in ("broadcast", "cue", "token", "tokens")}
        bags = pd.DataFrame(columns | {"bag": np.arange(len(first)), "positive": True, "first": first, "stop": stop})
        return with_reviews(bags, reviews, windows) if len(reviews) else bags

    def search(self, bags: pd.DataFrame, windows: WindowSource, clips: Sequence[Recording] = ()) -> pd.DataFrame:
        model, reviews, bags = self.corpus, bags[is_review(bags)], bags[~is_review(bags)]
        known_sign = Query.of_several(model, clips)
        anchors, bags = reviews[reviews["positive"]], bags[bags["stop"] > bags["first"]]
        if len(bags) + len(anchors) < (1 if known_sign else 2):
            return pd.DataFrame()
        reviewed = Reviewed.of(reviews, windows)
        chosen = spread(len(anchors), SEARCHED_BAGS)
        contexts = np.array([windows(broadcast).contexts[token] for broadcast, token, _ in _mentions(bags)], int)
        first = np.flatnonzero(first_tellings(contexts))
        searched = np.isin(np.arange(len(bags)), first[spread(len(first), SEARCHED_BAGS)])
        problem = Problem.gather(
            _mentions(bags[searched]), windows, reviewed.barred, [reviewed.anchors[i] for i in chosen]
        )
        negatives = problem.negatives(windows, self._background(reviewed))
        claims = self._claims(_mentions(bags[searched]), windows, overruled=len(anchors) > 0)
        finding, belief = search(problem, negatives, claims, model.parameters), 0.0
        if finding:
            habit = habit_evidence(_mentions(bags[searched]), finding, windows, negatives) * len(problem.bags)
            belief = model.chance.belief(comparable(finding.evidence - habit, len(problem.bags)))
            belief *= specificity(problem, finding.posterior, model.aligner.background, model.signs / max(len(bags), 1))
            belief = reviewed.belief(belief * BORROWED if finding.borrowed else belief)
        if known_sign and len(problem.bags):
            finding, belief = dictionary.consult(known_sign, problem, negatives, finding, belief)
        if not finding:
            return pd.DataFrame()
        parts = [
            _candidates(pd.concat([bags[searched], anchors.iloc[chosen]]), problem.bags, finding.posterior, belief)
        ]
        for rest in _in_parts(bags[~searched]):
            if len((further := Problem.gather(_mentions(rest), windows, reviewed.barred)).bags):
                parts.append(_candidates(rest, further.bags, finding.apply(further, negatives), belief))
        repeats = Repeats.of(problem.bags, finding.posterior, model.aligner.prototypes.signs, model.parameters)
        repeats.confirmed = len(anchors) > 0
        return _with_repeats(pd.concat(parts), repeats, bags, windows, negatives, reviewed.barred)

    def misvm(
        self, bags: pd.DataFrame, candidates: pd.DataFrame, windows: WindowSource
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        background = self._background(Reviewed.of(bags[~bags["positive"]], windows))
        is_anchor = candidates["bag"].isin(bags.loc[is_review(bags), "bag"]).to_numpy()
        matches, classifiers = choose(candidates, Bags.of_candidates(candidates, windows), background, is_anchor)
        signed = signed_share(candidates["score"].to_numpy().sum(), (bags["positive"] & (bags["stop"] > 0)).sum())
        return matches, classifiers.assign(signed=signed)

    def with_clips(self, classifiers: pd.DataFrame, clips: Sequence[Recording]) -> pd.DataFrame:
        known_sign = Query.of_several(self.corpus, clips)
        return dictionary.with_clips(classifiers, known_sign, self.corpus) if known_sign else classifiers

    def spot(
        self, bags: pd.DataFrame, classifiers: list[Classifier], windows: WindowSource
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Instances that had nothing in common give no prototype, and are not looked for."""
        model, reviews, bags = self.corpus, bags[is_review(bags)], bags[~is_review(bags)]
        variants = [classifier for classifier in classifiers if classifier.prototype.any()]
        barred = Reviewed.of(reviews, windows).barred if len(reviews) else {}
        if not variants or bags.empty or not len((problem := Problem.gather(_mentions(bags), windows, barred)).bags):
            return pd.DataFrame(), pd.DataFrame()
        belief, signed = variants[0].belief, variants[0].signed
        counts = np.array([variant.support / belief for variant in variants], np.float32)
        means = np.array([variant.prototype for variant in variants])
        negatives = problem.negatives(windows, model.aligner.background)
        posterior = problem.posterior(prototypes_of(means, counts), counts, signed, negatives)
        if (candidates := _candidates(bags, problem.bags, posterior, belief)).empty:
            return candidates, candidates
        typical = np.array([variant.likeness for variant in variants])
        repeats = Repeats(
            means, signed * counts / counts.sum(), typical, model.aligner.prototypes.signs, model.parameters
        )
        candidates = _with_repeats(candidates, repeats, bags[bags["stop"] > bags["first"]], windows, negatives, barred)
        return candidates, recognise(candidates, Bags.of_candidates(candidates, windows), variants)

    def spotter(self, classifiers: pd.DataFrame) -> Spotter:
        return Spotter.of(self.corpus, classifiers)

    def _claims(self, mentions: list[Mention], windows: WindowSource, overruled: bool) -> Claims:
        """A reviewer's word goes before any other word's claim."""
        known = self.corpus.aligner.prototypes
        if overruled:
            return known.claims(known.owners, known.owners)
        itself = np.concatenate([windows(name).words[token : token + count] for name, token, count in mentions])
        return known.claims(itself, np.array(habitual_neighbours(mentions, lambda name: windows(name).words)))

    def _background(self, reviewed: Reviewed) -> Background:
        return self.corpus.aligner.background.extended(reviewed.rejected.positions, reviewed.rejected.vectors)


def _candidates(table: pd.DataFrame, bags: Bags, posterior: np.ndarray, belief: float) -> pd.DataFrame:
    """`posterior` is (variants, windows), and `table` has the bags' rows of `tables.BAGS`."""
    scores = posterior.sum(0)
    chosen = np.flatnonzero(scores > SHORTLISTED)
    return bags.candidates(table, chosen, variant=posterior.argmax(0)[chosen], score=scores[chosen], belief=belief)


def _with_repeats(
    candidates: pd.DataFrame,
    repeats: Repeats,
    bags: pd.DataFrame,
    windows: WindowSource,
    negatives: Background,
    barred: Barred,
) -> pd.DataFrame:
    if candidates.empty:
        return candidates
    parts, belief = [candidates], candidates["belief"].iloc[0]
    found = Found(Bags.of_candidates(candidates, windows).positions, candidates["score"].to_numpy())
    for mentions in _in_parts(bags):
        parts.append(_candidates(mentions, *repeats.find(mentions, found, windows, negatives, barred), belief))
    return pd.concat(part for part in parts if len(part)).sort_values("bag", kind="stable")


def _in_parts(bags: pd.DataFrame) -> list[pd.DataFrame]:
    return [bags[first : first + BAGS_AT_A_TIME] for first in range(0, len(bags), BAGS_AT_A_TIME)]


def _mentions(table: pd.DataFrame) -> list[Mention]:
    return list(zip(*(table[name].tolist() for name in ("broadcast", "token", "tokens")), strict=True))
