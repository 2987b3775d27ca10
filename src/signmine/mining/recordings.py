"""A broadcast's tables in memory, and the parts of an archive that the corpus model is learnt from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from signmine import tables
from signmine.paths import Tables
from signmine.series import running_sum, spread
from signmine.signals import FPS, Joints, Mouth, seen

SAMPLE_FRAMES = 2 * 3600 * FPS  # the most that `learn` holds in memory, to go through it again and again
SAMPLE_BROADCASTS = 1500
SHORTEST_STRETCH = 10 * 60 * FPS  # of a broadcast in the sample, so that it shows its lag
GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass
class Recording:
    """The tables of one broadcast."""

    name: str
    cues: pd.DataFrame
    joints: Joints
    mouth: Mouth
    first_frame: int = 0  # of the broadcast, where this is a stretch cut out of it
    timed: bool = True  # else the cues come from a transcript, and their times are guesses

    @classmethod
    def read(cls, name: str, paths: Tables) -> Self:
        cues = tables.read_frame(paths.cues, tables.CUES)
        timed = tables.kind_of_text(paths.cues) != tables.UNTIMED
        return cls(name, cues, tables.read_joints(paths.joints), tables.read_mouth(paths.mouth), timed=timed)

    def __getitem__(self, frames: slice) -> Self:
        """A stretch of it, with all the cues."""
        first_frame = self.first_frame + frames.start
        return replace(self, joints=self.joints[frames], mouth=self.mouth[frames], first_frame=first_frame)

    def in_view(self, hands: bool = True) -> np.ndarray:
        """For each frame, whether a hand is seen, or else the mouth."""
        return seen(self.joints.hands[:, :, 0]) if hands else np.isfinite(self.mouth.sift[:, 0])

    def best_stretch(self, frames: int, hands: bool) -> Self:
        """A copy of so many frames and their cues, in which the most cues start with the signer in view."""
        if frames >= len(self.joints):
            return self
        starts = (self.cues["start"].to_numpy(float) * FPS).astype(int)
        cues_at = np.bincount(starts.clip(0, len(self.joints)), minlength=len(self.joints) + 1)[:-1]
        sums = running_sum(self.in_view(hands) * (cues_at + 1e-3))
        first = int((sums[frames:] - sums[:-frames]).argmax())
        cues = self.cues[(first <= starts) & (starts < first + frames)].reset_index(drop=True)
        rows = np.arange(first, first + frames)
        return type(self)(self.name, cues, self.joints[rows], self.mouth[rows], first, self.timed)


def read_sample(paths: Mapping[str, Tables], signer: str) -> tuple[list[Recording], Iterator[Recording]]:
    """A bounded sample and, unless that is all there is, every broadcast, each read when it is asked for."""
    lengths = {name: tables.count_rows(paths[name].joints) for name in paths}
    chosen = choose_sample(lengths)
    sample = [
        Recording.read(name, paths[name]).best_stretch(count, signer == "hands") for name, count in chosen.items()
    ]
    return sample, (Recording.read(name, paths[name]) for name in (scattered(list(paths)) if chosen != lengths else []))


def choose_sample(lengths: Mapping[str, int]) -> dict[str, int]:
    """How many frames of which broadcasts to learn from."""
    names = sorted(lengths)
    for count in range(min(len(names), SAMPLE_BROADCASTS), 0, -1):
        chosen = [names[i] for i in spread(len(names), count)]
        if sum(min(lengths[name], SHORTEST_STRETCH) for name in chosen) <= SAMPLE_FRAMES:
            break
    sample, left = {}, SAMPLE_FRAMES
    for done, name in enumerate(sorted(chosen, key=lambda name: lengths[name])):
        sample[name] = min(lengths[name], left // (len(chosen) - done))
        left -= sample[name]
    return dict(sorted(sample.items()))


def scattered(names: list[str]) -> list[str]:
    """In an order in which the first few, however many, are spread evenly over the sorted names."""
    names = sorted(names)
    return [names[i] for i in np.argsort(np.arange(len(names)) * GOLDEN_RATIO % 1, kind="stable")]
