import os

import pytest

from signmine.broadcasts import find_broadcasts, fingerprint
from signmine.errors import InputError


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


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a.vtt"], "holds no broadcasts"),
        (["a.mp4", "b.vtt"], r"a\.mp4: has no subtitles"),
        (["a.mp4", "a.de.vtt"], r"only a\.de\.vtt"),
        (["a.mkv", "a.mp4", "a.vtt"], r"same stem as a\.mp4"),
    ],
)
def test_what_cannot_be_paired_is_named(tmp_path, names, message):
    touch(tmp_path, *names)
    with pytest.raises(InputError, match=message):
        find_broadcasts(tmp_path, "en")


def test_fingerprint_follows_content_and_not_dates(tmp_path):
    path = tmp_path / "a.mp4"
    path.write_bytes(bytes(3_000_000))
    before = fingerprint(path)
    os.utime(path, (0, 0))
    assert fingerprint(path) == before
    path.write_bytes(bytes(2_999_999) + b"x")
    assert fingerprint(path) != before
