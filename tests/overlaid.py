"""A drawn signer over a programme that moves and cuts, with the programme's clean copy."""

import cv2
import numpy as np

from signmine.demo.figure import Figure
from signmine.demo.programme import compose, write_subtitles
from signmine.vision.video import write_video

WIDTH, HEIGHT, SHOT = 640, 360, 45
NOSE, SHOULDER_WIDTH = np.array([480, 140]), 115


def shots(frames, seed, presenter=None):
    """Coloured discs that the camera pans over. A larger presenter may sign too."""
    rng = np.random.default_rng(seed)
    for frame in range(frames):
        if frame % SHOT == 0:
            canvas, heading = (
                np.full((HEIGHT + 200, WIDTH + 200, 3), rng.integers(60, 200, 3), np.uint8),
                rng.uniform(-2, 2, 2),
            )
            for _ in range(250):
                centre, colour = rng.integers(0, canvas.shape[1::-1]).tolist(), rng.integers(0, 256, 3).tolist()
                cv2.circle(canvas, centre, int(rng.integers(4, 30)), colour, -1, cv2.LINE_AA)
        left, top = (100 + heading * (frame % SHOT)).astype(int)
        picture = canvas[top : top + HEIGHT, left : left + WIDTH].copy()
        if presenter:
            Figure(picture, np.array([160, 100]), 140).draw(presenter.poses[frame % len(presenter.poses)], 0)
        yield picture


def degraded(pictures):
    return [
        cv2.convertScaleAbs(cv2.resize(own[4:-8, 10:], (400, 300), interpolation=cv2.INTER_AREA), alpha=0.9)
        for own in pictures
    ]


def write_overlaid(stem, sentences, ahead, seed=0, presenter=False, skipped=slice(0)):
    """Returns the programme and the true masks. The copy starts `ahead` frames early, and lacks the `skipped` ones."""
    programme = compose(sentences, 1.0, seed)
    clean = list(shots(len(programme.poses) + ahead, seed, presenter and compose(3, 0.0, 99)))
    signed, masks = [own.copy() for own in clean[ahead:]], []
    for picture, pose, gap in zip(signed, programme.poses, programme.mouth, strict=True):
        Figure(picture, NOSE, SHOULDER_WIDTH).draw(pose, gap)
        Figure(alone := np.zeros_like(picture), NOSE, SHOULDER_WIDTH).draw(pose, gap)
        masks.append(alone.any(2))
    del clean[skipped]
    stem.parent.mkdir(parents=True, exist_ok=True)
    write_video(stem.with_suffix(".mp4"), signed)
    write_video(stem.with_suffix(".clean.mp4"), degraded(clean), quality=30)
    write_subtitles(programme, stem.with_suffix(".vtt"))
    return programme, masks
