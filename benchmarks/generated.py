"""Broadcasts whose tables are generated rather than tracked: invented signs, under subtitles that follow Zipf's law."""

from itertools import islice, product
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from signmine import tables
from signmine.demo.programme import write_subtitles
from signmine.demo.signs import hand_points, invent_sign
from signmine.paths import Results, TrackingFolder
from signmine.pipeline.inventory import content_digest
from signmine.pipeline.recipes import folder_for, make_recipe
from signmine.signals import FPS, SIFT_SIZE, Body, Joints, Mouth
from signmine.storing import write_text
from signmine.vision.pieces import PIECE_SECONDS
from signmine.vision.posefile import write_pose
from signmine.vision.quality import Sightings

SECONDS = 3600
WORDS, SIGNS = 10_000, 2000  # rarer words share the signs of others
STOP_RANKS = 50  # the commonest words of real text are function words, so content words start at this rank
CONTENT_WORDS, FUNCTION_WORDS = 5, ["the", "of", "and", "to", "in"]  # in a cue of about 4 s: 150 words a minute
SIGNED, UNMENTIONED = 0.6, 3  # the share of mentions; further signs in a cue
SCALE, NOSE, SIZE = 200, np.array([600, 200, 0]), (1280, 720)


class Generator:
    def __init__(self) -> None:
        rng = np.random.default_rng(0)
        syllables = [first + second for first in "bdfgkmnptvz" for second in "aiou"]
        self.words = ["".join(own) + "x" for own in islice(product(syllables, repeat=3), WORDS)]
        self._chances = 1 / (np.arange(WORDS) + STOP_RANKS)
        self._chances /= self._chances.sum()
        poses = (invent_sign(rng).perform(8, rng) for _ in range(SIGNS))
        self._signs = np.array([[[hand_points(a) * [-1, 1, 1], hand_points(b)] for a, b in own] for own in poses], "f4")
        self._mouths = rng.normal(0, 8, (SIGNS, 8, SIFT_SIZE)).astype("f4")

    def write(self, number: int, folder: Path, results: Results) -> list[tuple[str, str, float, float]]:
        """An hour of subtitles in the folder, and its tables in the results. Returns its signs."""
        rng, name = np.random.default_rng(number + 1), f"hour{number:03}"
        lag, frame, keys, cues, truth = rng.uniform(1, 4), 5 * FPS, [], [], []
        while frame < (SECONDS - 10) * FPS:
            words, first = rng.choice(WORDS, CONTENT_WORDS + UNMENTIONED, p=self._chances), frame
            said = rng.permutation(len(words)) < CONTENT_WORDS
            for word in words[~said | (rng.random(len(words)) < SIGNED)]:
                length = int(rng.integers(9, 18))
                keys.append((word % SIGNS, np.linspace(frame, frame + length - 1, 8)))
                truth.append((self.words[word], name, frame / FPS, (frame + length) / FPS))
                frame += length + 3
            text = " ".join(
                f"{small} {self.words[word]}" for small, word in zip(FUNCTION_WORDS, words[said], strict=True)
            )
            cues.append((first / FPS - lag, frame / FPS - lag, text))
        signs, times = np.array([sign for sign, _ in keys]), np.concatenate([own for _, own in keys])
        takes = (
            self._signs[signs]
            + rng.normal(0, 0.03, (len(signs), 1, 2, 1, 3))
            + rng.normal(0, 0.01, (len(signs), 1, 2, 21, 3))
        )
        joints = Joints.unseen(SECONDS * FPS)
        joints.body[:, : Body.LEFT_ELBOW] = np.array([[0, 0], [0.5, 0.55], [-0.5, 0.55]]) * SCALE + NOSE[:2]
        joints.hands[:] = _played(takes, times, 0.004, rng) * SCALE + NOSE
        scores, sift = rng.random(len(joints)), (100 + _played(self._mouths[signs], times, 12, rng)).clip(0, 255)

        folder.mkdir(parents=True, exist_ok=True)
        write_subtitles(SimpleNamespace(cues=cues), folder / f"{name}.vtt")
        # The run takes only its length from this file, and takes the tables as extracted from it.
        write_pose(folder / f"{name}.pose", joints[:: SECONDS * FPS // 10], SIZE, 10 / SECONDS)
        recipe = make_recipe({"signer": "hands", "pose": content_digest(folder / f"{name}.pose")})
        tracked = TrackingFolder(results.below(folder_for(recipe, "generated")))
        job = {"arguments": recipe | {"pieces": SECONDS // PIECE_SECONDS}}
        (sightings := Sightings()).add(joints)
        notes = {"made_from": job, "networks": None, "size": SIZE, "frames": len(joints), "problems": [], "fault": None}
        tables.write_joints(tracked.joints, joints, 0, notes | {"quality": sightings.quality()})
        tables.write_mouth(tracked.mouth, Mouth(scores, scores, sift))
        write_text(results.marker, "")
        return truth


def _played(takes: np.ndarray, times: np.ndarray, noise: float, rng: np.random.Generator) -> np.ndarray:
    """Each take's key frames at their times → every frame."""
    keys = takes.reshape(-1, *takes.shape[2:]).astype("f4")
    places = np.interp(np.arange(SECONDS * FPS), times, np.arange(len(times)))
    before = places.astype(int).clip(max=len(keys) - 2)
    share = (places - before).astype("f4").reshape(-1, *[1] * (keys.ndim - 1))
    frames = keys[before] * (1 - share) + keys[before + 1] * share
    return frames + noise * rng.standard_normal(frames.shape, "f4")
