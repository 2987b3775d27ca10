import json
import os
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

import av
import numpy as np
import pandas as pd
import pytest
from makers import DRAWN, FILMED, HOSTILE_TEXT, HOSTILE_WORD, cues_of, signmine
from pose_format import Pose
from pympi import Eaf

from signmine import tables
from signmine.commands.export import Choice, export
from signmine.errors import InputError
from signmine.lexicon.decisions import Decision, add_decisions
from signmine.lexicon.exports import Setting, Source, eaf
from signmine.lexicon.exports.outbox import Outbox
from signmine.lexicon.exports.wlasl import split_broadcasts
from signmine.pipeline.samples import survey
from signmine.vision.numbering import number_frames
from signmine.vision.posefile import PoseFile


def run(project, kind, out=None, min_confidence=0.0, accepted=False):
    return export(project / "results", kind, out, Choice(min_confidence, accepted), project / "tv")


def instances_of(project):
    return pd.read_parquet(project / "results/instances.parquet").sort_values("start")


def annotations(path, tier):
    return sorted(row[:3] for row in Eaf(str(path), suppress_version_warning=True).get_annotation_data_for_tier(tier))


def test_elan_files_hold_the_instances_and_link_to_the_video(awkward):
    done = signmine("export", "results", "--format", "eaf", "--broadcasts", "tv", "--min-confidence", "0", cwd=awkward)
    assert "in 2 files" in done.stdout, done.stderr
    path, own = awkward / f"results/export/eaf/{FILMED}.eaf", instances_of(awkward).query("broadcast == @FILMED")
    rows = [(round(1000 * row.start), round(1000 * row.end), row) for row in own.itertuples()]
    assert annotations(path, "signs") == [(start, end, row.word) for start, end, row in rows]
    assert annotations(path, "confidence") == [(start, end, str(row.confidence)) for start, end, row in rows]
    assert HOSTILE_WORD in set(own["word"])
    assert annotations(path, "subtitles")[0][2].startswith(HOSTILE_TEXT)
    (media,) = Eaf(str(path), suppress_version_warning=True).media_descriptors
    assert media["RELATIVE_MEDIA_URL"].startswith("../")
    assert (path.parent / media["RELATIVE_MEDIA_URL"]).samefile(awkward / f"tv/{FILMED}.mp4")
    assert "F1 1.000" in signmine("evaluate", "results", "results/export/eaf", "--tier", "signs", cwd=awkward).stdout


@pytest.fixture
def crowded(tmp_path):
    """An ELAN file of signs that touch and overlap."""
    tables.write(tmp_path / "cues", tables.CUES, cues_of((-1, 2, "one\x0b\ufffe"), (1, 3, "two"), (3, 3, "three")))
    rows = [("a", 1.0, 1.5, 0.1), ("b", 1.2, 1.7, 0.2), ("c", 1.5, 2.0, 0.3)]
    instances = pd.DataFrame(rows, columns=["word", "start", "end", "confidence"]).assign(
        variant=1, gloss="", review="", reviewer="", note="", origin_start=0, origin_end=1
    )
    source = Source("news", instances, tmp_path / "é #1.ts", None, (0, 0), str(tmp_path / "cues"), "")
    eaf.write(Outbox(tmp_path / "out", "eaf"), [source], Setting([], []))
    return tmp_path / "out/news.eaf"


def test_what_overlaps_goes_on_a_tier_of_its_own(crowded):
    assert annotations(crowded, "confidence") == [(1000, 1500, "0.1"), (1500, 2000, "0.3")]
    assert annotations(crowded, "signs-2") == [(1200, 1700, "b")]
    assert annotations(crowded, "subtitles") == [(0, 2000, "one"), (3000, 3001, "three")]


@pytest.mark.skipif(not os.environ.get("EAF_SCHEMA"), reason="EAF_SCHEMA does not name a copy of EAFv3.0.xsd")
def test_elan_files_are_valid(awkward, crowded):
    import xmlschema

    run(awkward, "eaf")
    paths = [crowded, *(awkward / "results/export").rglob("*.eaf")]
    assert [xmlschema.is_valid(path, os.environ["EAF_SCHEMA"], allow="local") for path in paths] == [True] * 3


def test_an_edited_or_foreign_file_is_never_overwritten(awkward):
    (out := awkward / "elan").mkdir()
    (out / f"{DRAWN}.eaf").write_text("mine")
    assert f"Left as you edited them: {DRAWN}.eaf" in run(awkward, "eaf", out)
    assert "in 1 file" in run(awkward, "eaf", out, min_confidence=0.5)
    edited = (out / f"{FILMED}.eaf").read_text().replace("signs", "my signs")
    (out / f"{FILMED}.eaf").write_text(edited)
    for _ in range(2):
        assert "in 0 files" in run(awkward, "eaf", out)
    assert [(out / f"{name}.eaf").read_text() for name in (DRAWN, FILMED)] == ["mine", edited]


