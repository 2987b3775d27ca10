"""Follow one person's body, hands and face.

Every second frame is a key frame, in which each part is looked for where it was last seen. The body network runs now
and then, and whenever a hand is lost, to find the other parts again. The frames in between are interpolated, except
where a hand moves fast, comes or goes.
"""

import numpy as np

from signmine.signals import LEFT, RIGHT, WRISTS, Joints, seen
from signmine.vision import regions
from signmine.vision.face import FaceTracker
from signmine.vision.hands import HandTracker, same_hand
from signmine.vision.landmarks import (
    POSE_EARS,
    POSE_ELBOWS,
    POSE_EYES,
    POSE_HANDS,
    POSE_INDEX,
    POSE_NOSE,
    POSE_SHOULDERS,
)
from signmine.vision.networks import Networks, Pose
from signmine.vision.picture import Picture
from signmine.vision.regions import Region, length

SIDES = (LEFT, RIGHT)
POSE_EVERY, POSE_WHILE_A_HAND_IS_AWAY = 7, 2  # key frames
RETRIES, RETRIES_WHILE_RAISED = 2, 8  # key frames in a row in which a lost hand is looked for, before it counts as away
WRIST_IN_VIEW = 0.2  # probability; low, because the hand network has the last word
# Ways of looking for a hand, each of which finds some that the others miss: a size in shoulder widths, and whether the
# recrop network tightens it. A hanging arm gets only the first.
SEARCHES = [(0.9, True), (0.8, False), (1.2, True)]
BODY_POINT_IN_VIEW = 0.5
STRAY_HAND = 0.5  # shoulder widths from its arm's wrist, beyond which a tracked hand is looked for afresh
ALONG_FOREARM = 0.4  # distance to the middle of the forearm, over that to the knuckles
WRONG_ARM = 0.15  # shoulder widths by which a hand must be nearer the other arm's wrist to be given up
HEAD_REACH = 1.5  # face regions; a head further than this from where it was belongs to someone else
HEAD_JUMP = 0.2  # face regions between key frames; more is a cut, across which nothing is interpolated

type Hands = list[np.ndarray | None]


