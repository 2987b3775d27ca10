"""The masks of green-screen signers over moving footage against their chroma key, with a clean copy and without."""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
from common import show
from overlays import AHEAD, CLEAN_SIZE, write_overlay

from signmine.vision.cosegmentation.pairing import Pairing
from signmine.vision.cosegmentation.pictures import Shrinker
from signmine.vision.cosegmentation.segmenting import segment
from signmine.vision.video import open_video

PEER_STEP, PEER_ROUNDS, PEER_MARGIN = 25, 5, 6


def overlays(data: Path, work: Path, seed: int) -> list[Path]:
    """The stems, which are built once and kept."""
    stems = []
    for number, clip in enumerate(sorted((data / "continuous").glob("*.mp4"))):
        stems.append(stem := work / f"overlays{seed}" / clip.stem)
        if not stem.with_suffix(".npz").exists():
            write_overlay(data, clip, stem, 100 * seed + number)
    return stems


def overlap(mask: np.ndarray | None, key: np.ndarray) -> float:
    if mask is None:
        return 0.0
    mask = cv2.resize(mask.astype(np.uint8) * 255, CLEAN_SIZE) > 127
    return (mask & key).sum() / (mask | key).sum()


def plain_grabcut(picture: np.ndarray, key: np.ndarray) -> np.ndarray:
    """OpenCV's, and it is even given the true box."""
    left, top, width, height = cv2.boundingRect(cv2.resize(key.astype(np.uint8), picture.shape[1::-1]))
    box = left - PEER_MARGIN, top - PEER_MARGIN, width + 2 * PEER_MARGIN, height + 2 * PEER_MARGIN
    labels = np.zeros(picture.shape[:2], np.uint8)
    cv2.grabCut(picture, labels, box, np.zeros((1, 65)), np.zeros((1, 65)), PEER_ROUNDS, cv2.GC_INIT_WITH_RECT)
    return labels & 1


def score(stem: Path) -> dict[str, object]:
    video, clean, keys = (
        stem.with_suffix(".mp4"),
        stem.with_suffix(".clean.mp4"),
        np.load(stem.with_suffix(".npz"))["keys"],
    )
    began = time.process_time()
    pairing = Pairing.find(video, clean)
    paired = time.process_time()
    masks = list(segment(video, clean, pairing, 0, None))
    ended = time.process_time()
    overlaps = [overlap(mask, key) for mask, key in zip(masks, keys, strict=True)]
    with open_video(video) as opened:
        pictures = Shrinker(opened).between(0, len(keys))[::PEER_STEP]
    peer_began = time.process_time()
    peers = [overlap(plain_grabcut(own, key), key) for own, key in zip(pictures, keys[::PEER_STEP], strict=True)]
    return {
        "clip": stem.name,
        "offset error": np.abs(pairing.offsets - AHEAD).max(),
        "IoU": np.mean(overlaps),
        "worst 5%": np.quantile(overlaps, 0.05),
        "GrabCut IoU": np.mean(peers),
        "fps": len(masks) / (ended - paired),
        "fps with aligning": len(masks) / (ended - began),
        "GrabCut fps": len(peers) / (time.process_time() - peer_began),
    }


def parse_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="folder of the test recordings")
    parser.add_argument("work", type=Path, help="for the composites, which are kept between calls")
    parser.add_argument("--seed", type=int, default=7, help="of the footage")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments(__doc__)
    cv2.setNumThreads(1)
    rows = [score(stem) for stem in overlays(args.data, args.work, args.seed)]
    show([*rows, {"clip": "mean"} | {key: np.mean([row[key] for row in rows]) for key in list(rows[0])[1:]}])


if __name__ == "__main__":
    main()
