"""Where the points that signmine keeps lie in the `.pose` files of each tracker."""

from dataclasses import dataclass

from signmine.signals import Body
from signmine.vision.landmarks import HAND_NAMES, MESH_INDEX

type Points = list[tuple[str, str | int] | None]  # a component, and a name or number in it


@dataclass(frozen=True)
class Layout:
    body: Points
    hands: tuple[Points, Points]
    face: Points
    in_view: float  # confidence of a body point, below which it is a guess
    hand_seen: float  # mean confidence of a hand's points


def _of(component: str, points: list) -> Points:
    return [None if point is None else (component, point) for point in points]


_OPENPOSE_BODY = ["Nose", "LShoulder", "RShoulder", "LElbow", "RElbow", "LWrist", "RWrist"]
_OPENPOSE_FACE = [36, 45, 48, 54, 62, 66, None, 8, 1, 15]  # among its 70, which have no forehead

HOLISTIC = Layout(
    _of("POSE_LANDMARKS", [point.name for point in Body]),
    (_of("LEFT_HAND_LANDMARKS", HAND_NAMES), _of("RIGHT_HAND_LANDMARKS", HAND_NAMES)),
    _of("FACE_LANDMARKS", [str(index) for index in MESH_INDEX]),
    in_view=0.5,
    hand_seen=0.0,
)
LAYOUTS = [
    HOLISTIC,
    Layout(
        _of("pose_keypoints_2d", _OPENPOSE_BODY),
        (_of("hand_left_keypoints_2d", [*range(21)]), _of("hand_right_keypoints_2d", [*range(21)])),
        _of("face_keypoints_2d", _OPENPOSE_FACE),
        in_view=0.1,
        hand_seen=0.15,
    ),
    Layout(
        _of("BODY_135", _OPENPOSE_BODY),
        (_of("BODY_135", ["LWrist", *range(25, 45)]), _of("BODY_135", ["RWrist", *range(45, 65)])),
        _of("BODY_135", [point and 65 + point for point in _OPENPOSE_FACE]),
        in_view=0.1,
        hand_seen=0.15,
    ),
    Layout(  # COCO-WholeBody, as from MMPose, DWPose and AlphaPose. Its face is OpenPose's without the pupils.
        _of("BODY", [point.name.lower() for point in Body]),
        (_of("LEFT_HAND", [*range(21)]), _of("RIGHT_HAND", [*range(21)])),
        _of("FACE", _OPENPOSE_FACE),
        in_view=0.3,
        hand_seen=0.3,
    ),
]
