"""What holds for a whole video and its clean copy: their alignment, and the signer's place and colours."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from signmine.errors import InputError
from signmine.storing import replacing
from signmine.vision.colours import colour_codes, colour_model
from signmine.vision.cosegmentation.difference import CLEAR, clamp, difference, find_signer
from signmine.vision.cosegmentation.pictures import THUMBNAIL, Shrinker, thumbnails
from signmine.vision.cosegmentation.placing import FLAGS, Pair, Placement, match_points
from signmine.vision.cosegmentation.timing import STRETCH, fit_offsets, guess_offsets
from signmine.vision.video import open_video

PROBES, SAMPLES = 6, 24  # frames on which a guess at the offset is tried, and that the rest is learnt from
USUAL = 0.2  # share of the frames
PLENTY = 100  # matching points, after which no further guess is tried
MOST_DIFFERENT = 0.55  # of a picture; no signer covers more, so the copy shows something else


@dataclass
class Pairing:
    offsets: np.ndarray  # for each STRETCH of the signed video
    placement: Placement
    colours: np.ndarray
    usual: np.ndarray  # the pixels that are often the signer's

    @classmethod
    def find(cls, signed_path: Path, clean_path: Path) -> Self:
        def refusal(cause: str) -> InputError:
            return InputError(clean_path, f"is no clean copy of {signed_path.name}: {cause}. Replace or remove it.")

        with open_video(signed_path) as signed_video, open_video(clean_path) as clean_video:
            ours, theirs = thumbnails(signed_video), thumbnails(clean_video)
            signed, clean = Shrinker(signed_video), Shrinker(clean_video)

            def pairs(frames: np.ndarray, offsets: np.ndarray, most: int) -> list[Pair]:
                shared = np.flatnonzero((frames + offsets >= 0) & (frames + offsets < len(theirs)))
                chosen = (
                    shared[np.unique((np.arange(most) + 0.5) / most * len(shared)).astype(int)] if len(shared) else []
                )
                moments = ((int(frames[own]), int(frames[own] + offsets[own])) for own in chosen)
                return [
                    pair
                    for a, b in moments
                    for pair in zip(signed.between(a, a + 1), clean.between(b, b + 1), strict=False)
                ]

            frames = np.arange(len(ours))
            matrix, most = None, 0
            for guess in guess_offsets(ours, theirs):
                tried, matches = match_points(pairs(frames, np.full(len(frames), guess), PROBES))
                matrix, most = (tried, matches) if matches > most else (matrix, most)
                if most >= PLENTY:
                    break
            if matrix is None:
                raise refusal("their pictures have nothing in common")
            offsets, sure = fit_offsets(ours, _placed(theirs, matrix, signed.size, clean.size))
            frames = frames[sure[frames // STRETCH]]
            if not (samples := pairs(frames, offsets[frames // STRETCH], SAMPLES)):
                raise refusal("they look alike, but nothing moves in step in them")
        refined, _ = match_points(samples)
        placement = Placement.fit(samples, matrix if refined is None else refined)
        laid = [(picture, placement.lay(other, picture.shape)) for picture, other in samples]
        covered = placement.covered(samples[0][1], samples[0][0].shape)
        differences = [(picture, own) for picture, other in laid if agree(own := difference(picture, other) * covered)]
        if len(differences) < len(samples) / 2:
            raise refusal("most of their pictures differ all over")
        clamps = [(picture, clamp(find_signer(own))) for picture, own in differences]
        pixels = np.concatenate([picture[own] for picture, own in clamps])
        if not len(pixels):
            raise refusal("it shows all that the other shows, and should lack the signer")
        usual = np.mean([own for _, own in clamps if own.any()], axis=0) > USUAL
        return cls(offsets, placement, colour_model(colour_codes(pixels)), usual)

    def offset(self, frame: int) -> int:
        return int(self.offsets[min(frame // STRETCH, len(self.offsets) - 1)])

    def save(self, path: str) -> None:
        with replacing(path) as scratch:
            np.savez(scratch, offsets=self.offsets, colours=self.colours, usual=self.usual, **vars(self.placement))

    @classmethod
    def load(cls, path: str) -> Self:
        with np.load(path) as saved:
            return cls(saved["offsets"], Placement(saved["matrix"], saved["tones"]), saved["colours"], saved["usual"])


def agree(differences: np.ndarray) -> bool:
    return bool((differences > CLEAR).mean() < MOST_DIFFERENT)


def _placed(small: np.ndarray, matrix: np.ndarray, ours: tuple[int, int], theirs: tuple[int, int]) -> np.ndarray:
    """The clean copy's thumbnails as the signed video frames them. `matrix` is for pictures of these two sizes."""
    before, after = np.divide(ours, THUMBNAIL), np.divide(THUMBNAIL, theirs)
    linear = after[:, None] * matrix[:, :2] * before
    shift = after * (matrix[:, :2] @ (before - 1) / 2 + matrix[:, 2] + 0.5) - 0.5  # a pixel's middle is at half of it
    return np.array([cv2.warpAffine(own, np.column_stack([linear, shift]), THUMBNAIL, flags=FLAGS) for own in small])