class PersonTracker:
    def __init__(self, networks: Networks, face: Region) -> None:
        self._networks = networks
        self._face = FaceTracker(networks, face)
        self._hands = [HandTracker(networks) for _ in SIDES]
        self._absent = [0, 0]  # key frames since each hand was seen
        self._pose: Pose | None = None
        self._pose_age = 0
        self._last = Joints.unseen(1)

    @property
    def head(self) -> Region:
        return self._face.head

    def track(self, pictures: list[Picture]) -> Joints:
        """The pictures follow on from those of the last call. The last of them is always a key frame."""
        parts = [self.step(pictures[0])] if len(pictures) % 2 else []
        parts += [self.step(pictures[key], pictures[key - 1]) for key in range(len(parts) + 1, len(pictures), 2)]
        joints = Joints.join(parts)
        for side in SIDES:
            self._trace_back(pictures, joints, side)
        return joints

    def step(self, key: Picture, between: Picture | None = None) -> Joints:
        """The joints in the picture before the key frame, if that is given, and in the key frame."""
        head = self.head
        hands, face = self._key_frame(key, between)
        parts = []
        if between is not None:
            earlier = self._hands_between(between, hands)
            for side in SIDES:
                # A hand that slipped away over two frames may be caught in two steps.
                if hands[side] is None and (hand := earlier[side]) is not None:
                    hands[side] = self._next_to(key, hand, hands[1 - side])
            steady = face is not None and length(self.head.centre - head.centre) < HEAD_JUMP * head.size
            parts.append(self._joints(earlier, (self._last.face[0] + face) / 2 if steady else None))
            between.release()
        parts.append(self._joints(hands, face))
        for side in SIDES:
            self._hands[side].accept(key, hands[side])
            self._absent[side] = self._absent[side] + 1 if hands[side] is None else 0
        self._last = parts[-1]
        key.release()
        return Joints.join(parts)

    def shows_a_wrist(self, picture: Picture) -> bool:
        """A cheap first test of someone who might be signing."""
        pose = self._own_pose(picture.rgb, regions.below_face(self.head), self.head)
        return pose is not None and any(self._wrist_in_view(picture.rgb, pose, side) for side in SIDES)

    def _key_frame(self, key: Picture, between: Picture | None) -> tuple[Hands, np.ndarray | None]:
        picture = key.rgb
        hands, face = [hand.follow(key, between) for hand in self._hands], self._face.follow(picture)
        self._pose_age += 1
        lost = [side for side in SIDES if hands[side] is None]
        if face is None or any(self._expected(side) for side in lost) or same_hand(*hands):
            patience = 1
        else:
            patience = POSE_WHILE_A_HAND_IS_AWAY if lost else POSE_EVERY
        if self._pose is not None and self._pose_age < patience:
            return hands, face
        self._pose, self._pose_age = self._find_pose(picture), 0
        if self._pose is None:
            return [None, None], None
        hands = [self._check_hand(picture, self._pose, side, hands) for side in SIDES]
        return _without_double(hands, self._pose), self._check_face(picture, self._pose, face)

    def _expected(self, side: int) -> bool:
        raised = self._pose is not None and _raised(self._pose, side)
        return self._absent[side] < (RETRIES_WHILE_RAISED if raised else RETRIES)

    def _hands_between(self, picture: Picture, hands: Hands) -> Hands:
        found = [self._hands[side].between(picture, hands[side]) for side in SIDES]
        if same_hand(*found):  # the side that is in both key frames has the better claim
            weaker = min(SIDES, key=lambda side: (self._hands[side].points is not None) + (hands[side] is not None))
            found[weaker] = None
        return found

    def _trace_back(self, pictures: list[Picture], joints: Joints, side: int) -> None:
        """From each frame in which a hand was found again, follow it back through the frames that lack it."""
        found, fresh = seen(joints.hands[:, side]), np.zeros(len(pictures), bool)
        for frame in range(len(pictures) - 2, -1, -1):
            # The frame just before a key frame has been tried already.
            untried = fresh[frame + 1] or (len(pictures) - frame) % 2
            if untried and found[frame + 1] and not found[frame] and seen(joints.body)[frame]:
                hand = self._next_to(pictures[frame], joints.hands[frame + 1, side], joints.hands[frame, 1 - side])
                pictures[frame].release()
                if hand is not None:
                    joints.hands[frame, side], joints.body[frame, WRISTS[side]] = hand, hand[0, :2]
                    found[frame] = fresh[frame] = True

    def _next_to(self, picture: Picture, neighbour: np.ndarray, other_hand: np.ndarray | None) -> np.ndarray | None:
        """The hand that is `neighbour` in the frame before or after this one."""
        hand = self._networks.hand(picture.rgb, regions.around_hand(neighbour))
        return None if same_hand(hand, other_hand) else hand

    def _find_pose(self, picture: np.ndarray) -> Pose | None:
        if self._pose is not None and (pose := self._own_pose(picture, self._pose.next_region, self.head)):
            return pose
        for face in self._networks.faces(picture, [self._face.surroundings(5)]):
            alike = 0.5 < face.size / self.head.size < 2
            if alike and length(face.centre - self.head.centre) < HEAD_REACH * self.head.size:
                self._face = FaceTracker(self._networks, face)
                rough = self._own_pose(picture, regions.below_face(face), face)
                return rough and self._own_pose(picture, rough.next_region, face)
        return None

    def _own_pose(self, picture: np.ndarray, region: Region, head: Region) -> Pose | None:
        """The pose in the region, unless the network has slid over to another person."""
        pose = self._networks.pose(picture, region)
        return pose if pose and length(pose.points[POSE_NOSE] - head.centre) < HEAD_REACH * head.size else None

    def _check_hand(self, picture: np.ndarray, pose: Pose, side: int, hands: Hands) -> np.ndarray | None:
        """Keep a tracked hand that is still on its own arm; otherwise look at the end of that arm."""
        hand, width = hands[side], length(np.subtract(*pose.points[POSE_SHOULDERS]))
        if hand is not None:
            own, other = (_wrist_distance(hand, pose, s) for s in (side, 1 - side))
            if _on_arm(hand, pose, side, width) and own < other + (0 if same_hand(*hands) else WRONG_ARM * width):
                return hand
        if not self._wrist_in_view(picture, pose, side):
            return None
        wrist, index, pinky = pose.points[POSE_HANDS[side]]
        for size, recrop in SEARCHES if _raised(pose, side) else SEARCHES[:1]:
            region = regions.beyond_wrist(wrist, index, pinky, size * width)
            found = self._networks.hand(picture, self._networks.recrop_hand(picture, region) if recrop else region)
            if found is not None and _on_arm(found, pose, side, width):
                return found
        return None

    def _wrist_in_view(self, picture: np.ndarray, pose: Pose, side: int) -> bool:
        points = POSE_HANDS[side]
        return pose.visible[points[0]] > WRIST_IN_VIEW and self._networks.in_view(picture, pose.points[points])

    def _check_face(self, picture: np.ndarray, pose: Pose, face: np.ndarray | None) -> np.ndarray | None:
        nose = pose.points[POSE_NOSE]
        if face is not None and length(nose - self.head.centre) < self.head.size / 3:
            return face
        up = regions.direction(regions.upright(*pose.points[POSE_EYES]))
        return self._face.settle(picture, Region(nose, up * 1.9 * length(np.subtract(*pose.points[POSE_EARS]))))

    def _joints(self, hands: Hands, face: np.ndarray | None) -> Joints:
        joints = Joints.unseen(1)
        if self._pose is None:
            return joints
        in_view = self._pose.visible[POSE_INDEX] > BODY_POINT_IN_VIEW
        joints.body[0, in_view] = self._pose.points[POSE_INDEX][in_view]
        for side, hand in enumerate(hands):
            if hand is not None:
                joints.hands[0, side] = hand
                joints.body[0, WRISTS[side]] = hand[0, :2]  # the body's points may be some frames old
        if face is not None:
            joints.face[0] = face
        return joints


def _on_arm(hand: np.ndarray, pose: Pose, side: int, width: float) -> bool:
    """At the end of the arm, and not along it: the network can take a bare forearm for a hand."""
    wrist, index, pinky = pose.points[POSE_HANDS[side]]
    centre, forearm = hand[:, :2].mean(0), (wrist + pose.points[POSE_ELBOWS[side]]) / 2
    along = length(centre - forearm) < ALONG_FOREARM * length(centre - (index + pinky) / 2)
    return _wrist_distance(hand, pose, side) < STRAY_HAND * width and not along


def _raised(pose: Pose, side: int) -> bool:
    wrist = POSE_HANDS[side][0]
    return bool(pose.visible[wrist] > BODY_POINT_IN_VIEW and pose.points[wrist, 1] < pose.points[POSE_ELBOWS[side], 1])


def _wrist_distance(hand: np.ndarray, pose: Pose, side: int) -> float:
    return length(hand[0, :2] - pose.points[POSE_HANDS[side][0]])


def _without_double(hands: Hands, pose: Pose) -> Hands:
    """Where both sides have settled on one hand, leave it to the nearer arm."""
    left, right = hands
    if left is None or right is None or not same_hand(left, right):
        return hands
    return [left, None] if _wrist_distance(left, pose, LEFT) < _wrist_distance(right, pose, RIGHT) else [None, right]
