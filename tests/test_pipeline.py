"""The parts of the pipeline that need no workflow."""

import os
import re
import shutil
import tomllib

import pandas as pd
import pytest
import yaml
from driving import drive
from makers import text_of, write_pose_corpus

from signmine import PIPELINE
from signmine.lexicon.growth import helped_by_refit
from signmine.paths import Results, RunFolder
from signmine.pipeline import code, intake, inventory
from signmine.pipeline.basis import Basis
from signmine.pipeline.inventory import Inventory
from signmine.pipeline.steps import STEPS, code_of
from signmine.pipeline.tasks import Schedule, Task
from signmine.text.plan import plan_newcomer, plan_words
from signmine.vision.trackers import poses

FOUR = dict.fromkeys("abcd", "same")


@pytest.mark.parametrize(
    ("usable", "settings", "newcomers"),
    [
        (FOUR | {"short": "new"}, 1, ["short"]),
        (FOUR | {"e": "new"}, 1, []),  # a quarter more
        (FOUR | {"short": "new", "a": "edited"}, 1, []),
        ({"a": "same", "short": "new"}, 1, []),
        (FOUR | {"short": "new"}, 2, []),
    ],
)
def test_when_the_basis_is_renewed(usable, settings, newcomers):
    basis = Basis.choose(Basis(1, FOUR), settings, usable, dict.fromkeys("abcde", 100) | {"short": 99})
    assert (list(basis.newcomers), basis.usable()) == (newcomers, sorted(usable))


@pytest.mark.parametrize("stems", [False, True])
def test_a_newcomer_brings_new_forms_and_words_for_a_refit(stems):
    known, _ = plan_words(text_of(*["the dog"] * 5, stems=stems), None, 10, 5)
    new, mentions = plan_newcomer(text_of("dogs, dogs and cats, cats, a cow", stems=stems), known, None)
    assert mentions[["word", "token"]].to_numpy().tolist() == [["dog", 0], ["dog", 1]]
    words = known.assign(mentions=7, new_mentions=2, status="uncertain")
    others = pd.DataFrame({"word": ["cats" if stems else "cat", "cow"], "mentions": 3})
    assert helped_by_refit(words, others, new, 10, 5) == ["dog", others["word"][0]]
    assert helped_by_refit(words.assign(status="found"), others, new, 1, 5) == []


