"""What a preset must provide. The workflow has a rule for each step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Protocol, Self

import pandas as pd

from signmine.arrays import load_fields, save_fields
from signmine.mining.bags import WindowSource
from signmine.mining.recordings import Recording
from signmine.mining.variants import Classifier
from signmine.mining.windows import Windows

FORMAT = "signmine.model/2"


class Method(Protocol):
    """A way of mining, with what it has learnt from the corpus. A dataclass of arrays, so that it can be saved."""

    stems: ClassVar[bool]  # whether its words are stems rather than lemmas

    @classmethod
    def learn(cls, sample: list[Recording], language: str, signer: str, archive: Iterable[Recording] = ()) -> Self:
        """From a bounded sample. Unless that is all there is, `archive` reads every broadcast as it is asked for."""

    def mismatched(self) -> bool:
        """Whether learning suggested that the subtitles don't belong to the signing."""

    def embed(self, recording: Recording, language: str) -> Windows: ...

    def bags(
        self, mentions: pd.DataFrame, reviews: pd.DataFrame, cues: Mapping[str, pd.DataFrame], windows: WindowSource
    ) -> pd.DataFrame:
        """One word's mentions and reviews → its rows of `tables.BAGS`."""

    def search(self, bags: pd.DataFrame, windows: WindowSource, clips: Sequence[Recording] = ()) -> pd.DataFrame:
        """→ its rows of `tables.CANDIDATES`. The clips are those that a dictionary has of the word."""

    def misvm(
        self, bags: pd.DataFrame, candidates: pd.DataFrame, windows: WindowSource
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """→ its rows of `tables.MATCHES` and of `tables.CLASSIFIERS`."""

    def with_clips(self, classifiers: pd.DataFrame, clips: Sequence[Recording]) -> pd.DataFrame:
        """Its classifiers, which may be none, as those clips confirm or complete them."""

    def spot(
        self, bags: pd.DataFrame, classifiers: list[Classifier], windows: WindowSource
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Its bags in a newcomer, and its saved classifiers → its candidates and matches there."""

    def spotter(self, classifiers: pd.DataFrame) -> Callable[[Windows], pd.DataFrame]:
        """All words' classifiers → a function from a broadcast's windows to its rows of `tables.SPOTS`."""


def save_model(path: Path | str, model: Method) -> None:
    save_fields(path, FORMAT, model)


def load_model(path: Path | str, method: type[Method]) -> Method:
    return load_fields(path, FORMAT, method, "a corpus model of this version. Run `signmine run` again")
