"""What one round of learning goes through, and what it finds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from signmine.mining.bags import position
from signmine.mining.default.alignment import Aligner
from signmine.mining.default.collocates import habitual_neighbours
from signmine.mining.default.confidence import DECOY, Chance, add_decoys, comparable
from signmine.mining.default.describing import Describer
from signmine.mining.default.embedding import Embedding
from signmine.mining.default.lag import Lags, Timing
from signmine.mining.default.likelihood import Background, draw
from signmine.mining.default.metric import Examples
from signmine.mining.default.parameters import Parameters
from signmine.mining.default.pooling import Pooled
from signmine.mining.default.problem import Mention, Problem
from signmine.mining.default.prototypes import Neighbours, Prototypes
from signmine.mining.default.search import search
from signmine.mining.default.tokens import Tokens, first_tellings
from signmine.mining.mapped import Store
from signmine.mining.recordings import Recording
from signmine.mining.windows import Windows
from signmine.series import spread

FEWEST_MENTIONS, MOST_MENTIONS = 3, 30  # of a word that is searched; the second bounds the time
DECOY_MENTIONS = 5  # the fewest of a word that a decoy copies
BACKGROUND = 1000  # windows
LEAST_POSTERIOR = 0.02  # of a window that counts as part of an instance

# A row for each such window. `window` is its row in its broadcast, and `frame` and `position` are its middle.
# `mentions` counts those of its word that were searched and in view, and `searched` is the share that was searched.
FOUND = ["word", "variant", "broadcast", "token", "window", "frame", "position", "posterior", "mentions", "searched"]


@dataclass
class Corpus:
    """Broadcasts, or stretches of them, by name."""

    tokens: dict[str, Tokens]  # with the decoys
    pooled: Store[Pooled]
    windows: Store[Windows]  # as last aligned
    words: list[str]  # to search, commonest first
    copied: list[str]  # by the decoys
    mentions: dict[str, list[Mention]]
    drawn: pd.DataFrame  # the background's `broadcast`, `window` and `position`
    signs_seen: float

    @classmethod
    def gather(
        cls, parts: Iterable[tuple[Tokens, Recording]], describer: Describer, words: int, folder: Path | None = None
    ) -> Self:
        """Of the commonest `words`. With a folder, the windows are kept there and not in memory."""
        tokens, pooled = {}, Store(Pooled, folder)
        for text, recording in parts:
            tokens[recording.name] = text
            pooled[recording.name] = describer.pool(recording)
        counts = Counter({word: len(mentions) for word, mentions in _mentions(tokens).items()})
        commonest = [word for word, count in counts.most_common(words) if count >= FEWEST_MENTIONS]
        copied = [word for word in commonest if counts[word] >= DECOY_MENTIONS]
        tokens = add_decoys(tokens, copied)
        signs = {name: float(pooled[name].weights.sum()) for name in tokens}
        drawn = _draw_background(pooled, signs)
        return cls(
            tokens, pooled, Store(Windows, folder), commonest, copied, _mentions(tokens), drawn, sum(signs.values())
        )

    def align(
        self, embedding: Embedding, aligner: Aligner, timings: Mapping[str, Timing], usual: Timing
    ) -> dict[str, Lags]:
        lags = {}
        for name, tokens in self.tokens.items():
            windows = embedding.windows(self.pooled[name])
            self.windows[name], lags[name] = aligner(name, windows, tokens, timings.get(name, usual))
        return lags

    def search(self, aligner: Aligner, count: int, parameters: Parameters, variants: bool) -> Finds:
        """The `count` commonest words, and some decoys."""
        decoys = sorted(word for word in self.mentions if word.startswith(DECOY))[: max(count // 5, 1)]
        known, evidence, rows = aligner.prototypes, {}, []
        neighbours: dict[str, set[str]] = {}
        for word in self.words[:count] + decoys:
            mentions = [self.mentions[word][i] for i in spread(len(self.mentions[word]), MOST_MENTIONS)]
            source = self.windows.reader()
            problem = Problem.gather(mentions, source)
            negatives = problem.negatives(source, aligner.background)
            neighbours[word] = set(habitual_neighbours(mentions, lambda name: self.tokens[name].words)) - {word}
            claims = known.claims(known.numbers([word]), known.numbers(neighbours[word]))
            if not (finding := search(problem, negatives, claims, parameters, variants)):
                continue
            bags, sizes = problem.bags, ((1 - problem.unseen).sum(), len(mentions) / len(self.mentions[word]))
            evidence[word] = comparable(finding.evidence, len(bags))
            for variant, window in np.argwhere(finding.posterior > LEAST_POSTERIOR).tolist():
                name, token, _ = mentions[bags.kept[bags.index[window]]]
                place = bags.rows[window], bags.spans[window].sum() // 2, bags.positions[window]
                rows.append((word, variant, name, token, *place, finding.posterior[variant, window], *sizes))

        def evidence_of(words: list[str]) -> np.ndarray:
            return np.array([evidence[word] for word in words if word in evidence])

        chance = Chance.fit(evidence_of(self.copied), evidence_of(decoys))
        # While the lag is unknown few words stand out, and doubting all of them for it would keep it unknown.
        hopeful = replace(chance, signed_words=max(chance.signed_words, Chance.signed_words), matched=1.0)
        table = pd.DataFrame(rows, columns=FOUND)
        table["belief"] = table["word"].map({word: hopeful.belief(value) for word, value in evidence.items()})
        return Finds.of(self, table, neighbours, chance)

    def rows(self, table: pd.DataFrame) -> Pooled:
        """The features of each row's `broadcast` and `window`."""
        groups, windows = table.groupby("broadcast").indices, table["window"].to_numpy(int)
        nothing = self.pooled[next(iter(self.tokens))][windows[:0]]
        parts = [self.pooled[str(name)][windows[rows]] for name, rows in groups.items()]
        return Pooled.join([nothing, *parts])[np.argsort(np.concatenate([windows[:0], *groups.values()]))]


