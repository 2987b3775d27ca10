"""`signmine train forest`: the forest tracker, from what the default tracker saw in a run."""

from itertools import groupby
from pathlib import Path

import numpy as np
from tqdm import tqdm

from signmine import tables
from signmine.errors import InputError
from signmine.paths import Results
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.recordings import Recordings
from signmine.series import spread
from signmine.vision.forest.training import Teacher
from signmine.vision.forest.trees import Forest
from signmine.vision.picture import pictures_of
from signmine.vision.signer import BLOCK
from signmine.vision.video import open_video
from signmine.wording import counted

STRETCH = 2 * BLOCK  # frames
MOST_FRAMES, FEWEST_FRAMES = 2000, 100  # the first bounds memory, at about 1.5 GB
LONGEST_STEP = 6  # frames between those that teach


def train_forest(folder: Path, out: Path, broadcasts: Path | None) -> None:
    results = Results(folder)
    if not Path(results.settings).is_file():
        raise InputError(folder, "is not a results folder. Make one with `signmine run --until extract`.")
    if out.exists():
        Forest.load(out)  # only an older forest may be overwritten
    recordings = Recordings(results, broadcasts)
    stretches = _stretches(results, recordings)
    step = int(np.clip(-(-len(stretches) * STRETCH // MOST_FRAMES), 1, LONGEST_STEP))
    chosen, teacher = [stretches[i] for i in spread(len(stretches), MOST_FRAMES * step // STRETCH)], Teacher()
    for key, own in groupby(tqdm(chosen, "Watching", unit=" stretches", disable=None, leave=False), lambda own: own[0]):
        entry = recordings.manifest.entries[key]
        path = recordings.find(entry, "video")
        assert path
        with open_video(path) as video:
            for _, first in own:
                pictures = pictures_of(video, None, recordings.masks(entry), first, first + STRETCH)
                teacher.watch(pictures, tables.read_joints(entry.folder(results).joints, first, first + STRETCH), step)
    if teacher.frames < FEWEST_FRAMES:
        cause = f"has {counted(teacher.frames, 'frame')} of video with a signer's hands from the default tracker"
        raise InputError(folder, f"{cause}, and at least {FEWEST_FRAMES} are needed")
    teacher.forest().save(out)
    print(f"Trained on {teacher.frames:,} frames of {counted(len({key for key, _ in chosen}), 'broadcast')}.")
    print(f"To use it, add this to your config file:\ntracker: forest\nforest_model: {out.resolve()}")


def _stretches(results: Results, recordings: Recordings) -> list[tuple[str, int]]:
    """Each one's broadcast, by its key, and first frame. A forest's own output would teach it nothing."""
    stretches = []
    for key, entry in recordings.manifest.entries.items():
        folder = entry.folder(results)
        if folder.is_finished() and entry.recipe["tracker"] != "forest" and recordings.find(entry, "video"):
            extraction = Extraction.read(folder)
            if not extraction.why_unusable():
                stretches += [(key, first) for first in range(0, extraction.frames - BLOCK, STRETCH)]
    return stretches
