"""The subtitles as one row of tokens, each of which may have a sign."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Self

import numpy as np

from signmine.mining.default.lag import Timing
from signmine.mining.recordings import Recording
from signmine.signals import FPS
from signmine.text.corpus import Text
from signmine.text.vocabulary import place_tokens

LINGERING = 2.0  # seconds after its last word, beyond which a cue is only left on screen
CONTEXT = 4  # forms to either side that are the same in a rerun


@dataclass
class Tokens:
    """The forms in a broadcast's cues, in order. Times are in frames."""

    words: np.ndarray  # in lower case, on which broadcasts agree; empty for a function word
    cue: np.ndarray
    offsets: np.ndarray  # from the middle of the cue
    competes: np.ndarray
    contexts: np.ndarray  # a hash of the forms around it, or 0 if they are too few to tell a repeat by
    cue_spans: np.ndarray  # (cues, 2)
    recorded: np.ndarray  # the recording's first frame, and the one after its last
    timed: bool = True  # else the cues are a transcript's, spread evenly

    @classmethod
    def of(cls, recording: Recording, language: str) -> Self:
        cues, recorded = recording.cues, recording.first_frame + np.array([0, len(recording.joints)])
        forms, cue, times = place_tokens(cues)
        words = np.strings.lower(Text({"": cues}, language).content_words(""))
        spans = cues[["start", "end"]].to_numpy(float) * FPS
        said = np.array([own[-1] + LINGERING if len(own) else np.inf for own in cues["times"]]) * FPS
        spans[:, 1] = np.minimum(spans[:, 1], said)
        around = (forms[max(token - CONTEXT, 0) : token + CONTEXT + 1] for token in range(len(forms)))
        contexts = [
            int.from_bytes(sha256(" ".join(own).encode()).digest()[:7]) if len(own) > CONTEXT else 0 for own in around
        ]
        offsets = times * FPS - spans.mean(1)[cue]
        return cls(words, cue, offsets, words != "", np.array(contexts, int), spans, recorded, recording.timed)

    @property
    def cue_lengths(self) -> np.ndarray:
        return np.diff(self.cue_spans)[self.cue, 0]

    def expected(self, timing: Timing) -> np.ndarray:
        """Where each token's sign would be without lag."""
        return self.cue_spans.mean(1)[self.cue] + timing.order * self.offsets


def first_tellings(contexts: np.ndarray) -> np.ndarray:
    """Whether each mention is the first with its context.

    In a rerun or a repeated headline all signs recur, not only the word's, so a repeat is no evidence.
    """
    first = contexts == 0
    first[np.unique(contexts, return_index=True)[1]] = True
    return first