def test_poses_are_those_of_the_instance(awkward):
    run(awkward, "pose", out := awkward / "tv/poses")
    index = pd.read_csv(out / "pose-files.csv")
    assert len(index) == len(instances_of(awkward)) == len(list(out.glob("*/*.pose")))
    assert len(survey(awkward / "tv", "en").broadcasts) == 2
    whole = Pose.read((awkward / f"tv/{DRAWN}.pose").read_bytes()).get_components(["RIGHT_HAND_LANDMARKS"])
    for row in index.query("broadcast == @DRAWN").itertuples():
        pose = Pose.read((out / row.file).read_bytes())
        expected = whole.body.data[round(row.start * 25) : round(row.end * 25)]
        assert pose.body.fps == 25
        assert np.allclose(pose.get_components(["RIGHT_HAND_LANDMARKS"]).body.data, expected, atol=0.02)
    assert PoseFile(out / row.file).seconds() == pytest.approx(row.end - row.start)


def test_clips_follow_the_reviews_without_another_run(awkward):
    instances, out = instances_of(awkward), awkward / "results/export/clips"
    rain = instances.query("word == 'Rain'").groupby("broadcast").head(1)
    places = list(map(tuple, rain[["broadcast", "start", "end"]].to_numpy()))
    add_decisions(awkward / "results/reviews.jsonl", [Decision(str(at), "rain", "accept", at=at) for at in places])
    run(awkward, "clips", accepted=True)
    index = pd.read_csv(out / "mp4-files.csv")
    assert len(list(out.glob("Rain/*.mp4"))) == len(index) == 2
    for row in index.itertuples():
        with av.open(str(out / row.file)) as clip:
            assert clip.streams.video[0].frames == round((row.end - row.start) * 25)
    add_decisions(awkward / "results/reviews.jsonl", [Decision("3", "rain", "reject", at=places[0])])
    run(awkward, "clips", accepted=True)
    assert len(list(out.glob("*/*"))) == 1


def test_an_export_of_nothing_leaves_the_last_one_alone(awkward):
    run(awkward, "wlasl")
    with pytest.raises(InputError, match="has no accepted instance"):
        run(awkward, "wlasl", accepted=True)
    assert json.loads((awkward / "results/export/wlasl/wlasl.json").read_text())


def test_a_word_mined_with_a_verdict_that_was_taken_back_is_left_out(awkward):
    add_decisions(awkward / "results/work/plan/decisions.jsonl", [Decision("1", "rain", "accept", at=(DRAWN, 1, 2))])
    assert "Only the accepted instances of Rain" in run(awkward, "pose")
    assert set(pd.read_csv(awkward / "results/export/pose/pose-files.csv")["word"]) == {f"'{HOSTILE_WORD}", "coast"}


def test_wlasl_counts_frames_at_each_sources_rate_and_keeps_broadcasts_apart(awkward):
    run(awkward, "wlasl")
    glosses = json.loads((awkward / "results/export/wlasl/wlasl.json").read_text())
    assert [entry["gloss"] for entry in glosses] == ["Rain", HOSTILE_WORD, "coast"]
    table = pd.DataFrame([own for entry in glosses for own in entry["instances"]])
    assert len(table) == table["video_id"].nunique() == len(instances_of(awkward))
    assert sorted(table.groupby("source")["split"].agg(set), key=sorted) == [{"test"}, {"train"}]
    assert table.groupby("source")["fps"].first().to_dict() == {FILMED: 30, DRAWN: 25}
    assert np.allclose(table["frame_start"] - 1, table["start"] * table["fps"], atol=0.5)
    assert np.allclose(table["frame_end"], table["end"] * table["fps"], atol=0.5)
    assert all(Path(unquote(urlparse(url).path)).is_file() for url in table["url"])


def test_frames_are_counted_where_the_rate_varies(tmp_path):
    with av.open(str(tmp_path / "a.mkv"), "w") as container:
        stream = container.add_stream("libx264", rate=50, width=32, height=32)
        for tick in [*range(50), *range(50, 150, 5)]:
            frame = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8), format="rgb24")
            frame.pts = 100 + tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    assert number_frames(tmp_path / "a.mkv", np.array([0.5, 2.0]))[1].tolist() == [25, 60]


def test_a_broadcast_keeps_its_split_and_shares_it_with_its_repeats():
    names = [f"news{number}" for number in range(600)]
    splits = split_broadcasts([*names, "again"], {"again": "news4"}, {})
    assert splits["again"] == splits["news4"]
    assert split_broadcasts(names[:40], {}, {}).items() <= splits.items()
    assert pd.Series(splits).value_counts(normalize=True)["train"] == pytest.approx(2 / 3, abs=0.06)
    assert set(split_broadcasts(names[:3], {}, {}).values()) == {"train", "val", "test"}


def test_a_missing_or_changed_recording_is_named(awkward):
    shutil.copy(awkward / f"tv/{FILMED}.pose", awkward / f"tv/{DRAWN}.pose")
    with pytest.raises(InputError, match=r"tuesday\.pose: has changed"):
        run(awkward, "wlasl")
    shutil.rmtree(awkward / "tv")
    with pytest.raises(InputError, match="is no longer there"):
        run(awkward, "clips")
    assert run(awkward, "pose").startswith("Exported")
    with pytest.raises(InputError, match="lies where a run writes"):
        run(awkward, "pose", awkward / "results/report")
