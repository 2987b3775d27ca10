from fractions import Fraction

import pytest
from makers import counter_of, write_counter_video

from signmine.errors import InputError
from signmine.vision.measuring import measure
from signmine.vision.pieces import piece_frames
from signmine.vision.video import open_video


@pytest.mark.parametrize("rate", [25, 50, 12, Fraction(30000, 1001)])
@pytest.mark.parametrize(("name", "first"), [("a.mp4", 0), ("a.mkv", 0), ("a.ts", 9000)])
def test_frames_are_chosen_by_time_whether_read_through_or_sought(tmp_path, name, first, rate):
    write_counter_video(tmp_path / name, int(30 * rate), rate, first)
    with open_video(tmp_path / name) as video:
        assert video.seconds() == pytest.approx(30, abs=0.2)
        shown = [counter_of(frame) for frame in video.frames()]
        assert abs(len(shown) - 750) <= 2
        assert all(-1 / rate < number / rate - tick / 25 < 0.02 for tick, number in enumerate(shown))
        for start in (613, 0, 100, 104, 333, 740):
            assert [counter_of(frame) for frame in video.frames(start, start + 20)] == shown[start : start + 20]
        assert not list(video.frames(2000))


@pytest.mark.parametrize("content", [b"", b"not a video" * 100])
def test_an_unreadable_video_is_named(tmp_path, content):
    (tmp_path / "bad.mp4").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.mp4: can't be read as a video"):
        measure(tmp_path / "bad.mp4", None)


def test_pieces_cover_a_video_once(tmp_path):
    write_counter_video(tmp_path / "a.mp4", 800, rate=1)
    pieces = measure(tmp_path / "a.mp4", None).pieces
    assert [piece_frames(piece, pieces) for piece in range(pieces)] == [(0, 7500), (7500, 15000), (15000, None)]
