"""Choose the signer among the people in the picture, while the video is decoded once.

Frames are held a block at a time, so that people can be tried out on a block before one is tracked through it. Each
place in the picture keeps a record of how much the hands there move. Someone else takes over while the signer is gone,
and the signer's record wins the place back as soon as the signing goes on.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import batched

import numpy as np

from signmine.signals import Joints, seen
from signmine.vision.face import FaceTracker
from signmine.vision.networks import Networks
from signmine.vision.person import PersonTracker
from signmine.vision.picture import Picture
from signmine.vision.regions import Region, length
from signmine.vision.stints import MOVING, SAME_SIZE, SAMPLE_STEP, SIGNING, movement

BLOCK = 24  # frames: about a second
# Blocks between looks at other people. A change is traced back one block, so looking at every other one misses nothing.
LOOK_EVERY, LOOK_WHILE_SIGNING = 2, 16
AT_REST = 2  # blocks without movement
ESTABLISHED = 5  # blocks with movement, after which a place's record is trusted
MARGIN = 1.1  # by which another record must be better to take over from someone who is moving
MOST_PEOPLE = 6  # tried out on one block; bounds the cost of a crowd

type Block = list[Picture]


@dataclass
class Record:
    head: Region
    moved: float = 0.0
    blocks: int = 0

    @property
    def vigour(self) -> float:
        """Mean movement while moving. One block of none is counted in, so that a single gesture proves little."""
        return self.moved / (self.blocks + 1)


class Records:
    def __init__(self) -> None:
        self._places: list[Record] = []

    def note(self, head: Region, moved: float) -> Record:
        place = next((place for place in self._places if _same_head(place.head, head)), None)
        if place is None:
            self._places.append(place := Record(head))
        if moved > MOVING:
            place.moved, place.blocks = place.moved + moved, place.blocks + 1
        return place

    def is_signer(self, place: Record) -> bool:
        return place.vigour >= max([SIGNING, *(p.vigour / MARGIN for p in self._places if p.blocks >= ESTABLISHED)])


def follow_signer(pictures: Iterable[Picture], networks: Networks) -> Iterator[tuple[Block, Joints]]:
    """The joints of the person whose hands move, a block at a time. Until someone's do, there are none."""
    records, record, resting, unwatched = Records(), 0.0, 0, LOOK_WHILE_SIGNING
    signer: PersonTracker | None = None
    held: tuple[Block, Joints] | None = None
    for block in blocks(pictures):
        joints = signer.track(block) if signer else Joints.unseen(len(block))
        moved = movement(joints[::SAMPLE_STEP])
        own = records.note(signer.head, moved) if signer and seen(joints.body)[-SAMPLE_STEP:].any() else None
        resting, unwatched = (0 if moved > MOVING else resting + 1), unwatched + 1
        record = own.vigour if own else record
        trusted = own is not None and records.is_signer(own)
        if unwatched >= (LOOK_WHILE_SIGNING if trusted and not resting else LOOK_EVERY):
            # Where a signer has just left, the next one may have shown too little yet: look again at once.
            unwatched = LOOK_EVERY if signer and own is None else 0
            others = _movers(block, networks, besides=signer.head if signer and own else None)
            rivals = [(records.note(face, amount).vigour, face) for face, amount in others]
            vigour, face = max(rivals, key=lambda rival: rival[0]) if rivals else (0.0, None)
            stands_in = resting >= AT_REST and (vigour > SIGNING or not trusted)
            if face and (own is None or stands_in or vigour > MARGIN * record):
                if held is not None:
                    held = held[0], _handed_over(held[1], PersonTracker(networks, face).track(held[0]), vigour > record)
                signer, resting = PersonTracker(networks, face), 0
                joints, record = _handed_over(joints, signer.track(block), vigour > record), vigour
        if not seen(joints.body).any():
            signer = None
        if held is not None:
            yield held
        held = block, joints
    if held is not None:
        yield held


def follow_face(pictures: Iterable[Picture], networks: Networks) -> Iterator[tuple[Block, Joints]]:
    """The largest face, followed until it is lost."""
    tracker: FaceTracker | None = None
    for block in blocks(pictures):
        if tracker is None and (faces := networks.faces(block[len(block) // 2].rgb)):
            tracker = FaceTracker(networks, max(faces, key=lambda face: face.size))
        joints = tracker.track(block) if tracker else Joints.unseen(len(block))
        if not seen(joints.face)[-1]:
            tracker = None
        yield block, joints


def _movers(block: Block, networks: Networks, besides: Region | None) -> Iterator[tuple[Region, float]]:
    """The face of each person whose hands move, and how much they move."""
    faces = [face for face in networks.faces(block[-1].rgb) if besides is None or not _same_head(face, besides)]
    for face in faces[:MOST_PEOPLE]:
        person = PersonTracker(networks, face)
        if person.shows_a_wrist(block[-1]) or person.shows_a_wrist(block[len(block) // 2]):
            moved = movement(Joints.join([person.step(picture) for picture in block[::-SAMPLE_STEP]]))
            if moved > MOVING:
                yield face, moved


def _same_head(one: Region, other: Region) -> bool:
    small, large = sorted([one.size, other.size])
    return length(one.centre - other.centre) < small and large < SAME_SIZE * small


def _handed_over(old: Joints, new: Joints, new_is_better: bool) -> Joints:
    """Where both people are seen, the frames go to the one with the better record."""
    if new_is_better:
        cut = np.append(np.flatnonzero(seen(new.body)), len(new))[0]
    else:
        cut = np.append(-1, np.flatnonzero(seen(old.body)))[-1] + 1
    return Joints.join([old[:cut], new[cut:]])


def blocks(pictures: Iterable[Picture]) -> Iterator[Block]:
    return map(list, batched(pictures, BLOCK, strict=False))
