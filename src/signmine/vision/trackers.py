"""Follow one person from frame to frame. Each part is looked for where it was last seen."""

import numpy as np

from signmine.signals import LEFT, RIGHT, Joints
from signmine.vision import regions
from signmine.vision.landmarks import (
    MESH_EYES,
    MESH_INDEX,
    POSE_EARS,
    POSE_EYES,
    POSE_HANDS,
    POSE_INDEX,
    POSE_NOSE,
    POSE_SHOULDERS,
)
from signmine.vision.networks import Networks, Pose
from signmine.vision.regions import UP, Region, length

POSE_EVERY = 3  # frames; the body moves slowly, and its network costs as much as a hand's
WRIST_IN_VIEW = 0.1  # probability; low, because the hand network has the last word
BODY_POINT_IN_VIEW = 0.5
STRAY_HAND = 0.45  # shoulder widths from its arm's wrist, beyond which a tracked hand is looked for afresh
SAME_HAND = 0.3  # mean distance between two hands' points, in hand sizes, below which they are one hand
HEAD_REACH = 1.5  # face regions; a head further than this from where it was belongs to someone else


class FaceTracker:
    """Follows a face alone."""

    def __init__(self, networks: Networks, face: Region) -> None:
        self._networks = networks
        self.head = face  # where the face was last seen
        self._following = False

    def step(self, picture: np.ndarray) -> Joints:
        joints = Joints.unseen(1)
        mesh = self.follow(picture)
        if mesh is None:
            nearby = self._networks.faces(picture, [Region(self.head.centre, 3 * self.head.size * UP)])
            mesh = self.settle(picture, nearby[0]) if nearby else None
        if mesh is not None:
            joints.face[0] = mesh[MESH_INDEX]
        return joints

    def follow(self, picture: np.ndarray) -> np.ndarray | None:
        return self._fit(picture, self.head) if self._following else None

    def settle(self, picture: np.ndarray, guess: Region) -> np.ndarray | None:
        """Fit twice: the mesh is precise only in a region that comes from a mesh."""
        return None if self._fit(picture, guess) is None else self._fit(picture, self.head)

    def _fit(self, picture: np.ndarray, region: Region) -> np.ndarray | None:
        mesh = self._networks.mesh(picture, region)
        self._following = mesh is not None
        if mesh is not None:
            self.head = regions.around_mesh(mesh, *mesh[MESH_EYES])
        return mesh


class SignerTracker:
    """Follows a body, both hands and the face. The body network finds the other parts again when they are lost."""

    def __init__(self, networks: Networks, face: Region) -> None:
        self._networks = networks
        self._face = FaceTracker(networks, face)
        self._pose: Pose | None = None
        self._pose_age = 0
        self._hands: list[np.ndarray | None] = [None, None]

    @property
    def head(self) -> Region:
        return self._face.head

    def step(self, picture: np.ndarray) -> Joints:
        hands = [h if h is None else self._networks.hand(picture, regions.around_hand(h)) for h in self._hands]
        mesh = self._face.follow(picture)
        self._pose_age += 1
        lost = any(hands[side] is None and self._expects_hand(side) for side in (LEFT, RIGHT))
        if self._pose is None or self._pose_age >= POSE_EVERY or lost:
            self._pose, self._pose_age = self._find_pose(picture), 0
            if self._pose is None:
                hands, mesh = [None, None], None
            else:
                hands = [self._check_hand(picture, self._pose, side, hands) for side in (LEFT, RIGHT)]
                mesh = self._check_face(picture, self._pose, mesh)
        self._hands = hands if self._pose is None else _without_double(hands, self._pose)
        return self._joints(mesh)

    def _expects_hand(self, side: int) -> bool:
        in_view = self._pose is not None and self._pose.visible[POSE_HANDS[side][0]] > BODY_POINT_IN_VIEW
        return in_view or self._hands[side] is not None

    def _find_pose(self, picture: np.ndarray) -> Pose | None:
        if self._pose is not None and (pose := self._own_pose(picture, self._pose.next_region, self.head)):
            return pose
        for face in self._networks.faces(picture, [Region(self.head.centre, 5 * self.head.size * UP)]):
            if 0.5 < face.size / self.head.size < 2 and (
                rough := self._own_pose(picture, regions.below_face(face), face)
            ):
                self._face = FaceTracker(self._networks, face)
                return self._own_pose(picture, rough.next_region, face)
        return None

    def _own_pose(self, picture: np.ndarray, region: Region, head: Region) -> Pose | None:
        """The pose in the region, unless the network has slid over to another person."""
        pose = self._networks.pose(picture, region)
        return pose if pose and length(pose.points[POSE_NOSE] - head.centre) < HEAD_REACH * head.size else None

    def _check_hand(
        self, picture: np.ndarray, pose: Pose, side: int, hands: list[np.ndarray | None]
    ) -> np.ndarray | None:
        """Keep a tracked hand that is still on its own arm; otherwise look at the end of that arm."""
        hand, width = hands[side], _shoulder_width(pose)
        if hand is not None:
            own, other = (_wrist_distance(hand, pose, s) for s in (side, 1 - side))
            if own < STRAY_HAND * width and not (own > other and _same_hand(*hands)) and own < other + 0.15 * width:
                return hand
        if pose.visible[POSE_HANDS[side][0]] < WRIST_IN_VIEW:
            return None
        wrist, index, pinky = pose.points[POSE_HANDS[side]]
        rough = regions.beyond_wrist(wrist, index, pinky, width)
        found = self._networks.hand(picture, self._networks.recrop_hand(picture, rough))
        return found if found is not None and _wrist_distance(found, pose, side) < STRAY_HAND * width else None

    def _check_face(self, picture: np.ndarray, pose: Pose, mesh: np.ndarray | None) -> np.ndarray | None:
        nose = pose.points[POSE_NOSE]
        if mesh is not None and length(nose - self.head.centre) < self.head.size / 3:
            return mesh
        up = regions.upright(*pose.points[POSE_EYES])
        size = 1.9 * length(np.subtract(*pose.points[POSE_EARS]))
        return self._face.settle(picture, Region(nose, up * max(size, 1.0) / max(length(up), 1e-6)))

    def _joints(self, mesh: np.ndarray | None) -> Joints:
        joints = Joints.unseen(1)
        if self._pose is not None:
            in_view = self._pose.visible[POSE_INDEX] > BODY_POINT_IN_VIEW
            joints.body[0, in_view] = self._pose.points[POSE_INDEX][in_view]
        for side, hand in enumerate(self._hands):
            if hand is not None:
                joints.hands[0, side] = hand
        if mesh is not None:
            joints.face[0] = mesh[MESH_INDEX]
        return joints


def _shoulder_width(pose: Pose) -> float:
    return length(np.subtract(*pose.points[POSE_SHOULDERS]))


def _wrist_distance(hand: np.ndarray, pose: Pose, side: int) -> float:
    return length(hand[0, :2] - pose.points[POSE_HANDS[side][0]])


def _same_hand(left: np.ndarray | None, right: np.ndarray | None) -> bool:
    if left is None or right is None:
        return False
    return bool(np.hypot(*(left - right).T[:2]).mean() < SAME_HAND * np.ptp(left[:, :2], axis=0).max())


def _without_double(hands: list[np.ndarray | None], pose: Pose) -> list[np.ndarray | None]:
    """Where both sides have settled on one hand, leave it to the nearer arm."""
    left, right = hands
    if left is None or right is None or not _same_hand(left, right):
        return hands
    return [left, None] if _wrist_distance(left, pose, LEFT) < _wrist_distance(right, pose, RIGHT) else [None, right]
