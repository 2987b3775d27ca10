"""A flash at a known time comes out at that time, in the tables and in the clip, whatever the file is like."""

from fractions import Fraction

import av
import numpy as np
import pytest
from delivered import encode

from signmine.errors import InputError
from signmine.report.clips import cut_clips
from signmine.signals import FPS, Body, Joints
from signmine.vision import splices, tracker
from signmine.vision.measuring import measure
from signmine.vision.tracker import NetworkTracker
from signmine.vision.video import open_video

SECONDS, FLASH = 16, 14.0
NTSC = Fraction(30000, 1001)
MPEG2 = {"codec": "mpeg2video"}
UNEVEN = [n / 50 for n in range(SECONDS * 50) if n % 50 < 20 or n % 7 == 0]


def pictures(times, size=(128, 72), turns=0):
    """The upper left quarter flashes for a fifth of a second."""
    for time in times:
        picture = np.full((size[1], size[0], 3), 60, np.uint8)
        picture[: size[1] // 2, : size[0] // 2] = 255 if FLASH - 1e-6 <= time < FLASH + 0.2 else 60
        yield np.rot90(picture, -turns)


def film(path, rate=25, size=(128, 72), span=(0, SECONDS), **more):
    times = more.get("times") or [span[0] + n / rate for n in range(round((span[1] - span[0]) * rate))]
    return encode(path, pictures(times, size, more.get("rotation", 0) // 90), rate, **more)


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def assert_flash(monkeypatch, tmp_path, warnings):
    """The tracker is replaced by one that puts the nose at the brightness of the upper left corner."""

    def follow(shown, _):
        for picture in shown:
            joints = Joints.unseen(1)
            joints.body[0, Body.NOSE] = picture.rgb[10, 30, 1], picture.grey[10, 30]
            yield [picture], joints

    monkeypatch.setattr(tracker, "follow_signer", follow)
    monkeypatch.setattr(tracker, "Networks", lambda *_: None)

    def check(path, size=(128, 72), seconds=SECONDS):
        with open_video(path) as video:
            assert (video.width, video.height) == size
            assert video.seconds() == pytest.approx(seconds, abs=0.3)
        for start in (0, 320):
            lit = NetworkTracker(tmp_path).track(path, start, None, warn=warnings.append)[0].body[:, Body.NOSE] > 180
            assert start + lit.argmax(0) == pytest.approx([FLASH * FPS] * 2, abs=1)
        joints = Joints.unseen(SECONDS * FPS)
        joints.body[:, : Body.LEFT_ELBOW] = [[30, 10], [32, 12], [28, 12]]
        span = round(FLASH * FPS) - 4, round(FLASH * FPS) + 9
        cut_clips({tmp_path / "clip": span}, lambda first, stop: joints[first:stop], path)
        with av.open(str(tmp_path / "clip.mp4")) as clip:
            lit = [frame.to_ndarray(format="gray").mean() > 180 for frame in clip.decode(video=0)]
        assert lit.index(True) == pytest.approx(4, abs=1)

    return check


CASES = {
    "a.MP4": {},
    "a.mkv": {"first": 500},
    "a.webm": {"codec": "libvpx"},
    "claims 1000.webm": {"codec": "libvpx", "rate": 1000, "times": [n / 25 for n in range(SECONDS * 25)]},
    "a.mov": {"codec": "prores", "pixels": "yuv422p10le", "options": {"bf": "0"}},
    "ten bit.mkv": {"pixels": "yuv420p10le"},
    "a.ts": {"options": {"g": "250"}},
    "late.ts": {"first": 36_000, **MPEG2},
    "wraps.ts": {"first": 2**33 / 90_000 - 7, **MPEG2},
    "a.mpg": MPEG2,
    "a.mxf": MPEG2,
    "a.avi": {"codec": "mpeg4"},
    "h264.avi": {},
    "film.mp4": {"rate": Fraction(24000, 1001)},
    "ntsc.ts": {"rate": NTSC},
    "fifty.mp4": {"rate": 50},
    "uneven.mp4": {"rate": 50, "times": UNEVEN},
    "tags.mkv": {"tags": {"title": "caf\udce9"}},
    "cover.mp4": {"cover": True},
    "cover.mkv": {"cover": True},
    "interlaced.ts": {"interlaced": True, **MPEG2},
    "anamorphic.ts": {"size": (90, 72), "aspect": Fraction(64, 45)},
    "anamorphic.mp4": {"size": (90, 72), "aspect": Fraction(64, 45)},
    "quarter turn.mp4": {"rotation": 90},
    "half turn.mp4": {"rotation": 180},
    "it's a:b, {c} %d.mp4": {},
}


@pytest.mark.parametrize("name", CASES)
def test_each_kind_of_file(tmp_path, assert_flash, warnings, name):
    assert_flash(film(tmp_path / name, **CASES[name]))
    assert not warnings


@pytest.mark.parametrize("turns", range(4))
def test_a_mirrored_video_is_shown_as_players_show_it(tmp_path, turns):
    stored = np.zeros((64, 96, 3), np.uint8)
    stored[:32, :32] = 255
    with open_video(encode(tmp_path / "a.mp4", [stored] * 2, rotation=90 * turns, mirrored=True)) as video:
        shown = next(video.frames()).to_ndarray(format="rgb24")
    assert np.abs(shown - np.rot90(stored, turns)[:, ::-1].astype(int)).mean() < 5


@pytest.mark.parametrize("suffix", [".ts", ".mpg"])
@pytest.mark.parametrize(("first", "size"), [(0, (128, 72)), (5000, (128, 72)), (108, (256, 144)), (0, (96, 72))])
def test_a_jump_in_the_clock_or_a_change_of_size(tmp_path, assert_flash, warnings, suffix, first, size):
    parts = [film(tmp_path / f"1{suffix}", span=(0, 8), first=100, **MPEG2)]
    parts.append(film(tmp_path / f"2{suffix}", size=size, span=(8, SECONDS), first=first, **MPEG2))
    (tmp_path / f"joined{suffix}").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert_flash(tmp_path / f"joined{suffix}")
    assert ("timestamps jump at 0:0" in " ".join(warnings)) == (first != 108)


def test_a_large_file_is_read_through_only_if_its_clock_looks_uneven(tmp_path, monkeypatch):
    for name, value in {"ALWAYS_SCANNED": 0, "PROBES": 6, "PROBE_BYTES": 20_000}.items():
        monkeypatch.setattr(splices, name, value)
    content = film(tmp_path / "a.ts", **MPEG2).read_bytes()
    (tmp_path / "twice.ts").write_bytes(2 * content)
    assert measure(tmp_path / "twice.ts", None).seconds == pytest.approx(2 * SECONDS, abs=0.1)
    monkeypatch.setattr(splices, "packets", None)
    assert splices.find_stretches(tmp_path / "a.ts") == []


@pytest.mark.parametrize("filling", ["zeros", "noise"])
@pytest.mark.parametrize("name", ["a.ts", "a.mkv", "a.mp4", "a.mpg"])
def test_what_follows_damage_keeps_its_time(tmp_path, assert_flash, warnings, name, filling):
    content = bytearray(film(tmp_path / name, **(MPEG2 if name == "a.mpg" else {})).read_bytes())
    first, size = len(content) // 4, len(content) // 4
    content[first : first + size] = bytes(size) if filling == "zeros" else np.random.default_rng(0).bytes(size)
    (tmp_path / name).write_bytes(content)
    assert_flash(tmp_path / name)
    assert "is damaged or has no picture from 0:0" in " ".join(warnings)


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4"])
def test_a_cut_off_end_is_reported(tmp_path, assert_flash, warnings, name):
    content = film(tmp_path / name, span=(0, 40), settings={"movflags": "faststart"}).read_bytes()
    (tmp_path / name).write_bytes(content[: len(content) * 3 // 4])
    assert_flash(tmp_path / name, seconds=40)
    assert "to 0:40" in " ".join(warnings)


def test_interlaced_motion_shows_no_comb(tmp_path):
    woven = np.zeros((25, 72, 128, 3), np.uint8)
    for number, picture in enumerate(woven):
        picture[::2, : 4 * number], picture[1::2, : 4 * number + 2] = 255, 255
    with open_video(encode(tmp_path / "a.ts", woven, interlaced=True, **MPEG2)) as video:
        grey = next(video.frames(10)).to_ndarray(format="gray").astype(int)
    assert np.abs(np.diff(grey[8:-8], axis=0)).max() < 100


def test_limits(tmp_path):
    with pytest.raises(InputError, match=r"13\.0 hours long, and the limit is 12"):
        measure(film(tmp_path / "long.mkv", times=[0, 13 * 3600]), None)
    with pytest.raises(InputError, match="the limit is 4K"):
        measure(film(tmp_path / "large.mp4", size=(5120, 2880), times=[0]), None)


@pytest.mark.parametrize(
    "playlist", ["ffconcat version 1.0\nfile other.ts\n", "#EXTM3U\n#EXT-X-TARGETDURATION:16\n#EXTINF:16,\nother.ts\n"]
)
def test_a_file_cannot_have_another_opened(tmp_path, playlist):
    film(tmp_path / "other.ts")
    (tmp_path / "a.mp4").write_text(playlist)
    with pytest.raises(InputError, match="can't be read as a video"):
        measure(tmp_path / "a.mp4", None)
