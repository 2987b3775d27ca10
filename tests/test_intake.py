"""Which broadcast is which, after its files have been moved, swapped and deleted."""

import shutil

import pandas as pd
import pytest
from delivered import add_tracks
from driving import drive
from makers import write_counter_video, write_pose_corpus

from signmine.api import Corpus
from signmine.commands.export import Choice, export
from signmine.lexicon.decisions import Decision, add_decisions
from signmine.paths import Results
from signmine.pipeline.manifest import Manifest
from signmine.vision.posefile import PoseFile


@pytest.fixture
def tv(tmp_path):
    write_pose_corpus(tmp_path / "tv", dict.fromkeys("abc", 1.0), sentences=2)
    return tmp_path / "tv"


def manifest(tv):
    return Manifest.load(Results(tv.parent / "results").manifest)


def take(tv, **settings):
    """Each broadcast's folder of tracking by its name, and how many pieces had to be tracked."""
    tracked = drive(tv.parent, "extract", **settings)["track"]
    return {entry.name: entry.tracking for entry in manifest(tv).entries.values()}, tracked


def film(pose, video):
    write_counter_video(video, len(PoseFile(pose).joints()))


def delete(tv, *files):
    for file in files:
        (tv / file).unlink()


def swap(tv, first, second, *suffixes):
    for suffix in suffixes:
        (tv / f"{first}{suffix}").rename(tv / "between")
        (tv / f"{second}{suffix}").rename(tv / f"{first}{suffix}")
        (tv / "between").rename(tv / f"{second}{suffix}")


def test_a_deleted_recording_keeps_its_tracking_after_a_run_that_was_to_replace_it(tv):
    before, _ = take(tv)
    take(tv, signer="face")
    shutil.rmtree(tv.parent / "results" / next(iter(manifest(tv).entries.values())).tracking)
    delete(tv, "a.pose")
    assert take(tv)[0]["a"] == before["a"]
    assert take(tv, signer="hands") == (before, 0)


def test_subtitles_without_a_recording_are_known_by_their_content(tv):
    before, _ = take(tv)
    delete(tv, "a.pose", "b.pose")
    swap(tv, "a", "b", ".vtt")
    assert take(tv) == (before | {"a": before["b"], "b": before["a"]}, 0)
    (tv / "old").mkdir()
    (tv / "a.vtt").rename(tv / "old/a.vtt")
    write_pose_corpus(tv, {"a": 1.0}, sentences=2, first_seed=7)
    after, tracked = take(tv)
    assert (after["old/a"], sorted(after), tracked) == (before["b"], ["a", "b", "c", "old/a"], 1)


def test_equal_subtitles_are_told_apart_by_their_file_names(tv):
    shutil.copy(tv / "a.vtt", tv / "b.vtt")
    before, _ = take(tv)
    delete(tv, "a.pose", "b.pose")
    for name, folder in (("a", "y"), ("b", "x")):
        (tv / folder).mkdir()
        (tv / f"{name}.vtt").rename(tv / f"{folder}/{name}.vtt")
    assert take(tv)[0] == {"c": before["c"], "x/b": before["b"], "y/a": before["a"]}


def test_other_subtitles_do_not_bring_back_a_broadcast_that_has_left(tv):
    take(tv)
    delete(tv, "a.pose", "a.vtt")
    take(tv)
    (tv / "a.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nAnother programme")
    assert sorted(take(tv)[0]) == ["b", "c"]


def test_poses_keep_the_tracking_and_the_reviews_of_their_deleted_video(tv):
    film(tv / "a.pose", tv / "a.mp4")
    before, _ = take(tv)
    add_decisions(tv.parent / "results/reviews.jsonl", [Decision("1", "rain", "accept", at=("a", 1.0, 2.0))])
    delete(tv, "a.mp4")
    assert take(tv, retrack=True) == (before, 0)
    swap(tv, "a", "b", ".vtt", ".pose")
    assert take(tv) == (before | {"a": before["b"], "b": before["a"]}, 0)
    assert Corpus(tv.parent / "results").decisions()[0].at == ("b", 1.0, 2.0)


def test_a_copy_of_a_recording_shares_its_tracking_and_not_its_reviews(tv):
    before, _ = take(tv)
    add_decisions(tv.parent / "results/reviews.jsonl", [Decision("1", "rain", "accept", at=("b", 1.0, 2.0))])
    for suffix in (".pose", ".vtt"):
        shutil.copy(tv / f"b{suffix}", tv / f"again{suffix}")
    assert take(tv) == (before | {"again": before["b"]}, 0)
    assert Corpus(tv.parent / "results").decisions()[0].at[0] == "b"


def test_a_row_of_a_sample_sheet_is_known_by_its_files_and_not_its_name(tv):
    def take_with(row):
        (tv / "sheet.csv").write_text(f"broadcast,pose,subtitles\nb,b.pose,b.vtt\n{row}\n")
        return take(tv, broadcasts="tv/sheet.csv")[0]

    before = take_with("a,a.pose,a.vtt")
    assert list(take_with("a,c.psoe,c.vtt")) == ["b"]
    assert manifest(tv).unreadable == {"a": "sheet.csv: line 3: there is no file c.psoe"}
    delete(tv, "a.pose")
    assert take_with("z,a.pose,a.vtt") == {"b": before["b"], "z": before["a"]}


@pytest.mark.parametrize("has_track", [True, False])
def test_a_deleted_video_stays_if_it_held_its_subtitles(tv, has_track):
    film(tv / "a.pose", video := tv.parent / "plain.mkv")
    if has_track:
        (srt := tv.parent / "a.srt").write_text("1\n00:00:00,500 --> 00:00:01,500\nRain\n")
        video = add_tracks(video, tv.parent / "subtitled.mkv", [(srt, "eng")])
    video.rename(tv / "a.mkv")
    delete(tv, "a.vtt")
    take(tv)
    delete(tv, "a.mkv", "a.pose")
    assert ("a" in take(tv, language="de")[0]) == has_track
    assert Corpus(tv.parent / "results").set_aside == {}
    if has_track:
        assert Corpus(tv.parent / "results").recording("a").cues["text"].tolist() == ["Rain"]


def test_newcomers_that_swap_names_swap_them_in_the_lexicon(tv):
    write_pose_corpus(tv, {"long": 1.0}, sentences=24, first_seed=5)
    drive(tv.parent, preset="paper-no-search")
    write_pose_corpus(tv, {"x": 1.0}, sentences=1, first_seed=7)
    write_pose_corpus(tv, {"y": 1.0}, sentences=2, first_seed=8)
    drive(tv.parent)
    before = pd.read_csv(tv.parent / "results/broadcasts.csv").query("role == 'newcomer'")["seconds"].tolist()
    swap(tv, "x", "y", ".vtt", ".pose")
    drive(tv.parent)
    assert pd.read_csv(tv.parent / "results/broadcasts.csv")["seconds"].tolist()[-2:] == before[::-1]


def test_a_lost_manifest_loses_no_broadcast(tv):
    delete(tv, "c.pose", "c.vtt")
    drive(tv.parent, preset="paper-no-search")
    delete(tv, "a.pose", "../results/tracking/manifest.json")
    assert "track" not in drive(tv.parent)
    assert "The recordings of a have gone" in export(tv.parent / "results", "eaf", None, Choice(0), None)
