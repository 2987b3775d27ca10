"""The steps that mine words, each from one table of many words to the next."""

import logging
from collections.abc import Iterable, Iterator, Mapping

import pandas as pd
import pyarrow as pa

from signmine import tables
from signmine.mining.bags import WindowSource
from signmine.mining.method import Method
from signmine.throttle import Throttle

log = logging.getLogger(__name__)


def make_bags(
    model: Method,
    mentions: pd.DataFrame,
    reviews: pd.DataFrame,
    cues: Mapping[str, pd.DataFrame],
    windows: WindowSource,
) -> pd.DataFrame:
    reviewed, none = dict(list(reviews.groupby("word"))), reviews[:0]
    parts = ((word, model.bags(own, reviewed.get(word, none), cues, windows)) for word, own in _each("Bags", mentions))
    return _joined(parts, tables.BAGS)


def find_candidates(model: Method, bags: pd.DataFrame, windows: WindowSource) -> pd.DataFrame:
    return _joined(((word, model.search(own, windows)) for word, own in _each("Search", bags)), tables.CANDIDATES)


def train_classifiers(
    model: Method, bags: pd.DataFrame, candidates: pd.DataFrame, windows: WindowSource
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The matches and the classifiers."""
    bags_of = bags.groupby("word").get_group
    found = {word: model.misvm(bags_of(word), own, windows) for word, own in _each("MI-SVM", candidates)}
    return (
        _joined(((word, matches) for word, (matches, _) in found.items()), tables.MATCHES),
        _joined(((word, classifiers) for word, (_, classifiers) in found.items()), tables.CLASSIFIERS),
    )


def _each(title: str, table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    due, words = Throttle(), table.groupby("word")
    for number, (word, own) in enumerate(words, 1):
        if due():
            log.info("%s: %s (word %d of %d in its batch)", title, word, number, len(words))
        yield str(word), own


def _joined(parts: Iterable[tuple[str, pd.DataFrame]], schema: pa.Schema) -> pd.DataFrame:
    filled = [part.assign(word=word) for word, part in parts if len(part)]
    return pd.concat(filled, ignore_index=True)[schema.names] if filled else schema.empty_table().to_pandas()
