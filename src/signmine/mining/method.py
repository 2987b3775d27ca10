"""What a preset must provide. The workflow has a rule for each step."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self, get_type_hints

import numpy as np
import pandas as pd

from signmine import tables
from signmine.mining.bags import WindowSource, spread
from signmine.mining.variants import Classifier
from signmine.mining.windows import Windows
from signmine.paths import Results
from signmine.signals import FPS, Joints, Mouth
from signmine.storing import replacing

SAMPLE_FRAMES = 2 * 3600 * FPS  # the most that `learn` looks at, which bounds its time and memory
SAMPLE_BROADCASTS = 1500


@dataclass
class Recording:
    """The tables of one broadcast."""

    name: str
    cues: pd.DataFrame
    joints: Joints
    mouth: Mouth
    first_frame: int = 0  # of the broadcast, where this is a stretch cut out of it

    @classmethod
    def read(cls, results: Results, name: str, frames: int | None = None) -> Self:
        """All of it, or at most this many frames from around the middle cue."""
        cues, first, stop = tables.read_frame(results.cues(name), tables.CUES), 0, None
        if frames and frames < (length := tables.count_rows(results.joints(name))):
            middle = round(cues["start"].median() * FPS) if len(cues) else 0
            first = int(np.clip(middle - frames // 2, 0, length - frames))
            stop = first + frames
            cues = cues[cues["start"].between(first / FPS, stop / FPS)].reset_index(drop=True)
        joints = tables.read_joints(results.joints(name), first, stop)
        return cls(name, cues, joints, tables.read_mouth(results.mouth(name), first, stop), first)


class Method(Protocol):
    """A way of mining, with what it has learnt from the corpus. A dataclass of arrays, so that it can be saved."""

    stems: ClassVar[bool]  # whether its words are stems rather than lemmas

    @classmethod
    def learn(cls, sample: list[Recording], language: str, signer: str) -> Self: ...

    def mismatched(self) -> bool:
        """Whether learning suggested that the subtitles don't belong to the signing."""

    def embed(self, recording: Recording, language: str) -> Windows: ...

    def bags(
        self, mentions: pd.DataFrame, reviews: pd.DataFrame, cues: Mapping[str, pd.DataFrame], windows: WindowSource
    ) -> pd.DataFrame:
        """One word's mentions and reviews → its rows of `tables.BAGS`."""

    def search(self, bags: pd.DataFrame, windows: WindowSource) -> pd.DataFrame:
        """→ its rows of `tables.CANDIDATES`."""

    def misvm(
        self, bags: pd.DataFrame, candidates: pd.DataFrame, windows: WindowSource
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """→ its rows of `tables.MATCHES` and of `tables.CLASSIFIERS`."""

    def spot(
        self, bags: pd.DataFrame, classifiers: list[Classifier], windows: WindowSource
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Its bags in a newcomer, and its saved classifiers → its candidates and matches there."""


def read_sample(results: Results, names: list[str]) -> list[Recording]:
    frames = choose_sample({name: tables.count_rows(results.joints(name)) for name in names})
    return [Recording.read(results, name, count) for name, count in frames.items()]


def choose_sample(lengths: Mapping[str, int]) -> dict[str, int]:
    """How many frames of which broadcasts to learn from. Stretches are long where they can be, to show their lag."""
    names = sorted(lengths)
    shortest = 10 * 60 * FPS
    for count in range(min(len(names), SAMPLE_BROADCASTS), 0, -1):
        chosen = [names[i] for i in spread(len(names), count)]
        if sum(min(lengths[name], shortest) for name in chosen) <= SAMPLE_FRAMES:
            break
    sample, left = {}, SAMPLE_FRAMES
    for done, name in enumerate(sorted(chosen, key=lambda name: lengths[name])):
        sample[name] = min(lengths[name], left // (len(chosen) - done))
        left -= sample[name]
    return dict(sorted(sample.items()))


def save_model(path: Path | str, model: Method) -> None:
    def flatten(value: Any, name: str) -> dict[str, Any]:
        if not is_dataclass(value):
            return {name: value}
        return {k: v for f in fields(value) for k, v in flatten(getattr(value, f.name), f"{name}.{f.name}").items()}

    with replacing(path) as scratch:
        np.savez(scratch, **flatten(model, "model"))


def load_model(path: Path | str, method: type[Method]) -> Method:
    def build(kind: type, name: str) -> Any:
        if is_dataclass(kind):
            hints = get_type_hints(kind)
            return kind(**{f.name: build(hints[f.name], f"{name}.{f.name}") for f in fields(kind)})
        return arrays[name] if kind is np.ndarray else kind(arrays[name])

    with np.load(path) as arrays:
        return build(method, "model")
