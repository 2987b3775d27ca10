"""A stint is a stretch in which one person is followed at one place in the picture.

While the signer is away, the tracker follows whoever else gestures. Only the whole broadcast shows who that was.
"""

from dataclasses import dataclass

import numpy as np

from signmine.signals import FPS, Body, Box, Joints, seen

SAMPLE_STEP = 4  # frames between the joints on which movement is measured
MOVING, SIGNING = 0.35, 0.9  # shoulder widths a second: more than the jitter of resting hands, and plainly signing
SAME_PLACE = 0.9  # shoulder widths between heads
SAME_SIZE = 1.6  # ratio of shoulder widths
LONGEST_GAP = 2 * FPS  # frames without a body inside a stint
PASSING_BY, PASSING_SHARE = 10, 0.2  # seconds at a place, and that as a share of the longest stay
BYSTANDER = 0.7  # of the signer's movement
SIGNING_SPACE = np.array([-1.5, -1.1, 1.5, 2.1])  # a box in shoulder widths from the nose
FACE_SPACE = 1.0  # face heights on every side


@dataclass
class Stint:
    first: int
    stop: int
    nose: np.ndarray
    shoulder_width: np.ndarray
    movement: np.ndarray  # in each of its seconds

    @property
    def box(self) -> Box:
        return _box(np.tile(self.nose, 2) + SIGNING_SPACE * self.shoulder_width)


def movement(samples: Joints) -> float:
    """Shoulder widths a second that the livelier hand's points travel. An unseen hand does not move."""
    return float(_speeds(samples).mean()) if len(samples) > 1 else 0.0


def find_stints(joints: Joints, first_frame: int = 0) -> list[Stint]:
    widths, noses = joints.shoulder_width(), joints.body[:, Body.NOSE]
    frames = np.flatnonzero(np.isfinite(widths + noses[:, 0]) & (widths > 0))
    before, after = frames[:-1], frames[1:]
    apart = ~_same_place(noses[before], widths[before], noses[after], widths[after]) | (after - before > LONGEST_GAP)
    stints = []
    for run in np.split(frames, np.flatnonzero(apart) + 1) if len(frames) else []:
        first, stop = int(run[0]), int(run[-1]) + 1
        speeds = _speeds(joints[first:stop:SAMPLE_STEP])
        seconds = [part.mean() for part in np.array_split(speeds, (stop - first) // FPS + 1) if len(part)]
        place = np.median(noses[run], axis=0), np.median(widths[run])
        stints.append(Stint(first_frame + first, first_frame + stop, *place, np.array(seconds or [0.0])))
    return stints


def gather_places(stints: list[Stint]) -> list[list[Stint]]:
    """The stints at each place, the longest first."""
    places: list[list[Stint]] = []
    for stint in sorted(stints, key=lambda stint: stint.first - stint.stop):
        near = (p for p in places if _same_place(p[0].nose, p[0].shoulder_width, stint.nose, stint.shoulder_width))
        if (place := next(near, None)) is None:
            places.append(place := [])
        place.append(stint)
    return places


def bystanders(stints: list[Stint]) -> list[Stint]:
    """The stints at places where hands move far less than the signer's, or where no one stays for long."""
    if not (places := gather_places(stints)):
        return []
    seconds = [np.concatenate([stint.movement for stint in place]) for place in places]
    lengths = np.array([len(own) for own in seconds])
    lasting = lengths >= min(PASSING_BY, PASSING_SHARE * lengths.max())
    vigour = np.array([np.median(own[own > MOVING]) if (own > MOVING).any() else 0 for own in seconds])
    kept = lasting & (vigour >= min(BYSTANDER * vigour[lasting].max(), SIGNING))
    return [stint for place, keep in zip(places, kept, strict=True) if not keep for stint in place]


def signer_boxes(joints: Joints) -> list[Box | None]:
    """For each frame, a box that holds still through a stint of the signer, or around a face that has no body."""
    face = face_box(joints)
    boxes = [face if shown else None for shown in seen(joints.face)]
    for stint in find_stints(joints):
        boxes[stint.first : stint.stop] = [stint.box] * (stint.stop - stint.first)
    return boxes


def face_box(joints: Joints) -> Box | None:
    """Around a face that has no body."""
    if seen(joints.body).any() or not seen(joints.face).any():
        return None
    face = joints.face[seen(joints.face)]
    margin = FACE_SPACE * np.median(np.nanmax(face[..., 1], 1) - np.nanmin(face[..., 1], 1))
    return _box(np.append(np.nanmin(face, axis=(0, 1)) - margin, np.nanmax(face, axis=(0, 1)) + margin))


def _box(edges: np.ndarray) -> Box:
    left, top, right, bottom = edges.clip(0).round().astype(int).tolist()
    return left, top, right, bottom


def _speeds(samples: Joints) -> np.ndarray:
    places = samples.hands[..., :2] - samples.body[:, None, None, Body.NOSE]
    steps = np.linalg.norm(np.diff(places, axis=0), axis=-1).mean(2) / samples.shoulder_width()[1:, None]
    return np.nan_to_num(steps).clip(max=0.5).max(1) * FPS / SAMPLE_STEP


def _same_place(nose: np.ndarray, width: np.ndarray, other_nose: np.ndarray, other_width: np.ndarray) -> np.ndarray:
    small, large = np.minimum(width, other_width), np.maximum(width, other_width)
    return (np.linalg.norm(nose - other_nose, axis=-1) < SAME_PLACE * small) & (large < SAME_SIZE * small)
