"""The two steps that need no text, run over a recording: proposing its windows, and encoding them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signmine.mining.default.embedding import Embedding
from signmine.mining.default.frames import Frames
from signmine.mining.default.parameters import Parameters
from signmine.mining.default.pooling import Pooled
from signmine.mining.default.proposals import Proposer
from signmine.mining.recordings import Recording
from signmine.mining.windows import Windows
from signmine.series import spread
from signmine.signals import FPS

STRETCH, OVERLAP = 480 * FPS, 20 * FPS  # frames at a time, which bounds memory; the furthest that a feature looks
FITTING_FRAMES, FITTING_STRETCH = 30 * 60 * FPS, 60 * FPS  # that show which features vary in a corpus; in one piece


@dataclass
class Describer:
    proposer: Proposer
    embedding: Embedding

    @classmethod
    def fit(cls, sample: list[Recording], by_hands: bool, parameters: Parameters) -> Self:
        frames = [Frames.of(stretch.joints, stretch.mouth) for stretch in _fitting_stretches(sample, by_hands)]
        proposer = Proposer.fit(frames, by_hands, parameters)
        return cls(proposer, Embedding.fit(frames, list(map(proposer, frames)), by_hands, parameters))

    def __call__(self, recording: Recording) -> Windows:
        return self.embedding.windows(self.pool(recording))

    def pool(self, recording: Recording) -> Pooled:
        """In stretches that overlap. Each gives the windows whose middle lies in its own part."""
        parts = []
        for start in range(0, max(len(recording.joints), 1), STRETCH):
            first = max(start - OVERLAP, 0)
            stretch = recording[first : start + STRETCH + OVERLAP]
            frames = Frames.of(stretch.joints, stretch.mouth)
            pooled = self.embedding.pooling(frames, self.proposer(frames))
            middles = first + pooled.spans.sum(1) // 2
            pooled.spans += stretch.first_frame
            parts.append(pooled[(start <= middles) & (middles < start + STRETCH)])
        return Pooled.join(parts)


def _fitting_stretches(sample: list[Recording], by_hands: bool) -> list[Recording]:
    """Spread over those in which somebody is seen."""
    stretches = [
        recording[first : first + FITTING_STRETCH]
        for recording in sample
        for first in range(0, max(len(recording.joints), 1), FITTING_STRETCH)
    ]
    stretches = [stretch for stretch in stretches if stretch.in_view(by_hands).any()] or stretches[:1]
    mean_length = np.mean([len(stretch.joints) for stretch in stretches])
    return [stretches[number] for number in spread(len(stretches), round(FITTING_FRAMES / max(mean_length, 1)))]
