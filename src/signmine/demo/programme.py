"""A weather forecast with subtitles and a drawn interpreter, who signs late, in another order, and skips words."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pysubs2

from signmine.demo.figure import Figure
from signmine.demo.signs import REST, Sign, ease, invent_sign
from signmine.signals import FPS
from signmine.vision.video import write_video

TIMES, PLACES = ["morning", "afternoon", "evening", "night"], ["coast", "city", "forest", "valley"]
WEATHER = ["rain", "snow", "wind", "fog"]
SENTENCES = [
    "There will be {weather} over the {place} in the {time}.",
    "By {time}, the {place} will have {weather}.",
    "The {place} may have some {weather} this {time}.",
]
SIGNED, UNSUBTITLED = 0.9, 0.4  # chances that a word is signed, and that a sentence has a sign which is no word of it
WIDTH, HEIGHT = 768, 432
NOSE, SHOULDER_WIDTH = np.array([570, 150]), 135


@dataclass
class Programme:
    poses: np.ndarray  # (frames, side, pose)
    mouth: np.ndarray  # (frames,)
    cues: list[tuple[float, float, str]]
    planted: list[tuple[str, float, float]]  # each sign's word, start and end


def compose(sentences: int, lag: float, seed: int) -> Programme:
    """Every programme uses the same signs."""
    inventor, rng = np.random.default_rng(0), np.random.default_rng(seed)
    signs = {word: (invent_sign(inventor), inventor.uniform(0.3, 1, 3)) for word in TIMES + PLACES + WEATHER}
    poses, mouth = list(np.tile(REST, (round((lag + 0.5) * FPS), 2, 1))), [0.0] * round((lag + 0.5) * FPS)
    cues, planted = [], []

    def move_to(pose: np.ndarray) -> None:
        poses.extend(ease(poses[-1], pose, 5))
        mouth.extend([0.0] * 5)

    def perform(sign: Sign, syllables: np.ndarray) -> tuple[float, float]:
        performance = sign.perform(int(rng.integers(11, 16)), rng)
        move_to(performance[0])
        poses.extend(performance)
        mouth.extend(np.interp(np.linspace(0, 4, len(performance)), range(5), [0, *syllables, 0]))
        return (len(poses) - len(performance)) / FPS, len(poses) / FPS

    for time, place, weather in zip(
        *(rng.permutation(np.resize(w, sentences)) for w in (TIMES, PLACES, WEATHER)), strict=True
    ):
        start = len(poses) / FPS
        planted += [(str(word), *perform(*signs[word])) for word in (time, place, weather) if rng.random() < SIGNED]
        if rng.random() < UNSUBTITLED:
            perform(invent_sign(rng), np.zeros(3))
        move_to(np.tile(REST, (2, 1)))
        text = rng.choice(SENTENCES).format(time=time, place=place, weather=weather)
        cues.append((start - lag, len(poses) / FPS - lag, text))
    return Programme(np.array(poses), np.array(mouth), cues, planted)


def record(programme: Programme, stem: Path) -> None:
    """Write the `.mp4` and the `.vtt`."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    write_subtitles(programme, stem.with_suffix(".vtt"))
    write_video(stem.with_suffix(".mp4"), pictures(programme))


def write_subtitles(programme: Programme, path: Path) -> None:
    subtitles = pysubs2.SSAFile()
    subtitles.extend(pysubs2.SSAEvent(round(1000 * a), round(1000 * b), text) for a, b, text in programme.cues)
    subtitles.save(str(path))


def pictures(programme: Programme) -> Iterator[np.ndarray]:
    studio = np.linspace((150, 190, 215), (95, 135, 175), HEIGHT).astype(np.uint8)[:, None].repeat(WIDTH, axis=1)
    for text, y, size in (("Weather", 90, 1.6), ("All signs are invented", 130, 0.7)):
        cv2.putText(studio, text, (40, y), cv2.FONT_HERSHEY_DUPLEX, size, (25, 40, 70), 1, cv2.LINE_AA)
    for frame, (poses, gap) in enumerate(zip(programme.poses, programme.mouth, strict=True)):
        picture = studio.copy()
        drift = round(40 * np.sin(frame / 30))  # something besides the signer moves
        for x, y, radius in ((140, 280, 42), (190, 255, 56), (245, 282, 40)):
            cv2.circle(picture, (x + drift, y), radius, (240, 244, 250), -1, cv2.LINE_AA)
        Figure(picture, NOSE, SHOULDER_WIDTH).draw(poses, gap)
        yield picture
