"""Which jobs each kind of change to an archive runs."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from archives import ARRIVAL, COMMAND, LEXICON, MEMBERS, NEW, RENEWAL, contents, instances, run
from makers import jobs_run, write_pose_corpus

from signmine.lexicon.evaluation import claim_signs


def test_a_newcomer_is_searched_with_the_saved_classifiers_and_nothing_moves(basis_run, grown_run):
    project, jobs, summary, truth = grown_run
    assert jobs == ARRIVAL
    found = instances(project)
    assert found.query("broadcast != @NEW").reset_index(drop=True).equals(instances(basis_run))
    new, signs = found.query("broadcast == @NEW"), truth[truth["word"].isin(found["word"])]
    assert (claim_signs(new, signs) >= 0).sum() >= 0.85 * max(len(signs), len(new))
    assert f"Since the last run: +{len(new)} instances; new broadcasts: {NEW}." in summary
    assert "A --refit would now help 1 word: hail." in summary
    words = pd.read_csv(project / "results/words.csv", index_col="word")
    assert words.loc["coast", ["mentions", "new_mentions", "forms"]].tolist() == [17, 3, "coast, coasts"]


@pytest.mark.slow
def test_a_refit_equals_a_run_from_nothing(project, tmp_path):
    jobs, summary = run(project, "--refit")
    assert jobs == RENEWAL | {"embed": 3}
    assert "the basis was renewed" in summary
    fresh = shutil.copytree(project, tmp_path / "fresh", ignore=shutil.ignore_patterns("results"))
    run(fresh)
    assert contents(project) == contents(fresh)


def test_moving_touching_and_reinstalling_run_nothing(project, tmp_path):
    for path in sorted(project.rglob("*"), key=lambda _: random.Random(0).random()):
        os.utime(path)
    elsewhere = tmp_path / "python"
    elsewhere.symlink_to(sys.prefix)
    shutil.rmtree(project / "results/logs")
    command = [elsewhere / "bin" / Path(sys.executable).name, *COMMAND[1:]]
    assert subprocess.run(command, cwd=project, capture_output=True).returncode == 0
    assert not jobs_run(project / "results").keys() & {"track", "cues", "learn"}
    jobs, summary = run(project)
    assert (jobs, summary[:13]) == ({}, "Nothing to do")


def test_a_word_added_to_the_list_is_mined_without_the_other_batches(project):
    before = instances(project)
    with (project / "words.txt").open("a") as file:
        file.write("fog\n")
    jobs, summary = run(project)
    assert jobs == dict.fromkeys(["plan", "bags", "search", "misvm", "spot"], 1) | {"signs": 3} | LEXICON
    assert "new words: fog; newly found: fog" in summary
    assert instances(project).query("word != 'fog'").reset_index(drop=True).equals(before)


@pytest.mark.parametrize(
    ("name", "expected"),
    [(NEW, dict.fromkeys(["basis", "embed", "spot", "signs"], 1) | LEXICON), (MEMBERS[0], RENEWAL | {"embed": 3})],
)
@pytest.mark.slow
def test_edited_subtitles_are_never_tracked_again(project, name, expected):
    path = project / f"tv/{name}.vtt"
    path.write_text(path.read_text().replace("rain", "snow", 1))
    assert run(project)[0] == expected | {"cues": 1, "extract": 1}


@pytest.mark.slow
def test_a_mining_setting_never_tracks_again(project):
    assert run(project, "--preset", "paper")[0] == RENEWAL | {"embed": 3}
    truth = write_pose_corpus(project / "tv", {"later": 1.5}, sentences=12, first_seed=8)
    assert run(project, "--preset", "paper")[0]["spot"] == 1
    assert (claim_signs(instances(project), truth) >= 0).sum() >= 3


def test_a_replaced_recording_is_tracked_again_whatever_its_date(project):
    write_pose_corpus(project / "other", {NEW: 3.0}, sentences=12, first_seed=9)
    os.utime(shutil.copy(project / f"other/{NEW}.pose", project / "tv"), (0, 0))
    assert run(project)[0] == ARRIVAL


@pytest.mark.slow
def test_a_removed_member_renews_the_basis_and_spares_the_broadcast_below_it(project):
    for suffix in (".pose", ".vtt"):
        (project / f"tv/{MEMBERS[0]}{suffix}").unlink()
    assert run(project)[0] == RENEWAL | {"embed": 2, "signs": 2, "extract": 1}
    assert set(instances(project)["broadcast"]) == {MEMBERS[1], NEW}
    assert [path.name for path in (project / "results/broadcasts" / MEMBERS[0]).iterdir()] == ["late"]
