"""Random histories of an archive. After each step, no tracking is lost or redone, and reviews mark what they marked."""

import random
import shutil
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driving import drive
from makers import write_pose_corpus

from signmine import tables
from signmine.lexicon.decisions import Decision, add_decisions
from signmine.lexicon.stored import mined_recordings
from signmine.lexicon.ties import tied
from signmine.paths import Results
from signmine.pipeline.inventory import content_digest
from signmine.pipeline.jobs import vision
from signmine.vision.mouthing import MouthingClassifier

ACTIONS = ["add", "move", "replace", "remove", "free", "restore", "review", "settings", "kill"]
TABLES = ["instances.csv", "words.csv", "broadcasts.csv", "classifiers.parquet"]
WORDS = "rain\nsnow\n"


class Killed(BaseException):
    pass


class History:
    """It knows a recording by the seed that made it, as signmine can't."""

    def __init__(self, project, rng, monkeypatch):
        self.project, self.rng, self.monkeypatch, self.numbers = project, rng, monkeypatch, count()
        self.results = Results(project / "results")
        self.names = {}  # the recording that each stands for
        self.freed = set()  # the names whose pose file was deleted
        self.away = []  # recordings that were removed or replaced
        self.accepted = set()  # word, recording, start, end
        self.settings = {"words": "words.txt", "min_mentions": 3, "batches": 1, "preset": "paper-no-search"}
        self.unsaid = dict(self.settings)  # what the next run has to be told
        self.tracked, self.stored = Counter(), {}
        (project / "words.txt").write_text(WORDS)
        for number in range(2):
            MouthingClassifier.fit(*self._lips(number)).save(project / f"mouthing{number}.json")
        track = vision.track

        def counting(workspace, path, **arguments):
            track(workspace, path, **arguments)
            self.tracked[repr(workspace.manifest.entries[arguments["key"]].recipe)] += 1

        monkeypatch.setattr(vision, "track", counting)

    def _lips(self, seed):
        return np.random.default_rng(seed).integers(0, 255, (4, 32, 52), np.uint8), np.arange(4) % 2

    def _new_name(self):
        """Now and then one that another recording has had."""
        free = [name for name in ("a", "b", "c", "2024/a", "2024/b", "a/late") if name not in self.names]
        return self.rng.choice(free or [f"more{next(self.numbers)}"])

    def _put(self, name, recording):
        write_pose_corpus(self.project / "tv", {name: 1.0}, sentences=8, first_seed=recording)
        self.names[name] = recording
        self.freed.discard(name)

    def _files(self, name):
        return [path for suffix in (".pose", ".vtt") if (path := self.project / f"tv/{name}{suffix}").exists()]

    def _any(self):
        return self.rng.choice(sorted(self.names))

    def add(self):
        self._put(self._new_name(), next(self.numbers))

    def move(self):
        name, new = self._any(), self._new_name()
        (self.project / "tv" / new).parent.mkdir(parents=True, exist_ok=True)
        for path in self._files(name):
            path.rename(self.project / f"tv/{new}{path.suffix}")
        self.names[new] = self.names.pop(name)
        if name in self.freed:
            self.freed ^= {name, new}

    def replace(self):
        self.away.append(self.names[name := self._any()])
        self._put(name, next(self.numbers))

    def remove(self):
        if len(self.names) > 2:
            for path in self._files(name := self._any()):
                path.unlink()
            self.away.append(self.names.pop(name))
            self.freed.discard(name)

    def free(self):
        self.freed.add(name := self._any())
        (self.project / f"tv/{name}.pose").unlink(missing_ok=True)

    def restore(self):
        if self.freed:
            self._put(name := min(self.freed), self.names[name])
        elif self.away:
            self._put(self._new_name(), self.away.pop(0))

    def review(self):
        """As a page saves it, or as a script might write it, with the name alone."""
        row = self.rng.choice(pd.read_parquet(self.results.instances).query("review == ''").to_dict("records"))
        at = row["broadcast"], row["start"], row["end"]
        decision = Decision(str(next(self.numbers)), row["word"], "accept", at=at)
        from_page = self.rng.random() < 0.5
        add_decisions(self.results.reviews, [tied(decision, mined_recordings(self.results)) if from_page else decision])
        self.accepted.add((row["word"], self.names[row["broadcast"]], row["start"], row["end"]))
        self.move()

    def settings_(self):
        models = [None, "mouthing0.json", "mouthing1.json"]
        models.remove(self.settings.get("mouthing_model"))
        self.unsaid |= {"mouthing_model": self.rng.choice(models), "min_mentions": self.rng.choice([2, 3])}
        self.settings |= self.unsaid

    def kill(self):
        """A run with a new broadcast stops just as some file is about to take its place."""
        self.add()
        renames, last, rename = count(), self.rng.randrange(60), Path.replace

        def dying(path, target):
            if next(renames) >= last:
                raise Killed
            return rename(path, target)

        with self.monkeypatch.context() as patches, suppress(Killed):
            patches.setattr(Path, "replace", dying)
            drive(self.project, **self.unsaid)

    def check(self):
        drive(self.project, **self.unsaid)
        self.unsaid = {}
        assert set(self.tracked.values()) == {1}
        assert {path: content_digest(path) for path in self.stored} == self.stored
        self.stored = {path: content_digest(path) for path in Path(self.results.tracking).glob("*/*/*.parquet")}
        assert pd.read_csv(self.results.broadcasts_csv)["broadcast"].tolist() == sorted(self.names)
        for name in self.names:
            assert tables.count_rows(self.results.named(name).joints) > 200
        rows = pd.read_parquet(self.results.instances).query("review == 'accepted'").itertuples()
        marked = {(row.word, self.names[row.broadcast], row.start, row.end) for row in rows}
        assert marked == {review for review in self.accepted if review[1] in self.names.values()}

    def check_refit(self, fresh):
        """The run from nothing gets the reviews with their ties, and the recordings that were deleted."""
        drive(self.project, refit=True)
        shutil.copytree(self.project, fresh, ignore=shutil.ignore_patterns("results"))
        for name in self.freed:
            write_pose_corpus(fresh / "tv", {name: 1.0}, sentences=8, first_seed=self.names[name])
        for path in (self.results.reviews, self.results.ties, self.results.marker):
            if Path(path).exists():
                (copy := fresh / Path(path).relative_to(self.project)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
        tracked = self.tracked.copy()
        drive(fresh, **self.settings)
        self.tracked = tracked
        for table in TABLES:
            assert (fresh / "results" / table).read_bytes() == (self.results.root / table).read_bytes(), table
        shutil.rmtree(fresh)


@pytest.mark.slow
def test_any_history_keeps_tracking_and_reviews(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    history = History(tmp_path / "project", rng := random.Random(1), monkeypatch)
    for _ in range(3):
        history.add()
    history.check()
    for action in ["review", *rng.sample(ACTIONS, len(ACTIONS)), *rng.choices(ACTIONS, k=6)]:
        print(action)
        getattr(history, {"settings": "settings_"}.get(action, action))()
        history.check()
        history.check_refit(tmp_path / "fresh")
