"""The commands that users type, from files to the report."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from invented import invent_corpus
from makers import jobs_run, signmine, start_with_tripwire, write_pose, write_pose_corpus

from signmine import PIPELINE, api, tables
from signmine.demo.programme import write_subtitles
from signmine.lexicon.evaluation import claim_signs
from signmine.signals import Joints

RUN = ("run", "tv", "--words", "words.txt", "--configfile", "config.yaml")
CUE = "WEBVTT\n\n00:00.000 --> 00:01.000\n" + "rain " * 6


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    project = tmp_path_factory.mktemp("it's $a project")
    truth = write_pose_corpus(project / "tv", {"mon day's $(news) {é}": 1.0, "2024/tue.sday": 3.0}, sentences=28)
    (project / "words.txt").write_text("Rain\nsnow\ncoast\nthe\nzebra\n")
    (project / "config.yaml").write_text("batches: 2\nclips_per_word: 3\n")
    run = signmine(*RUN, cwd=project)
    assert run.returncode == 0, run.stderr
    return project, truth, run


@pytest.fixture
def project(first_run, tmp_path):
    """A finished project, moved to another folder."""
    return shutil.copytree(first_run[0], tmp_path / "moved")


def recall(folder, truth):
    instances = pd.read_csv(folder / "instances.csv").assign(word=lambda table: table["word"].str.lower())
    signs = truth.query("word in ['rain', 'snow', 'coast']")
    return (claim_signs(instances, signs) >= 0).sum() / len(signs)


def rules_run(project, *flags):
    shutil.rmtree(project / "results/logs")
    run = signmine(*RUN, *flags, cwd=project)
    assert run.returncode == 0, run.stderr
    return jobs_run(project / "results").keys()


def test_a_run_finds_the_signs_and_says_where_the_report_is(first_run):
    project, truth, run = first_run
    assert recall(project / "results", truth) > 0.85
    words = pd.read_csv(project / "results/words.csv", index_col="word")
    assert words.index.tolist() == ["Rain", "snow", "coast", "the", "zebra"]
    assert words.loc[["Rain", "zebra"], "status"].tolist() == ["found", "too few mentions"]
    assert words.loc["the", "mentions"] > 50
    assert f"Report: {project}/results/report/index.html" in run.stdout
    assert "Too few mentions to mine: zebra." in run.stdout
    assert "seem to match" not in run.stdout
    assert "Learning the corpus model: done in 0:" in run.stderr
    assert "the subtitles never mention zebra" in run.stderr


def test_evaluate_prints_the_measures(first_run, tmp_path):
    project, truth, _ = first_run
    truth.to_csv(tmp_path / "truth.csv", index=False)
    run = signmine("evaluate", project / "results", tmp_path / "truth.csv", "--out", tmp_path / "words.csv")
    words = pd.read_csv(tmp_path / "words.csv")
    assert words["word"].tolist() == ["Rain", "coast", "snow"]
    assert words["recall"].mean() > 0.85
    assert float(re.search(r"recall (\S+)", run.stdout)[1]) == pytest.approx(words["recall"].mean(), abs=0.002)
    assert f"Not judged: {(~truth['word'].isin(['rain', 'coast', 'snow'])).sum()} annotations" in run.stdout
    truth.assign(start=1000 * truth["start"], end=1000 * truth["end"]).to_csv(tmp_path / "ms.csv", index=False)
    with pytest.raises(api.InputError, match="Times are seconds"):
        api.evaluate(api.Corpus(project / "results"), tmp_path / "ms.csv")
    assert "is not a results folder" in signmine("evaluate", tmp_path, tmp_path / "truth.csv").stderr


def test_python_gives_what_the_command_gives(project):
    corpus = api.run(project / "tv", project / "results", words=project / "words.txt", batches=2, clips_per_word=3)
    lexicon = corpus.lexicon()
    for miner in (corpus.miner(), corpus.learn()):
        mined = miner.mine(lexicon.words["word"])
        pd.testing.assert_frame_equal(mined.instances, lexicon.instances, check_dtype=False)
        pd.testing.assert_frame_equal(mined.words, lexicon.words, check_dtype=False)
    classifiers = pd.read_parquet(project / "results/classifiers.parquet")
    assert set(zip(classifiers.word, classifiers.variant, strict=True)) == set(
        zip(lexicon.instances.word, lexicon.instances.variant, strict=True)
    )


def test_the_papers_ablations_run(first_run):
    corpus = api.Corpus(first_run[0] / "results")
    ablated = corpus.learn("paper-no-search")
    bags = ablated.bags(ablated.mentions("snow"))
    assert len(ablated.search(bags)) == pytest.approx(5 * len(corpus.learn("paper-no-gate").search(bags)), abs=5)
    assert len(ablated.mine("snow").instances)


@pytest.mark.slow
def test_the_summary_says_when_subtitles_belong_elsewhere(tmp_path):
    recordings, _ = invent_corpus([1.0, 2.0])
    for recording, other in zip(recordings, recordings[::-1], strict=True):
        write_pose(tmp_path / f"tv/{recording.name}.pose", recording.joints)
        cues = other.cues[["start", "end", "text"]].to_numpy().tolist()
        write_subtitles(SimpleNamespace(cues=cues), tmp_path / f"tv/{recording.name}.vtt")
    run = signmine("run", "tv", "--until", "instances", "--config", "batches=1", cwd=tmp_path)
    assert "don't seem to match" in run.stdout, run.stderr


def test_check_lists_the_pairs_the_words_and_every_problem(project):
    assert "No problems were found" in signmine("check", "tv", cwd=project).stdout
    for suffix in (".pose", ".vtt"):
        shutil.copy(project / f"tv/2024/tue.sday{suffix}", project / f"tv/rerun{suffix}")
    for name in ("junk.mp4", "junk.srt", "bare.pose", "stray.vtt"):
        (project / "tv" / name).write_text("junk")
    run = signmine("check", "tv", "--words", "words.txt", cwd=project)
    assert run.returncode == 1
    assert re.search(r"2024/tue\.sday +tue\.sday\.pose +tue\.sday\.vtt +1:\d\d +28\n", run.stdout)
    for part in ["3 broadcasts can be read, 3:", "Rain (21)", "rerun repeats 2024/tue.sday", "mention zebra"]:
        assert part in run.stdout
    for part in ["junk.mp4: can't be read", "bare.pose: can't be read", "stray.vtt: belongs to no video"]:
        assert part in run.stdout


def test_a_sample_sheet_gives_what_the_folder_gives(project):
    names = ["2024/tue.sday", "mon day's $(news) {é}"]
    rows = [f"{name};tv/{name}.pose;tv/{name}.vtt" for name in names]
    (project / "samples.csv").write_text("\n".join(["broadcast;pose;subtitles", *rows]))
    before = (project / "results/instances.csv").read_text()
    run = signmine("run", "samples.csv", *RUN[2:], "--until", "instances", cwd=project)
    assert run.stdout.startswith("Nothing to do"), run.stderr
    assert (project / "results/instances.csv").read_text() == before


def test_a_second_run_does_nothing_even_after_moving_and_touching(project):
    def dates():
        return {
            path: path.stat().st_mtime_ns
            for path in project.rglob("*.*")
            if path.is_file() and not {".snakemake", "signmine.yaml"} & {*path.parts}
        }

    for path in (project / "tv").rglob("*"):
        os.utime(path)
    (project / "results/words.csv").write_text("word;saved from a spreadsheet\n")
    before = dates()
    run = signmine(*RUN, "--show-log", cwd=project)
    assert run.stdout.startswith("Nothing to do: the results are up to date.\nMined 4 words")
    assert "Building DAG" in run.stderr
    assert "Report: " in run.stdout
    assert dates() == before


@pytest.mark.slow
def test_the_paper_preset_reuses_the_tables(project, first_run):
    assert not rules_run(project, "--preset", "paper", "--until", "instances") & {"track", "cues", "clips"}
    assert recall(project / "results", first_run[1]) > 0.4


@pytest.mark.slow
def test_plain_snakemake_gives_the_same_instances_in_other_batches(first_run, tmp_path):
    project = first_run[0]
    shutil.copytree(project / "tv", tmp_path / "resources/broadcasts")
    command = [sys.executable, "-m", "snakemake", "-s", PIPELINE / "Snakefile", "--cores", "2", "--until", "instances"]
    settings = ["--config", f"words={project}/words.txt", "batches=per-word"]
    run = subprocess.run(command + settings, cwd=tmp_path, capture_output=True, text=True)
    assert "Mined 4 words" in run.stdout, run.stderr
    assert (tmp_path / "results/instances.csv").read_text() == (project / "results/instances.csv").read_text()


@pytest.mark.slow
def test_the_workflow_is_a_module_of_the_snakefile_in_the_docs(first_run, tmp_path):
    project, docs = first_run[0], (PIPELINE / "docs/snakemake.md").read_text()
    shutil.copytree(project / "tv", tmp_path / "broadcasts")
    (tmp_path / "Snakefile").write_text(re.search(r"```python\n(.*?)```", docs, re.S)[1])
    (tmp_path / "words.txt").write_text("rain\n")
    run = subprocess.run([sys.executable, "-m", "snakemake", "-c2"], cwd=tmp_path, capture_output=True, text=True)
    assert "Mined 1 word" in run.stdout, run.stderr
    assert len(pd.read_csv(tmp_path / "sure.csv").query("word == 'rain'")) >= 3
    again = subprocess.run([sys.executable, "-m", "snakemake", "-c2"], cwd=tmp_path, capture_output=True, text=True)
    assert "Nothing to be done" in again.stderr
    (tmp_path / "words.txt").write_text("snow\n")
    subprocess.run([sys.executable, "-m", "snakemake", "-c2"], cwd=tmp_path, capture_output=True, check=True)
    assert set(pd.read_csv(tmp_path / "sure.csv")["word"]) == {"snow"}


def test_ctrl_c_ends_every_job_with_one_line(project):
    for name in ("logs", "work"):
        shutil.rmtree(project / "results" / name)
    with start_with_tripwire(*RUN, cwd=project, steps=["learn"], moment="write", send="SIGINT") as run:
        said = run.stderr.read()
    assert (run.returncode, said.splitlines()[-1]) == (130, "Stopped. The same command carries on.")
    assert "Traceback" not in said
    assert "embed" not in jobs_run(project / "results")


def test_a_long_recording_is_extracted_in_pieces_that_join_up(tmp_path):
    joints = Joints.unseen(800)
    joints.body[:], joints.hands[:] = np.arange(800)[:, None, None], 1
    write_pose(tmp_path / "tv/a.pose", joints, fps=1)
    (tmp_path / "tv/a.vtt").write_text(CUE)
    assert signmine("run", "tv", "--until", "extract", cwd=tmp_path).returncode == 0
    assert jobs_run(tmp_path / "results")["track"] == 3
    seconds = tables.read_joints(tmp_path / "results/broadcasts/a/joints.parquet").body[::25, 0, 0]
    assert seconds.tolist() == list(range(800))


def test_a_corpus_too_small_to_mine_says_so(tmp_path):
    write_pose_corpus(tmp_path / "tv", {"short": 1.0}, sentences=2)
    run = signmine("run", "tv", cwd=tmp_path)
    assert "No word is mentioned often enough" in run.stdout, run.stderr
    assert (tmp_path / "results/report/index.html").exists()


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({}, [], "tv: holds no broadcasts"),
        ({"tv/a.mp4": "junk", "tv/a.vtt": CUE}, [], "a.mp4: can't be read as a video"),
        ({"tv/a.pose": "junk", "tv/a.vtt": CUE}, [], "a.pose: can't be read as a .pose file"),
        ({"tv/a.pose": "junk", "tv/a.vtt": CUE, "w.txt": "a, b"}, ["--words", "w.txt"], "holds several entries"),
        ({"c.yaml": "singer: face"}, ["--configfile", "c.yaml"], "c.yaml: unknown key 'singer'"),
        ({"tv/a.mp4": "", "tv/a.vtt": CUE}, ["--words", "none.txt"], "none.txt: can't be read"),
        ({}, ["--no-such-flag"], "--no-such-flag"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, files, flags, message):
    (tmp_path / "tv").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    run = signmine("run", "tv", *flags, cwd=tmp_path)
    assert run.returncode
    assert message in run.stderr
    assert len(run.stderr.splitlines()) == 1


def test_a_run_in_which_every_broadcast_is_set_aside_fails(tmp_path):
    write_pose(tmp_path / "tv/a.pose", Joints.unseen(50))
    (tmp_path / "tv/a.vtt").write_text(CUE)
    run = signmine("run", "tv", cwd=tmp_path)
    assert run.returncode == 1
    assert "tv: has no broadcast that can be mined. a: no signer was found: it shows no hands\n" in run.stderr
    assert all(Path(log).exists() for log in re.search(r"job's log: (.+)\nSnakemake's logs: (.+)", run.stderr).groups())


@pytest.mark.slow
def test_the_demo_finds_its_planted_signs(tmp_path, models):
    run = signmine("demo", "--out", tmp_path / "demo")
    assert run.returncode == 0, run.stderr
    assert int(re.search(r"planted \((\d+)%\)", run.stdout)[1]) >= 80
    assert list((tmp_path / "demo/results/report/clips").rglob("*.mp4"))
