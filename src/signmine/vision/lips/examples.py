"""What the lip tracker learns from: a user's contours, or the face mesh's in a user's videos."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from signmine.signals import Face
from signmine.vision import regions
from signmine.vision.face import FaceTracker
from signmine.vision.landmarks import MESH_INDEX, MESH_OUTER_LIPS
from signmine.vision.lips.annotations import Annotation
from signmine.vision.lips.contours import regular
from signmine.vision.lips.views import SIDE, to_view, view_region
from signmine.vision.mouth import is_covered, lip_gap
from signmine.vision.networks import Networks
from signmine.vision.picture import Picture
from signmine.vision.regions import Region
from signmine.vision.tracker import NetworkTracker

STAGE_GAPS = [0.025, 0.07]  # between the inner lips, as shares of the distance between the outer eye corners
FACE_SEARCH = 8  # mouth widths around a contour
CLEARANCE = 0.45  # of the distance between the eyes' corners, within which a hand spoils the mesh's contour


@dataclass
class Example:
    view: np.ndarray
    contour: np.ndarray  # regular, in the view
    stage: int
    follows: bool = False  # whether the example before it is the frame before


def example_of(picture: np.ndarray, face: np.ndarray, outline: np.ndarray, stage: int | None) -> Example:
    region = view_region(face)
    stage = int(np.digitize(lip_gap(face[None])[0], STAGE_GAPS)) if stage is None else stage
    return Example(region.crop(picture, SIDE, SIDE), regular(to_view(region, outline)), stage)


def mesh_near(networks: Networks, picture: np.ndarray, guess: Region) -> np.ndarray | None:
    tracker = FaceTracker(networks, guess)
    return None if tracker.settle(picture, guess) is None else tracker.mesh


def mesh_around(networks: Networks, picture: np.ndarray, outline: np.ndarray) -> np.ndarray | None:
    """Of the face whose lips these are."""
    middle = outline.mean(0)
    faces = networks.faces(picture, [Region(middle, FACE_SEARCH * np.ptp(outline, axis=0).max() * regions.UP)])
    own = next((face for face in faces if regions.length(face.centre - middle) < face.size / 2), None)
    return mesh_near(networks, picture, own) if own else None


def annotated_example(networks: Networks, picture: np.ndarray, annotation: Annotation) -> Example | None:
    """The face mesh finds the eyes, and the stage unless that is given. None if no face has those lips."""
    mesh = mesh_around(networks, picture, annotation.outline)
    return None if mesh is None else example_of(picture, mesh[MESH_INDEX], annotation.outline, annotation.stage)


def mesh_examples(tracker: NetworkTracker, networks: Networks, path: Path, first: int, stop: int) -> list[Example]:
    """From the signer's face in a stretch of video, wherever no hand is before the lips."""
    examples: dict[int, Example] = {}

    def look(frame: int, picture: Picture, face: np.ndarray) -> None:
        guess = regions.around_mesh(face, face[Face.RIGHT_EYE], face[Face.LEFT_EYE])
        if (mesh := mesh_near(networks, picture.whole, guess)) is not None:
            examples[frame] = example_of(picture.whole, face, mesh[MESH_OUTER_LIPS], None)
        picture.release()

    joints, _ = tracker.track(path, first, stop, locate=look)
    spoilt = is_covered(joints, CLEARANCE)
    clear = [frame for frame in examples if not spoilt[frame]]
    for before, frame in pairwise(clear):
        examples[frame].follows = frame == before + 1
    return [examples[frame] for frame in clear]
