"""The parts of a growing archive that need no run."""

import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest
import yaml
from makers import cues_of, write_pose_corpus

from signmine import PIPELINE, tables
from signmine.archive import roster as rosters
from signmine.archive.basis import Basis
from signmine.archive.extraction import Extraction
from signmine.archive.roster import Entry, Roster
from signmine.archive.stamps import reconcile, write_stamp
from signmine.archive.upkeep import check_losses
from signmine.errors import InputError
from signmine.jobs import Workspace
from signmine.lexicon.growth import helped_by_refit
from signmine.paths import Results
from signmine.signals import Joints
from signmine.storing import write_text
from signmine.text.plan import plan_newcomer, plan_words
from signmine.vision.pieces import Extent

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


def test_hours_of_tracking_are_not_thrown_away_on_a_slip(tmp_path):
    def check(names, **changes):
        jobs = {name: {"arguments": {"made_from": {"arguments": made | changes}}} for name in names}
        check_losses(results, roster(names), jobs, tmp_path)

    def roster(names):
        return Roster({name: Entry({"video": name}, {}, None, Extent(3000)) for name in names})

    results, made = Results(tmp_path), {"pose": None, "region": [0, 0, 1, 1]}
    roster("abcde").save(results)
    for name in "abcde":
        extraction = Extraction({"arguments": made}, None, [640, 360], 75_000, {}, [], None, "")
        tables.write_joints(results.joints(name), Joints.unseen(1), 0, vars(extraction))
        write_text(results.mouth(name), "")
    check("abcd")
    with pytest.raises(InputError, match=r"1\.7 hours of tracked video \(2 broadcasts no longer there\).*--discard"):
        check("abcx")
    with pytest.raises(InputError, match="5 broadcasts with another region"):
        check("abcde", region=None)


def test_a_recording_is_opened_once_across_runs(tmp_path, monkeypatch):
    write_pose_corpus(tmp_path / "tv", {"a": 1.0}, sentences=1)
    monkeypatch.setattr(rosters, "SETTLED", 0)
    first = Roster.take(tmp_path / "tv", "en", Results(tmp_path / "out"), {})
    for name in ("measure", "fingerprint"):
        monkeypatch.setattr(rosters, name, None)
    assert Roster.take(tmp_path / "tv", "en", Results(tmp_path / "out"), {}).digest() == first.digest()


def test_a_file_that_changes_under_a_job_is_not_blamed_for_good(tmp_path):
    write_pose_corpus(tmp_path / "tv", {"a": 1.0}, sentences=1)
    workspace = Workspace(Results(tmp_path / "out"), tmp_path / "tv")
    Roster.take(tmp_path / "tv", "en", workspace.results, {}).save(workspace.results)
    with workspace.reading("a") as remarks:
        raise InputError(tmp_path / "tv/a.vtt", "is odd")
    assert remarks.fault == "a.vtt: is odd"
    with pytest.raises(InputError), workspace.reading("a"):
        raise InputError(tmp_path / "models", "is not the broadcast's fault")
    with workspace.reading("a", "subtitles") as remarks:
        (tmp_path / "tv/a.vtt").write_text("")
    assert remarks.fault == "a.vtt: changed during the run"
    write_text(workspace.results.cues("a"), "")
    write_stamp(stamp := workspace.results.cues_stamp("a"), {})
    reconcile(workspace.results, "a", {}, {"arguments": {"made_from": 1}})
    assert not Path(stamp).exists()


@pytest.mark.parametrize("stems", [False, True])
def test_a_newcomer_brings_new_forms_and_words_for_a_refit(stems):
    known, _ = plan_words({"old": cues_of(*[(0, 1, "the dog")] * 5)}, None, "en", stems, 10, 5)
    new, mentions = plan_newcomer(
        {"new": cues_of((0, 1, "dogs, dogs and cats, cats, a cow"))}, known, None, "en", stems
    )
    assert mentions[["word", "token"]].to_numpy().tolist() == [["dog", 0], ["dog", 1]]
    words = known.assign(mentions=7, new_mentions=2, status="uncertain")
    others = pd.DataFrame({"word": ["cats" if stems else "cat", "cow"], "mentions": 3})
    assert helped_by_refit(words, others, new, 10, 5) == ["dog", others["word"][0]]
    assert helped_by_refit(words.assign(status="found"), others, new, 1, 5) == []


def test_every_rule_asks_for_resources_and_has_an_environment():
    text = "".join(path.read_text() for path in (PIPELINE / "workflow/rules").glob("*.smk"))
    rules = re.split(r"^(?:rule|checkpoint) ", text, flags=re.MULTILINE)[1:]
    assert len(rules) == 18
    assert all("\n    resources:" in rule and "\n    conda:" in rule for rule in rules)


def test_the_conda_environment_has_what_the_package_needs():
    project = tomllib.loads((PIPELINE / "pyproject.toml").read_text())["project"]
    needed = project["dependencies"] + project["optional-dependencies"]["holistic"]
    listed = yaml.safe_load((PIPELINE / "envs/signmine.yaml").read_text())["dependencies"][-1]["pip"]
    assert listed == [own for own in needed if not own.startswith(("pip", "snakemake", "flask", "waitress"))]
