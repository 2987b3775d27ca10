"""The steps that mine words, each from one table of many words to the next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from signmine import progress, tables
from signmine.mining.bags import WindowSource
from signmine.mining.method import Method
from signmine.mining.recordings import Recording
from signmine.mining.variants import Classifier

type Clips = Mapping[str, Sequence[Recording]]  # a dictionary's, by word
NO_CLIPS: Clips = frozendict()


def make_bags(
    model: Method,
    mentions: pd.DataFrame,
    lessons: pd.DataFrame,
    cues: Mapping[str, pd.DataFrame],
    windows: WindowSource,
) -> pd.DataFrame:
    reviewed, none = dict(list(lessons.groupby("word"))), lessons[:0]
    parts = ((word, model.bags(own, reviewed.get(word, none), cues, windows)) for word, own in _each(mentions))
    return _joined(parts, tables.BAGS)


def find_candidates(model: Method, bags: pd.DataFrame, windows: WindowSource, clips: Clips = NO_CLIPS) -> pd.DataFrame:
    parts = ((word, model.search(rows, windows, clips.get(word, ()))) for word, rows in _each(bags))
    return _joined(parts, tables.CANDIDATES)


def train_classifiers(
    model: Method, bags: pd.DataFrame, candidates: pd.DataFrame, windows: WindowSource, clips: Clips = NO_CLIPS
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The matches and the classifiers."""
    bags_of = bags.groupby("word").get_group
    found = {word: model.misvm(bags_of(word), own, windows) for word, own in _each(candidates)}
    for word, word_clips in clips.items():
        matches, classifiers = found.get(word, (pd.DataFrame(), pd.DataFrame()))
        found[word] = matches, model.with_clips(classifiers, word_clips)
    return _joined_pairs(found, tables.MATCHES, tables.CLASSIFIERS)


def spot_words(
    model: Method, bags: pd.DataFrame, classifiers: pd.DataFrame, windows: WindowSource
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The candidates and the matches in a newcomer."""
    saved = defaultdict(list)
    for row in classifiers.to_dict("records"):
        saved[row["word"]].append(Classifier(**row))
    found = {str(word): model.spot(own, saved[word], windows) for word, own in bags.groupby("word")}
    return _joined_pairs(found, tables.CANDIDATES, tables.MATCHES)


def _each(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    words = table.groupby("word")
    for number, (word, own) in enumerate(words):
        progress.tell(number, words.ngroups)
        yield str(word), own


def _joined_pairs(
    pairs: dict[str, tuple[pd.DataFrame, pd.DataFrame]], first: pa.Schema, second: pa.Schema
) -> tuple[pd.DataFrame, pd.DataFrame]:
    firsts, seconds = ([(word, pair[side]) for word, pair in pairs.items()] for side in (0, 1))
    return _joined(firsts, first), _joined(seconds, second)


def _joined(parts: Iterable[tuple[str, pd.DataFrame]], schema: pa.Schema) -> pd.DataFrame:
    if not (filled := {word: part for word, part in parts if len(part)}):
        return schema.empty_table().to_pandas()
    words = np.repeat(np.array(list(filled), object), [len(part) for part in filled.values()])
    return pd.concat(filled.values(), ignore_index=True).assign(word=pd.array(words, "str"))[schema.names]
