"""Where everything lies in a results folder. Paths are strings, as Snakemake and JSON want them."""

from pathlib import Path
from typing import NamedTuple

MARKER = ".signmine"  # in each folder whose TOP_LEVEL is signmine's to overwrite
SETTINGS = "signmine.yaml"
MODEL, VERDICT = "model.npz", "verdict.json"  # in the folder of the step `learn`
TOP_LEVEL = [
    SETTINGS,
    "tracking",
    "broadcasts",
    "work",
    "logs",
    "report",
    "instances.csv",
    "instances.parquet",
    "signs.csv",
    "signs.parquet",
    "classifiers.parquet",
    "words.csv",
    "lexicon.csv",
    "broadcasts.csv",
    "provenance.json",
]


class Tables(NamedTuple):
    """The paths of a broadcast's three tables."""

    cues: str
    joints: str
    mouth: str


class TrackingFolder:
    """What was tracked from one recording under one choice of settings."""

    def __init__(self, path: Path | str) -> None:
        self.path = str(path)
        self.joints = f"{path}/joints.parquet"
        self.mouth = f"{path}/mouth.parquet"
        # These are needed only until the pieces have been joined.
        self.pieces = f"{path}/pieces"
        self.pairing = f"{self.pieces}/pairing.npz"
        self.pair_fault = f"{self.pieces}/pair-fault.json"

    def is_finished(self) -> bool:
        return Path(self.joints).exists() and Path(self.mouth).exists()

    def tables(self, cues: str) -> Tables:
        return Tables(cues, self.joints, self.mouth)

    def holistic_pose(self, piece: int | str) -> str:
        return f"{self.path}/holistic.{piece}.pose"

    def masks(self, piece: int | str) -> str:
        return f"{self.path}/masks.{piece}.parquet"

    def piece_joints(self, piece: int, pieces: int) -> str:
        return f"{self.pieces}/{piece}-of-{pieces}.joints.parquet"

    def piece_mouth(self, piece: int, pieces: int) -> str:
        return f"{self.pieces}/{piece}-of-{pieces}.mouth.parquet"

    def clips(self, code: str) -> str:
        """The report's clips, as cut by the code with this digest."""
        return f"{self.path}/clips-{code}"

    def public_files(self) -> list[Path]:
        """Those that `broadcasts/NAME` shows."""
        patterns = [self.joints, self.mouth, self.holistic_pose("*"), self.masks("*")]
        names = [pattern.removeprefix(f"{self.path}/") for pattern in patterns]
        return [path for path in Path(self.path).glob("*") if any(map(path.match, names))]


class Results:
    def __init__(self, root: Path | str) -> None:
        self.root = Path(root)
        self._prefix = f"{self.root.as_posix()}/".removeprefix("./")
        self.marker = self.below(MARKER)
        self.settings = self.below(SETTINGS)
        self.reviews = self.below("reviews.jsonl")
        self.exports = self.below("export")
        self.finds = self.below("work/finds")
        self.logs = self.below("logs")
        self.lock = self.below(".snakemake/signmine.lock")
        self.inventory = self.below(".snakemake/contents.json")

        self.tracking = self.below("tracking")  # from which only `signmine prune` deletes
        self.manifest = self.below("tracking/manifest.json")
        self.ties = self.below("tracking/review-ties.json")
        self.tables = self.below("broadcasts")  # links to the tracking that is in use, by name

        self.steps = self.below("work/steps")  # what mining has made, each under its digest
        self.runs = self.below("work/runs")
        self.receipts = self.below("work/receipts")
        self.told = self.below("work/told.json")  # what the last summary said

        self.instances = self.below("instances.parquet")
        self.instances_csv = self.below("instances.csv")
        self.signs = self.below("signs.parquet")
        self.signs_csv = self.below("signs.csv")
        self.classifiers = self.below("classifiers.parquet")
        self.words_csv = self.below("words.csv")
        self.lexicon_csv = self.below("lexicon.csv")
        self.broadcasts_csv = self.below("broadcasts.csv")
        self.provenance = self.below("provenance.json")
        self.words = self.below("work/words.parquet")
        self.broadcasts = self.below("work/broadcasts.parquet")
        self.mined = self.below("work/mined.parquet")
        self.spotted = self.below("work/spotted.parquet")  # like those, but away from the subtitles
        self.mentions = self.below("work/mentions.parquet")  # from which a reviewer's word is searched again
        self.overview = self.below("work/overview.json")  # for the summary, as users save the CSV files over
        self.mined_manifest = self.below("work/manifest.json")  # as it was when the lexicon was made
        self.decisions = self.below("work/plan/decisions.jsonl")  # likewise

        self.report = self.below("report")
        self.index = self.below("report/index.html")

    def lexicon_files(self) -> list[str]:
        """Those that are replaced together."""
        public = [self.instances_csv, self.words_csv, self.broadcasts_csv, self.classifiers, self.provenance]
        private = [self.words, self.broadcasts, self.mined, self.overview, self.mined_manifest, self.decisions]
        return [
            self.instances,
            *public,
            *private,
            self.signs,
            self.signs_csv,
            self.spotted,
            self.lexicon_csv,
            self.mentions,
        ]

    def would_overwrite(self, path: Path) -> bool:
        """Whether it lies where a run writes."""
        return any(path.resolve().is_relative_to(self.root.resolve() / name) for name in TOP_LEVEL)

    def named(self, broadcast: str) -> TrackingFolder:
        return TrackingFolder(f"{self.tables}/{broadcast}")

    def named_tables(self, broadcast: str) -> Tables:
        return self.named(broadcast).tables(f"{self.tables}/{broadcast}/cues.parquet")

    def below(self, path: str) -> str:
        return self._prefix + path


class RunFolder:
    """What belongs to one run alone. The next run deletes it, which tells any job that is left to stop."""

    def __init__(self, results: Results, run: str, path: str | None = None) -> None:
        """A run that only looks gives a `path` outside the results."""
        self.results, self.run = results, run
        self.path = path or f"{results.runs}/{run}"
        self.models = f"{self.path}/models.fetched"
        self.settings = f"{self.path}/settings.json"
        self.manifest = f"{self.path}/manifest.json"
        self.draft = f"{self.path}/draft"  # the new lexicon and report, until they replace the old
        self.clips_used = f"{self.path}/clips-used.json"

    def orders(self, step: str, job: str) -> str:
        return f"{self.path}/{step}/{job}.json"

    def progress(self, step: str, job: str) -> str:
        return f"{self.path}/{step}/{job}.share"

    def listing(self, digest: str) -> str:
        return f"{self.path}/listings/{digest}.json"

    def receipt(self, step: str, job: str) -> str:
        """The output by which Snakemake knows a job."""
        fixed = {"instances": self.results.instances, "report": self.results.index}
        return fixed.get(step) or f"{self.results.receipts}/{step}/{self.run}.{job}"

    def log(self, step: str, job: str) -> str:
        return f"{self.results.logs}/{step}/{self.run}.{job}.log"


class PlanFolder:
    def __init__(self, path: str) -> None:
        self.vocabulary = f"{path}/vocabulary.parquet"
        self.other_words = f"{path}/other-words.parquet"  # too rare for the vocabulary
        self.lessons = f"{path}/lessons.parquet"
        self.contents = f"{path}/contents.json"  # written last
        self._path = path

    def mentions(self, batch: str) -> str:
        return f"{self._path}/mentions/{batch}.parquet"


def table_in(folder: str, name: str) -> str:
    return f"{folder}/{name}.parquet"
