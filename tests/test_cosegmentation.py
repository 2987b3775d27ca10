from functools import partial
from itertools import islice

import cv2
import numpy as np
import pytest
from overlaid import degraded, shots, write_overlaid

from signmine.errors import InputError
from signmine.pipeline import mask_tables as stored
from signmine.pipeline.samples import survey
from signmine.vision.cosegmentation import pairing, timing
from signmine.vision.cosegmentation.pairing import Pairing
from signmine.vision.cosegmentation.segmenting import segment
from signmine.vision.video import write_video


def overlaps(masks, truths):
    sized = (
        cv2.resize(mask * np.uint8(255), truth.shape[::-1]) > 127 for mask, truth in zip(masks, truths, strict=True)
    )
    return [(mask & truth).sum() / (mask | truth).sum() for mask, truth in zip(sized, truths, strict=True)]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Its copy starts 37 frames early, and lacks 100 of its frames from frame 150 on."""
    folder = tmp_path_factory.mktemp("overlaid")
    _, truths = write_overlaid(folder / "a", 6, 37, skipped=slice(187, 287))
    return folder / "a.mp4", folder / "a.clean.mp4", truths


def test_a_copy_of_another_size_tone_and_start_gives_the_signer_even_after_a_break(video, monkeypatch):
    for module in (timing, pairing):
        monkeypatch.setattr(module, "STRETCH", 50)
    signed, clean, truths = video
    found = Pairing.find(signed, clean)
    assert [found.offset(frame) for frame in (0, 149, 250, len(truths) - 1)] == [37, 37, -63, -63]
    for first in (30, 300):
        masks = list(segment(signed, clean, found, first, first + 30))
        assert min(overlaps(masks, truths[first : first + 30])) > 0.9
    assert list(segment(signed, clean, found, 200, 203)) == [None] * 3


def test_a_copy_of_another_programme_is_refused(video, tmp_path):
    write_video(tmp_path / "other.mp4", degraded(shots(100, seed=5)))
    with pytest.raises(
        InputError, match=r"other\.mp4: is no clean copy of a\.mp4: their pictures have nothing in common"
    ):
        Pairing.find(video[0], tmp_path / "other.mp4")


def test_a_copy_with_the_signer_in_it_is_refused(video):
    with pytest.raises(InputError, match="should lack the signer"):
        Pairing.find(video[0], video[0])


def test_a_copy_is_no_broadcast_of_its_own(tmp_path):
    for name in ("a.mp4", "a.CLEAN.ts", "a.vtt", "spring.clean.mp4", "spring.clean.vtt"):
        (tmp_path / name).touch()
    (tmp_path / "sheet.csv").write_text("broadcast,video,clean\na,a.mp4,a.CLEAN.ts\n")
    assert {name: own.clean for name, own in survey(tmp_path, "en").broadcasts.items()} == {
        "a": tmp_path / "a.CLEAN.ts",
        "spring.clean": None,
    }
    assert survey(tmp_path / "sheet.csv", "en").broadcasts["a"].clean == tmp_path / "a.CLEAN.ts"


def test_masks_are_read_across_pieces_and_past_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "PIECE_SECONDS", 1)
    masks = [None if frame == 24 else np.arange(64).reshape(8, 8) == frame for frame in range(55)]
    for piece, frames in enumerate([slice(25), slice(25, 55)]):
        stored.write_masks(str(tmp_path / str(piece)), list(map(stored.pack, masks[frames])), 25 * piece, {})
    read = partial(stored.read_masks, lambda piece: str(tmp_path / str(piece)), 2)
    assert [None if own is None else own.argmax() for own in read(23, 27)] == [23, None, 25, 26]
    assert [None if own is None else own.argmax() for own in islice(read(53, None), 4)] == [53, 54, None, None]
