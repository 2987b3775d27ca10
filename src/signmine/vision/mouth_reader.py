"""Locate the mouth in one stretch of video and describe it, with whatever the user has trained for that."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from signmine.signals import SIFT_SIZE, Joints, Lips, Mouth, missing
from signmine.vision.mouth import is_covered, lip_gap, locate_by_mesh, sift
from signmine.vision.mouthing import MouthingClassifier, score_gaps, score_mouthing, score_patches
from signmine.vision.tracker import Locator, Patches
lazy from signmine.vision.lips.following import LipTracker
lazy from signmine.vision.lips.model import LipModel


class MouthReader:
    def __init__(self, trained: Mapping[str, Path] | None = None, search: str = "") -> None:
        """`trained` may have a mouthing_model, and a lips_model for the lip tracker's `search`."""
        classifier, lips = ((trained or {}).get(key) for key in ("mouthing_model", "lips_model"))
        self._classifier = MouthingClassifier.load(classifier) if classifier else None
        self._lips: LipTracker | None = None
        if lips:
            self._lips = LipTracker(LipModel.load(lips), search)
        self.locate: Locator = self._lips or locate_by_mesh

    def describe(self, joints: Joints, patches: Patches) -> Mouth:
        """Without a classifier, the stretch trains its own. A mouth that a hand covers is not seen."""
        covered = is_covered(joints)
        gaps = np.where(covered, np.nan, lip_gap(joints.face))
        patches = {frame: patch for frame, patch in patches.items() if not covered[frame]}
        openness, descriptors = score_gaps(gaps), missing(len(joints), SIFT_SIZE)
        if self._lips:  # where it has looked and found none, the mesh has measured a hand
            openness[[frame for frame in self._lips.hidden if frame < len(joints)]] = np.nan
        if patches:
            frames, pixels, classifier = list(patches), np.array(list(patches.values())), self._classifier
            openness[frames] = classifier.openness(pixels) if classifier else score_patches(pixels, gaps[frames])
            descriptors[frames] = [sift(patch) for patch in pixels]
        return Mouth(openness, score_mouthing(openness, descriptors), descriptors)

    def lips(self, frames: int) -> Lips:
        return self._lips.lips(frames) if self._lips else Lips.unseen(frames)
