"""Track a short clip outside the workflow, as a results folder's broadcasts were tracked."""

from pathlib import Path

from signmine import tables
from signmine.config import Config
from signmine.errors import InputError
from signmine.mining.recordings import Recording
from signmine.pipeline.dictionary import check_length
from signmine.pipeline.trackers import default_tracker, mouth_readers
from signmine.vision.measuring import measure
from signmine.vision.tracker import read_poses


def read_clip(path: Path, config: Config) -> Recording:
    """From a video or a .pose file. The setting `region` is for the broadcasts, so the signer is searched for."""
    if not path.is_file():
        raise InputError(path, "is no file. Name a video or a .pose file of one sign.")
    is_pose = path.suffix.lower() == ".pose"
    check_length(path, measure(None, path) if is_pose else measure(path, None))
    mouths = mouth_readers(config)()
    if is_pose:
        joints, patches = read_poses(path, 0, None, None, locate=mouths.locate)
    else:
        tracker = default_tracker(config | {"region": None})
        joints, patches = tracker.track(path, 0, None, locate=mouths.locate)
    clip = Recording(path.stem, tables.CUES.empty_table().to_pandas(), joints, mouths.describe(joints, patches))
    if not clip.in_view(config["signer"] == "hands").any():
        raise InputError(path, "shows no signer. Their head, shoulders and hands must be in view.")
    return clip
