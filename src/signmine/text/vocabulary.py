"""Text → the words to mine, and where each is mentioned."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from signmine.text.corpus import Run, Text

type Vocabulary = dict[str, list[Run]]  # each word with all the ways in which the text has it


def frequent_words(text: Text, most: int | None = None, fewest_mentions: int = 1) -> Vocabulary:
    ranked = list(text.ranked_words().items())
    return {word: list(runs) for word, runs in ranked[:most] if runs.total() >= fewest_mentions}


def forms_of(text: Text, runs: Iterable[Run]) -> list[str]:
    """A phrase's form is its parts joined by spaces."""
    return sorted({text.form_of(run) for run in runs})


def find_mentions(text: Text, vocabulary: Vocabulary) -> pd.DataFrame:
    """A row for each mention. `token` counts the forms before it in its broadcast."""
    words_of = defaultdict(list)
    for word, runs in vocabulary.items():
        for run in runs:
            words_of[run].append(word)
    lengths, rows = sorted(set(map(len, words_of))), []
    for broadcast, cues in text.cues.items():
        for length in lengths:
            for first, run in text.runs(broadcast, length):
                rows += [(word, broadcast, int(cues[first]), first, length) for word in words_of.get(run, ())]
    return pd.DataFrame(rows, columns=["word", "broadcast", "cue", "token", "tokens"])


def place_tokens(cues: pd.DataFrame) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Every form of a broadcast, its cue, and its time."""
    cue = np.repeat(np.arange(len(cues)), np.array([len(forms) for forms in cues["forms"]], int))
    return [form for forms in cues["forms"] for form in forms], cue, np.concatenate([[], *cues["times"]])
