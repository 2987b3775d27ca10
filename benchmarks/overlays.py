"""Green-screen signers laid over moving footage of other people, with a clean copy of that footage."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from common import encode
from following import loop

from signmine.signals import FPS
from signmine.vision.video import open_video

SIZE, CLEAN_SIZE = (1280, 720), (640, 360)
AHEAD = 83  # frames with which the clean copy starts earlier
SHOT = 70  # frames


def chroma_key(picture: np.ndarray) -> np.ndarray:
    red, green, blue = picture.astype(int).transpose(2, 0, 1)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((green - np.maximum(red, blue) < 12).astype(np.uint8))
    return labels == 1 + boxes[1:, cv2.CC_STAT_AREA].argmax()


def footage(data: Path, seed: int) -> Iterator[np.ndarray]:
    """Shots of talking heads and of people who sign. The camera pans and zooms, with them behind the signer."""
    rng = np.random.default_rng(seed)
    sources = [loop(data / name) for name in ("speakers.mp4", "tv-signs.mp4", "studio-signs.mp4")]
    for source in sources:
        next(islice(source, int(rng.integers(600)), None))
    while True:
        source, zooms, aims = sources[rng.integers(3)], rng.uniform(0.75, 1, 2), rng.random((2, 2))
        aside = rng.uniform(0.05, 0.3)
        for share in np.linspace(0, 1, SHOT):
            picture = next(source)
            height, width = picture.shape[:2]
            scale = np.interp(share, [0, 1], zooms) * width / SIZE[0]
            corner = (aims[0] + share * (aims[1] - aims[0])) * (np.array([width, height]) - scale * np.array(SIZE))
            matrix = np.column_stack([np.eye(2) * scale, corner * [1, 0.6] - [aside * width, 0]])
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            yield cv2.warpAffine(picture, matrix, SIZE, flags=flags, borderMode=cv2.BORDER_REFLECT)


def signer(clip: Path) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each picture and its key, moved to the lower right at four fifths of their size."""
    matrix = np.array([[0.8, 0, 440], [0, 0.8, 144]])
    with open_video(clip) as video:
        for frame in video.frames():
            picture = frame.to_ndarray(format="rgb24")
            yield (
                cv2.warpAffine(picture, matrix, SIZE),
                cv2.warpAffine(chroma_key(picture) * np.uint8(255), matrix, SIZE),
            )


def write_overlay(data: Path, clip: Path, stem: Path, seed: int) -> None:
    """The video, its clean copy, subtitles, and the true masks at half the size as .npz.

    The copy has half the resolution, a little of its edge cut off, another gamma and far stronger compression.
    """
    shots, keys = footage(data, seed), []
    tones = np.round(255 * (np.arange(256) / 255) ** 1.08).astype(np.uint8)

    def degraded(picture: np.ndarray) -> np.ndarray:
        return tones[cv2.resize(picture[6:-10, 16:-8], CLEAN_SIZE, interpolation=cv2.INTER_AREA)]

    clean = [degraded(picture) for picture in islice(shots, AHEAD)]

    def overlaid() -> Iterator[np.ndarray]:
        for (person, key), picture in zip(signer(clip), shots, strict=False):
            clean.append(degraded(picture))
            keys.append(cv2.resize(key, CLEAN_SIZE, interpolation=cv2.INTER_AREA) > 127)
            weights = key.astype(np.float32) / 255
            yield cv2.blendLinear(person, picture, weights, 1 - weights)

    stem.parent.mkdir(parents=True, exist_ok=True)
    encode(stem.with_suffix(".mp4"), overlaid())
    encode(stem.with_suffix(".clean.mp4"), [*clean, *map(degraded, islice(shots, FPS))], quality=30)
    stem.with_suffix(".vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nPlaceholder\n")
    np.savez_compressed(stem.with_suffix(".npz"), keys=keys)
