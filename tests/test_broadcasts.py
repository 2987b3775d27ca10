import os

import pytest

from signmine.errors import InputError
from signmine.pipeline.broadcasts import Broadcast
from signmine.pipeline.samples import survey


def find_broadcasts(source, language):
    found = survey(source, language)
    for fault in found.faults.values():
        raise fault
    if not found.broadcasts:
        raise found.why_empty()
    return found.broadcasts


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_files_are_paired_by_stem_and_language(tmp_path):
    touch(tmp_path, "news.MP4", "news.pose", "news.vtt", "news.srt", "._news.mp4", "notes.txt")
    touch(tmp_path, "2024/news.v2.mkv", "2024/news.v2.de.srt", "2024/news.v2.eng-GB.srt")
    touch(tmp_path, "results/.signmine", "results/report/clips/a.mp4")
    found = find_broadcasts(tmp_path, "en")
    assert {name: (b.subtitles.name, b.video.name, bool(b.pose)) for name, b in found.items()} == {
        "2024/news.v2": ("news.v2.eng-GB.srt", "news.v2.mkv", False),
        "news": ("news.vtt", "news.MP4", True),
    }


@pytest.mark.parametrize("marks", ["en.hi", "EN.SDH", "en-GB.cc", "sdh", "cc"])
def test_subtitles_for_the_hard_of_hearing_are_paired(tmp_path, marks):
    touch(tmp_path, "news.pose", f"news.{marks}.srt", "news.hi.srt", "lost+found/old.pose")
    assert find_broadcasts(tmp_path, "en")["news"].subtitles.name == f"news.{marks}.srt"
    assert find_broadcasts(tmp_path, "hi")["news"].subtitles.name == "news.hi.srt"


@pytest.mark.parametrize("later", ["", '"fine, thanks"'])
def test_a_stray_quote_in_a_sheet_does_not_swallow_the_later_rows(tmp_path, later):
    touch(tmp_path, "a.mp4")
    (tmp_path / "s.csv").write_text(f'broadcast,video,note\na,a.mp4,"ok" \nb,a.mp4,"odd\nc,a.mp4,{later}\n')
    with pytest.raises(InputError, match="line 3 has a value that starts with a quote"):
        survey(tmp_path / "s.csv", "en")


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a.vtt"], "holds no broadcasts"),
        (["a.mp4", "a.de.vtt"], r"only a\.de\.vtt"),
        (["a.mkv", "a.mp4", "a.vtt"], r"same stem as a\.mp4"),
    ],
)
def test_what_cannot_be_paired_is_named(tmp_path, names, message):
    touch(tmp_path, *names)
    with pytest.raises(InputError, match=message):
        find_broadcasts(tmp_path, "en")


def test_links_rename_nothing_and_an_unreadable_name_is_one_problem(tmp_path):
    touch(tmp_path, "tv/z/a.mp4", "disk/b.mp4", os.fsdecode(b"tv/caf\xe9.mp4"))
    (tmp_path / "tv/latest").symlink_to("z")
    (tmp_path / "tv/more").symlink_to("../disk")
    found = survey(tmp_path / "tv", "en")
    assert (list(found.broadcasts), list(found.faults)) == (["more/b", "z/a"], ["caf?"])
    (tmp_path / "disk").rename(tmp_path / "away")
    with pytest.raises(InputError, match="is a link to a folder that is not there"):
        survey(tmp_path / "tv", "en")


def test_names_as_they_come(tmp_path):
    touch(tmp_path, "a/news.TS", "a/news.STL", "b/news.mxf", "b/news.en.sdh.srt", "own track.mkv")
    touch(tmp_path, "cafe\u0301 {1}.mp4", "café {1}.scc", "x.avi", "x.ass")
    (tmp_path / "x.xml").write_text("<metadata/>")
    (tmp_path / "own track.xml").write_text("<metadata/>")
    assert {name: own.subtitles.name for name, own in find_broadcasts(tmp_path, "en").items()} == {
        "a/news": "news.STL",
        "b/news": "news.en.sdh.srt",
        "café {1}": "café {1}.scc",
        "own track": "own track.mkv",
        "x": "x.ass",
    }


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("broadcast,video,subtitles,region\ncafé,tv/a.mp4,a.srt,0.5 0 1 1\nb,b.mkv,,\n", "utf-8"),
        (
            "Archive;;\r\n\r\nRegion;Video;Broadcast;Subtitles\r\n0,5 0 1 1;tv\\a.mp4;café;a.srt\r\n;;;\r\n;b.mkv;b",
            "cp1252",
        ),
        ("BROADCAST\tVIDEO\tSUBTITLES\tREGION\ncafé\ttv/a.mp4\ta.srt\t[0.5, 0, 1, 1]\nb\tb.mkv\n", "utf-16"),
    ],
)
def test_a_sample_sheet_stands_in_for_the_folder(tmp_path, text, encoding):
    touch(tmp_path, "tv/a.mp4", "a.srt", "b.mkv")
    (tmp_path / "samples.CSV").write_text(text, encoding=encoding)
    assert find_broadcasts(tmp_path / "samples.CSV", "en") == {
        "café": Broadcast(tmp_path / "a.srt", tmp_path / "tv/a.mp4", None, [0.5, 0, 1, 1]),
        "b": Broadcast(tmp_path / "b.mkv", tmp_path / "b.mkv", None),
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("../up,a.mp4", "line 2: '../up' can't name a broadcast"),
        ("a,a.mp4\nA,a.mp4", "line 3: an earlier line has the name"),
        ("a,b.mp4", "line 2: there is no file"),
        ("a,a.mp4,right", "line 2: region must be"),
        ("a", "line 2: it needs a video"),
    ],
)
def test_a_faulty_sample_sheet_is_refused_with_the_line(tmp_path, rows, message):
    touch(tmp_path, "a.mp4")
    (tmp_path / "samples.csv").write_text(f"broadcast,video,region\n{rows}\n")
    with pytest.raises(InputError, match=message):
        find_broadcasts(tmp_path / "samples.csv", "en")