@dataclass
class Finds:
    """The instances of a round, with their features, so that they can be encoded again under a new metric."""

    table: pd.DataFrame  # the columns of `FOUND`, and `belief`
    rows: Pooled
    neighbours: Neighbours
    chance: Chance
    background: Pooled
    background_positions: np.ndarray
    signs_seen: float

    @classmethod
    def of(cls, corpus: Corpus, table: pd.DataFrame, neighbours: Neighbours, chance: Chance) -> Self:
        positions = corpus.drawn["position"].to_numpy(int)
        return cls(
            table, corpus.rows(table), neighbours, chance, corpus.rows(corpus.drawn), positions, corpus.signs_seen
        )

    @classmethod
    def none(cls, corpus: Corpus) -> Self:
        return cls.of(corpus, pd.DataFrame(columns=[*FOUND, "belief"]), {}, Chance())

    def aligner(self, embedding: Embedding) -> Aligner:
        parameters = embedding.parameters
        decoys = np.char.startswith(self.table["word"].to_numpy(str), DECOY)
        vectors = embedding.vectors(self.rows)
        prototypes = Prototypes.of(self.table, vectors, decoys, self.neighbours, parameters.same_sign)
        background = Background(self.background_positions, embedding.vectors(self.background), parameters.sharpness)
        return Aligner(prototypes, background)

    def teach(self, embedding: Embedding, metric: bool) -> Embedding:
        signs = self.table.groupby(["word", "variant"]).ngroup().to_numpy()
        mentions = self.table.groupby(["broadcast", "token", "variant"]).ngroup().to_numpy()
        weights = (self.table["posterior"] * self.table["belief"]).to_numpy(np.float32)
        return embedding.taught(self.rows, Examples(weights, signs, mentions), self.background, metric)


def _mentions(corpus: dict[str, Tokens]) -> dict[str, list[Mention]]:
    """Of each content word, without repeats."""
    mentions = defaultdict(list)
    tokens = ((word, name, token) for name, text in corpus.items() for token, word in enumerate(text.words.tolist()))
    is_first = first_tellings(np.concatenate([text.contexts for text in corpus.values()]))
    for word, name, token in compress(tokens, is_first):
        if word:
            mentions[word].append((name, token, 1))
    return mentions


def _draw_background(pooled: Store[Pooled], signs: dict[str, float]) -> pd.DataFrame:
    """`signs` is the number of them in each broadcast."""
    rows = []
    shares = Counter(draw(np.array(list(signs.values())), BACKGROUND).tolist())
    for number, name in enumerate(signs):
        windows = draw(pooled[name].weights, shares[number]) if shares[number] else np.zeros(0, int)
        positions = position(name, pooled[name].spans[windows].sum(1) // 2)
        rows += [(name, *pair) for pair in zip(windows, positions, strict=True)]
    return pd.DataFrame(rows, columns=["broadcast", "window", "position"])
