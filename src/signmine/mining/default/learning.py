"""Learn the corpus model in rounds: fit the subtitles to the signing, search, and learn from the finds.

All rounds but the last go through a bounded sample. The last goes through the archive, one broadcast at a time, and
keeps their windows on disk.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from signmine import progress
from signmine.mining.default.alignment import Aligner
from signmine.mining.default.confidence import Chance
from signmine.mining.default.describing import Describer
from signmine.mining.default.first_lag import guess_lags
from signmine.mining.default.lag import Timing
from signmine.mining.default.parameters import Parameters
from signmine.mining.default.rounds import Corpus, Finds
from signmine.mining.default.timing import refit_timing
from signmine.mining.default.tokens import Tokens
from signmine.mining.recordings import Recording
from signmine.signals import FPS

# Early rounds search the commonest words for one sign each, to find the lag. Late ones search more words, with their
# variants, and only those teach the metric: taught two variants as one sign, it would never tell them apart again.
ROUNDS, EARLY_ROUNDS = 4, 2
EARLY_WORDS, LATE_WORDS = 200, 1000
ENOUGH_MENTIONS = 10  # once LATE_WORDS words have so many, more of the archive would teach little
MOST_HOURS = 100  # for text that never has so many words, as forecasts don't


@dataclass
class CorpusModel:
    parameters: Parameters
    describer: Describer
    aligner: Aligner
    timing: Timing
    chance: Chance
    signs: float  # about how many were seen


def learn_corpus(
    sample: list[Recording], archive: Iterable[Recording], language: str, by_hands: bool, parameters: Parameters
) -> CorpusModel:
    """`archive` is empty if the sample is all there is."""
    describer = Describer.fit(sample, by_hands, parameters)
    corpus = Corpus.gather(((Tokens.of(recording, language), recording) for recording in sample), describer, LATE_WORDS)
    finds, timing = Finds.none(corpus), Timing()
    timings = {name: Timing(lags) for name, lags in _guess_lags(corpus, finds, describer).items()}
    with TemporaryDirectory(prefix="signmine-") as folder:
        for number in progress.each(range(ROUNDS)):
            late = number >= EARLY_ROUNDS
            aligner = finds.aligner(describer.embedding)
            if number == ROUNDS - 1 and (first := next(further := _until_enough(archive, language), None)):
                corpus, timings = Corpus.gather(chain([first], further), describer, LATE_WORDS, Path(folder)), {}
            lags = corpus.align(describer.embedding, aligner, timings, timing)
            finds = corpus.search(aligner, LATE_WORDS if late else EARLY_WORDS, parameters, variants=late)
            if number and len(finds.table):  # the first round's finds are mostly wrong, as the lag is unknown
                timing, timings = refit_timing(timing, finds.table, corpus.tokens, lags), {}
                describer = replace(describer, embedding=finds.teach(describer.embedding, metric=late))
    return CorpusModel(
        parameters, describer, finds.aligner(describer.embedding), timing, finds.chance, finds.signs_seen
    )


def _guess_lags(corpus: Corpus, finds: Finds, describer: Describer) -> dict[str, np.ndarray]:
    windows = {name: describer.embedding.windows(corpus.pooled[name]) for name in corpus.tokens}
    times = {name: tokens.expected(Timing()) for name, tokens in corpus.tokens.items()}
    words = ([(name, times[name][token]) for name, token, _ in corpus.mentions[word]] for word in corpus.words)
    return guess_lags(islice(words, EARLY_WORDS), windows, finds.aligner(describer.embedding).background)


def _until_enough(archive: Iterable[Recording], language: str) -> Iterator[tuple[Tokens, Recording]]:
    counts: Counter[str] = Counter()
    hours = 0.0
    for recording in archive:
        tokens = Tokens.of(recording, language)
        yield tokens, recording
        counts.update(tokens.words[tokens.competes].tolist())
        hours += len(recording.joints) / FPS / 3600
        if hours >= MOST_HOURS or sum(count >= ENOUGH_MENTIONS for count in counts.values()) >= LATE_WORDS:
            return