def test_the_conda_environment_has_what_the_package_needs():
    project = tomllib.loads((PIPELINE / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    needed = project["dependencies"] + extras["holistic"] + extras["segment"]
    listed = yaml.safe_load((PIPELINE / "envs/signmine.yaml").read_text())["dependencies"][-1]["pip"]
    assert listed == [own for own in needed if not own.startswith(("pip", "snakemake", "flask", "waitress"))]


def test_every_step_has_a_rule_with_an_environment():
    text = "".join(path.read_text() for path in (PIPELINE / "workflow/rules").glob("*.smk"))
    rules = re.split(r"^(?:rule|checkpoint) ", text, flags=re.MULTILINE)[1:]
    assert sorted(rule.partition(":")[0] for rule in rules) == sorted(STEPS)
    assert all("\n    conda:" in rule and re.search(r"\n    (resources|localrule):", rule) for rule in rules)


def test_one_edited_byte_is_seen_whatever_the_size_and_the_dates(tmp_path, monkeypatch):
    def content():
        files = Inventory(Results(tmp_path))
        found = files.content(path)
        files.save(complete=True)
        return found

    monkeypatch.setattr(inventory, "SETTLED", 0)
    (path := tmp_path / "a.mp4").write_bytes(bytes(30_000_000))
    os.utime(path, (0, 0))
    before = content()
    with path.open("r+b") as file:
        file.seek(1_000_000)
        file.write(b"x")
    os.utime(path, (0, 0))
    assert content() != before


def test_a_recording_is_read_once_across_runs(tmp_path, monkeypatch):
    write_pose_corpus(tmp_path / "tv", {"a": 1.0}, sentences=1)
    monkeypatch.setattr(inventory, "SETTLED", 0)
    drive(tmp_path, "extract")
    monkeypatch.setattr(inventory.hashlib, "file_digest", None)
    monkeypatch.setattr(intake, "asdict", None)
    assert drive(tmp_path, "extract") == {}


def test_a_file_that_changes_under_a_job_leaves_nothing_under_its_old_digest(tmp_path, monkeypatch):
    def swapping(path, *arguments, **more):
        if path.name == "a.pose":
            shutil.copy(tmp_path / "tv/b.pose", path)
        return read_poses(path, *arguments, **more)

    write_pose_corpus(tmp_path / "tv", {"a": 1.0, "b": 1.0}, sentences=2)
    original, read_poses = (tmp_path / "tv/a.pose").read_bytes(), poses.read_poses
    with monkeypatch.context() as patches:
        patches.setattr(poses, "read_poses", swapping)
        drive(tmp_path, "report")
    table = pd.read_csv(tmp_path / "results/broadcasts.csv")
    assert table.loc[0].tolist()[:2] + table["problems"][:1].tolist() == [
        "a",
        "set aside",
        "its files changed or went during the run",
    ]
    (tmp_path / "tv/a.pose").write_bytes(original)
    assert drive(tmp_path)["track"] == 1
    assert pd.read_csv(tmp_path / "results/broadcasts.csv")["role"].tolist() == ["basis", "basis"]


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Edits a copy of the source, and returns the steps whose code that changes."""
    shutil.copytree(code.SOURCE / "signmine", tmp_path / "src/signmine", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(code, "SOURCE", tmp_path / "src")

    def forget():
        code.code_digest.cache_clear()
        code._read.cache_clear()

    def append(file, text):
        before = {step: code_of(step) for step in STEPS}
        with (tmp_path / "src/signmine" / file).open("a") as source:
            source.write(text)
        forget()
        return {step for step in STEPS if code_of(step) != before[step]}

    yield append
    forget()


def test_edits_to_the_code_count_for_the_steps_that_run_it(edit):
    assert edit("mining/default/search.py", "\n\n# A comment.\n") == set()
    assert edit("__init__.py", "__version__ = '9'\n") == set()
    mining = edit("mining/default/search.py", "MORE = 1\n")
    assert {"learn", "search"} <= mining
    assert not mining & {"cues", "track", "join"}
    assert "embed" in edit("mining/default/encoder.npz", " ")
    assert "plan" in edit("text/function_words.toml", "rain\n")
    assert edit("report/templates/word.html", "<p>") == edit("report/assets/keys.js", ";") == {"clips", "pages"}
    assert not edit("vision/hands.py", "MORE = 1\n") & {"cues", "learn", "gather"}


def test_new_code_mines_again_and_tracks_only_when_asked(edit, tmp_path):
    write_pose_corpus(tmp_path / "tv", {"a": 1.0}, sentences=2)
    drive(tmp_path)
    edit("mining/default/search.py", "MORE = 1\n")
    assert "track" in edit("vision/tracker.py", "MORE = 1\n")
    done = drive(tmp_path)
    assert (done["learn"], done["track"]) == (1, 0)
    done = drive(tmp_path, retrack=True)
    assert (done["learn"], done["track"]) == (1, 1)
    assert drive(tmp_path) == drive(tmp_path, retrack=True) == {}
    assert len(list(tmp_path.glob("results/tracking/*/*/joints.parquet"))) == 2


@pytest.mark.parametrize(("clips", "seconds", "jobs"), [(2, 60, 2), (2000, 5, 38), (12, 300, 12)])
def test_short_clips_share_jobs(tmp_path, clips, seconds, jobs):
    tasks = [Task("track", "", "", [f"{tmp_path}/{clip}"], size=seconds / 3600) for clip in range(clips)]
    schedule = Schedule(RunFolder(Results(tmp_path), "run"))
    schedule.add(Task("join", "", "", [f"{tmp_path}/all"], after={"pieces": tasks}))
    sizes = [len(job.tasks) for job in schedule.jobs if job.step == "track"]
    assert (len(sizes), sum(sizes)) == (jobs, clips)
    assert max(sizes) - min(sizes) <= 1
