"""Where everything lies in a results folder.

Paths are strings, so that the rules can pass wildcards such as "{broadcast}" in place of names.
"""

import json
from pathlib import Path

MARKER = ".signmine"  # in each folder whose TOP_LEVEL is signmine's to overwrite
FULL_WIDTH = {ord(mark): ord(mark) + 0xFEE0 for mark in "{}<>"}
SETTINGS = "signmine.yaml"
TOP_LEVEL = [
    SETTINGS,
    "broadcasts",
    "work",
    "logs",
    "report",
    "instances.csv",
    "instances.parquet",
    "classifiers.parquet",
    "words.csv",
    "broadcasts.csv",
]


def on_disk(broadcast: str) -> str:
    """Snakemake would take {braces} for a wildcard and <angles> for a variable, so full-width ones stand in."""
    return broadcast if broadcast == "{broadcast}" else broadcast.translate(FULL_WIDTH)


class Results:
    def __init__(self, root: Path | str) -> None:
        self.root = Path(root)
        self.marker = self._path(MARKER)
        self.settings = self._path(SETTINGS)
        self.instances = self._path("instances.parquet")
        self.instances_csv = self._path("instances.csv")
        self.classifiers = self._path("classifiers.parquet")
        self.words_csv = self._path("words.csv")
        self.broadcasts_csv = self._path("broadcasts.csv")
        self.reviews = self._path("reviews.jsonl")  # the user's: no rule owns it
        self.exports = self._path("export")
        self.tables = self._path("broadcasts")

        self.index = self._path("report/index.html")
        self.report = self._path("report")

        self.plan = self._path("work/plan")
        self.vocabulary = self._path("work/plan/vocabulary.parquet")
        self.decisions = self._path("work/plan/reviews.jsonl")  # as they stood when the run began
        self.lessons = self._path("work/plan/reviews.parquet")
        self.digests = self._path("work/plan/digests.json")  # of what each batch is mined from
        self.model = self._path("work/model.npz")
        self.verdict = self._path("work/verdict.json")
        self.names = self._path("work/broadcasts.json")
        self.words = self._path("work/words.parquet")
        self.broadcasts = self._path("work/broadcasts.parquet")
        self.mined = self._path("work/mined.parquet")

    def cues(self, broadcast: str) -> str:
        return f"{self.tables}/{on_disk(broadcast)}/cues.parquet"

    def joints(self, broadcast: str) -> str:
        return f"{self.tables}/{on_disk(broadcast)}/joints.parquet"

    def mouth(self, broadcast: str) -> str:
        return f"{self.tables}/{on_disk(broadcast)}/mouth.parquet"

    def holistic_pose(self, broadcast: str, piece: int | str) -> str:
        return f"{self.tables}/{on_disk(broadcast)}/holistic.{piece}.pose"

    def broadcast_list(self, digest: str) -> str:
        return self._path(f".snakemake/broadcasts-{digest}.json")

    def last_broadcasts(self) -> list[str]:
        """The names of the last run's broadcasts. Tables of earlier ones may still lie in the folder."""
        return json.loads(Path(self.names).read_text())

    def models_note(self, tracker: str) -> str:
        return self._path(f"work/models/{tracker}.fetched")

    def piece_joints(self, broadcast: str, piece: int | str) -> str:
        return self._path(f"work/pieces/{on_disk(broadcast)}.{piece}.joints.parquet")

    def piece_mouth(self, broadcast: str, piece: int | str) -> str:
        return self._path(f"work/pieces/{on_disk(broadcast)}.{piece}.mouth.parquet")

    def windows(self, broadcast: str) -> str:
        return self._path(f"work/windows/{on_disk(broadcast)}.tensors")

    def batches(self) -> list[str]:
        """Those of the present plan, whose folder is made afresh each time."""
        return sorted(path.stem for path in Path(self.mentions("0")).parent.glob("*.parquet"))

    def mentions(self, batch: str) -> str:
        return f"{self.plan}/mentions/{batch}.parquet"

    def bags(self, batch: str) -> str:
        return self._path(f"work/bags/{batch}.parquet")

    def candidates(self, batch: str) -> str:
        return self._path(f"work/candidates/{batch}.parquet")

    def matches(self, batch: str) -> str:
        return self._path(f"work/matches/{batch}.parquet")

    def batch_classifiers(self, batch: str) -> str:
        return self._path(f"work/classifiers/{batch}.parquet")

    def clips_note(self, share: int | str) -> str:
        return f"{self.report}/clips/.cut-{share}"

    def log(self, rule: str, job: str = "") -> str:
        return self._path(f"logs/{rule}/{job}.log" if job else f"logs/{rule}.log")

    def _path(self, below: str) -> str:
        return (self.root / below).as_posix()
