"""The tasks that lead from the manifest to the report, each with what it depends on."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from signmine.config import Config
from signmine.paths import MODEL, VERDICT, PlanFolder, RunFolder, table_in
from signmine.pipeline.basis import Basis
from signmine.pipeline.dictionary import word_of
from signmine.pipeline.manifest import Manifest
from signmine.pipeline.steps import code_of
from signmine.pipeline.tasks import Listing, Task
from signmine.pipeline.tracking_tasks import cues_task, models_task, tracking_task
from signmine.storing import digest, read_json
lazy from signmine.lexicon.decisions import Decision, as_lines

MOST_LEARNT = 100  # hours, after which `learn` stops
MENTIONS_A_WORD = 500  # that cost as much as a rare word does
PAPER_SLOWNESS = 20  # its search compares every window with every other
MOST_CLIPPED = 3  # hours of video; a report's clips are bounded however large the corpus is
SKELETON_SPEED = 20  # times as fast as cutting clips from a video


class Graph:
    """`wait` is given a task on whose result the later ones depend, and returns only once that is done."""

    def __init__(
        self,
        folder: RunFolder,
        config: Config,
        manifest: Manifest,
        decisions: list[Decision],
        forced: Collection[str],
        wait: Callable[[Task], None],
    ) -> None:
        self._folder, self._results, self._config, self._manifest = folder, folder.results, config, manifest
        self._decisions, self._forced, self._wait = decisions, forced, wait
        self._made: list[Task] = []
        entries, models = manifest.entries.items(), models_task(folder, config["tracker"])
        self._cues = {
            key: cues_task(self._results, key, entry, self._settings("language", "encoding", "subtitle_tier"))
            for key, entry in entries
        }
        self._tracking = {key: tracking_task(self._results, key, entry, models) for key, entry in entries}
        self._clips = {key: tracking_task(self._results, key, clip, models) for key, clip in manifest.clips.items()}

    @cached_property
    def extract(self) -> Task:
        task = self._task("extract", self._tables(self._manifest.entries), {"names": self._manifest.names()})
        for entry in self._manifest.entries.values():
            task.files += [*entry.tables(self._results), *self._results.named_tables(entry.name)]
        return task

    @cached_property
    def _basis(self) -> Basis:
        # A change in any of these makes every word move anyway, so it renews the basis.
        settings = [self._settings("preset", "language", "signer"), code_of("learn")]
        keys = self._manifest.entries
        task = self._task("basis", self._tables(keys), {"settings": settings}, keys)
        task.arguments["refit"] = task.forced
        task.forced |= Path(task.path).exists() and bool(Basis.load(task.path).unsettled)
        self._wait(task)
        return Basis.load(task.path)

    @cached_property
    def _plan(self) -> Task:
        members, names = self._basis.members, self._manifest.names()
        reviewed = {decision.at[0] for decision in self._decisions if decision.at}
        arguments = self._settings("language", "preset", "vocabulary_size", "min_mentions", "batches")
        arguments["word_list"] = self._manifest.others.get("words")
        arguments["clips"] = {key: word_of(clip.name) for key, clip in self._manifest.clips.items()}
        arguments["names"] = {
            key: names[key] for key in self._basis.usable() if key in members or names[key] in reviewed
        }
        arguments["decisions"] = self._lines
        task = self._task("plan", {"cues": _listing(self._cues, members)}, arguments, members)
        task.files = [PlanFolder(task.path).contents]
        self._wait(task)
        return task

    @cached_property
    def _lines(self) -> str:
        return as_lines(self._decisions)

    @cached_property
    def _model(self) -> Task:
        members = self._basis.members
        task = self._task("learn", self._tables(members), self._settings("preset", "language", "signer"), members)
        task.files = [f"{task.path}/{name}" for name in (MODEL, VERDICT)]
        task.size = min(task.size, MOST_LEARNT)
        return task

    @cached_property
    def _windows(self) -> dict[str, Task]:
        windows = {}
        for key in self._basis.usable():
            reads = {"model": self._model, "cues": self._cues[key], "tracking": self._tracking[key]}
            windows[key] = self._task("embed", reads, {"key": key} | self._settings("preset", "language"), [key])
        return windows

    @cached_property
    def _mining(self) -> dict[str, Listing]:
        """What the batches of words and the newcomers give, by name."""
        plan, basis, preset = PlanFolder(self._plan.path), self._basis, self._settings("preset")
        contents = read_json(plan.contents)
        windows, cues = _listing(self._windows, basis.members), _listing(self._cues, basis.members)
        made: dict[str, dict[str, Task]] = {name: {} for name in ("mentions", "bags", "search", "misvm", "spot")}
        for batch, facts in contents["batches"].items():
            # Parts of the plan count by their content, so that a change to one word spares the other batches.
            made["mentions"][batch] = mentions = _part(plan.mentions(batch), facts["mentions_digest"])
            lessons = _part(plan.lessons, facts["lessons_digest"])
            reviewed = _listing(self._windows, [key for key in facts["reviewed"] if key not in basis.members])
            shared = {"model": self._model, "windows": windows, "reviewed": reviewed}
            bags = self._task("bags", shared | {"mentions": mentions, "lessons": lessons, "cues": cues}, preset)
            shared |= {"bags": bags, "clips": _listing(self._clips, facts["clips"])}
            search = self._task("search", shared, preset | {"clip_words": facts["clips"]})
            misvm = self._task("misvm", shared | {"candidates": search}, preset | {"clip_words": facts["clips"]})
            misvm.files = [table_in(misvm.path, name) for name in ("matches", "classifiers")]
            search.slowness = 1 if self._config["preset"] == "default" else PAPER_SLOWNESS
            for task in (bags, search, misvm):
                task.size = facts["words"] + facts["mentions"] / MENTIONS_A_WORD
                made[task.step][batch] = task
        classifiers, vocabulary = Listing(made["misvm"]), _part(plan.vocabulary, contents["vocabulary_digest"])
        for key in basis.newcomers:
            reads = {"model": self._model, "windows": self._windows[key], "cues": self._cues[key]}
            reads |= {
                "vocabulary": vocabulary,
                "lessons": _part(plan.lessons, contents["lessons_digests"].get(key, "")),
            }
            arguments = {"key": key, "word_list": self._manifest.others.get("words")}
            arguments |= self._settings("preset", "language")
            made["spot"][key] = spot = self._task("spot", reads | {"classifiers": classifiers}, arguments, [key])
            spot.files = [table_in(spot.path, name) for name in ("vocabulary", "bags", "candidates", "matches")]
        return {name: Listing(tasks) for name, tasks in made.items()}

    @cached_property
    def _spots(self) -> Listing:
        tasks = {}
        for key, windows in self._windows.items():
            reads = {"model": self._model, "windows": windows, "classifiers": self._mining["misvm"]}
            tasks[key] = self._task("signs", reads, self._settings("preset"), [key])
        return Listing(tasks)

    @cached_property
    def _settled(self) -> list[str]:
        return [key for key in self._manifest.entries if key not in self._basis.unsettled]

    @cached_property
    def _broadcasts(self) -> dict[str, Task | Listing]:
        return self._tables(self._settled) | {"windows": Listing(self._windows), "spotted": self._mining["spot"]}

    @cached_property
    def instances(self) -> Task:
        reads = self._broadcasts | {"plan": self._plan, "model": self._model}
        reads |= {"mentions": self._mining["mentions"], "matches": self._mining["misvm"], "spots": self._spots}
        entries = self._manifest.entries.items()
        labels = {
            key: [entry.name, entry.gone, entry.signer, *map(_file_name, entry.files.values())]
            for key, entry in entries
        }
        arguments = {"basis": vars(self._basis), "decisions": self._lines}
        clips = {key: clip.files for key, clip in self._manifest.clips.items()}
        arguments["labels"] = digest([labels, self._manifest.unreadable, clips, self._manifest.unreadable_clips])
        arguments["settings"] = self._settings("language", "preset", "signer", "vocabulary_size", "min_mentions")
        gather = self._draft("gather", reads, arguments, self._settled)
        gather.after = {"tables": [self.extract]}
        task = self._task("instances", {"draft": gather}, {})
        task.files += self._results.lexicon_files()
        task.arguments["wanted"] = [made.path for made in self._made]
        return task

    @cached_property
    def report(self) -> Task:
        shown = self._settings("clips_per_word") | {"code": code_of("clips")}
        clips, hours = {}, self._hours(self._settled)
        for key in self._settled:
            sources = {"lexicon": self.instances, "tracking": self._tracking[key]}
            clips[key] = self._draft("clips", sources, shown | {"key": key}, [key])
            speed = 1 if self._manifest.entries[key].has("video") else SKELETON_SPEED
            clips[key].slowness = MOST_CLIPPED / max(hours, MOST_CLIPPED) / speed
        reads = self._broadcasts | {"lexicon": self.instances, "clips": Listing(clips)}
        reads |= {"bags": self._mining["bags"], "candidates": self._mining["search"]}
        task = self._task("report", {"draft": self._draft("pages", reads, shown, self._settled)}, {})
        task.files += [self._results.index]
        return task

    def _task(self, step: str, reads: dict[str, Any], arguments: dict[str, Any], keys: Iterable[str] = ()) -> Task:
        """`keys` are the broadcasts by whose length its cost goes."""
        made_from = digest([code_of(step), arguments, {name: source.digest for name, source in reads.items()}])
        path = f"{self._results.steps}/{step}/{made_from}"
        task = Task(step, path, made_from, [path], dict(arguments), reads, size=self._hours(keys))
        task.forced = step in self._forced or (bool(self._forced) and any(one.forced for one in task.sources()))
        self._made.append(task)
        return task

    def _draft(self, step: str, reads: dict[str, Any], arguments: dict[str, Any], keys: Iterable[str]) -> Task:
        """It writes in the run's own folder, and so is never found done. A local job puts the draft in place."""
        task = self._task(step, reads, arguments, keys)
        task.path = self._folder.draft
        task.files = [f"{task.path}/{task.digest}"]
        return task

    def _tables(self, keys: Collection[str]) -> dict[str, Any]:
        return {"cues": _listing(self._cues, keys), "tracking": _listing(self._tracking, keys)}

    def _hours(self, keys: Iterable[str]) -> float:
        return sum(self._manifest.entries[key].extent.seconds for key in keys) / 3600

    def _settings(self, *keys: str) -> dict[str, Any]:
        return {key: self._config[key] for key in keys}


def _listing(tasks: dict[str, Task], keys: Iterable[str]) -> Listing:
    return Listing({key: tasks[key] for key in sorted(keys)})


def _part(path: str, content: str) -> Task:
    return Task("plan", path, content, [path])


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]
