"""The setting `dictionary`: clips of known signs confirm words and start rare ones, and displace nothing."""

import shutil

import pandas as pd
import pytest
from driving import drive
from makers import joints_of, truth_of, write_pose, write_pose_corpus

from signmine.api import Corpus, InputError
from signmine.cli import main
from signmine.demo.programme import compose
from signmine.filenames import file_name
from signmine.lexicon.evaluation import claim_signs
from signmine.pipeline.summary import summarise
from signmine.signals import FPS

LAGS = {"monday": 2.0, "tuesday": 3.0}
TRUTH = truth_of({name: compose(16, lag, seed) for seed, (name, lag) in enumerate(LAGS.items())})
OTHER_SIGNER = compose(12, 1.0, seed=5)


def write_clip(path, word):
    _, start, end = next(sign for sign in OTHER_SIGNER.planted if sign[0] == word)
    write_pose(path, joints_of(OTHER_SIGNER, scale=120)[round(start * FPS) : round(end * FPS)])


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The subtitles mention fog twice and snow never. The dictionary's clips of wind and hail show other signs."""
    project = tmp_path_factory.mktemp("dictionary")
    write_pose_corpus(project / "tv", LAGS, sentences=16)
    for path in (project / "tv").glob("*.vtt"):
        text = path.read_text().replace("snow", "it").replace("fog", "FOG", 1)
        path.write_text(text.replace("fog", "it").replace("FOG", "fog"))
    for name, word in {"fog": "fog", "snow/first": "snow", "Rain": "rain", "wind": "city", "hail": "coast"}.items():
        write_clip(project / f"known/{name}.pose", word)
    write_pose(project / "known/idle.pose", joints_of(OTHER_SIGNER)[:FPS])
    (project / "known/broken.mp4").write_text("no video")
    drive(project, batches=2)
    shutil.copytree(project / "results", project / "without")
    drive(project, "report", dictionary="known", clips_per_word=4)
    return project


def right_share(rows):
    return (claim_signs(rows.reset_index(drop=True), TRUTH) >= 0).mean()


def test_a_word_with_too_few_mentions_is_started(finished):
    assert "fog" not in set(Corpus(finished / "without").lexicon().instances["word"])
    found = Corpus(finished / "results").lexicon().instances.query("word == 'fog'")
    assert (len(found) >= 2, right_share(found)) == (True, 1)


def test_a_word_that_is_never_mentioned_is_spotted(finished):
    corpus = Corpus(finished / "results")
    spots = corpus.signs().query("word == 'snow' and confidence >= 0.1")
    assert (len(spots) >= 4, right_share(spots)) == (True, 1)
    assert "dictionary's clip alone" in corpus.lexicon().words.set_index("word")["reason"]["snow"]
    assert '"spot": true' in (finished / f"results/report/words/{file_name('snow')}.html").read_text()


def test_a_wrong_clip_changes_nothing_and_a_right_one_confirms(finished):
    before, after = (Corpus(finished / name).lexicon() for name in ("without", "results"))
    wind_before, wind_after = (one.instances.query("word == 'wind'").reset_index(drop=True) for one in (before, after))
    assert (len(wind_after) > 4, wind_after.equals(wind_before)) == (True, True)
    assert "hail" not in set(Corpus(finished / "results").signs()["word"])
    assert after.words.set_index("word")["reason"]["rain"].endswith("the dictionary agrees")


def test_the_summary_tells_of_clips_that_differ_or_are_of_no_use(finished):
    text, _ = summarise(Corpus(finished / "results").results)
    assert "another sign than the dictionary for wind." in text
    assert "broken: broken.mp4" in text
    assert "idle: its clip shows a signer, but no sign" in text


def test_python_uses_the_dictionary_as_the_workflow_does(finished):
    corpus = Corpus(finished / "results")
    pd.testing.assert_frame_equal(corpus.miner().mine().instances, corpus.lexicon().instances, check_dtype=False)


def test_a_new_clip_is_tracked_alone_and_prune_keeps_the_others(finished, tmp_path, capsys):
    project = shutil.copytree(finished, tmp_path / "project")
    write_clip(project / "known/valley.pose", "valley")
    tasks = drive(project)
    assert (tasks["track"], tasks["learn"], tasks["search"]) == (1, 0, 1)
    assert main(["prune", str(project / "results"), "--yes"]) == 0
    assert "All tracking is in use" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"dictionary": "absent"}, "is no folder"),
        ({"dictionary": "tv"}, "lies among the broadcasts"),
        ({"dictionary": "without/logs"}, "holds no videos"),
        ({"dictionary": "known", "preset": "paper"}, "can't be used with the paper's method"),
    ],
)
def test_a_dictionary_that_cannot_be_used_is_refused(finished, tmp_path, settings, cause):
    (finished / "without/logs").mkdir(exist_ok=True)
    with pytest.raises(InputError, match=cause):
        drive(finished, out=str(tmp_path), **settings)
