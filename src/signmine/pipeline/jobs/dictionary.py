"""Read the tracking of a dictionary's clips, for the jobs that mine and gather."""

from collections import defaultdict
from typing import Any

import pandas as pd

from signmine import tables
from signmine.mining.recordings import Recording
from signmine.mining.variants import CONFIRMED, ONLY_IN_DICTIONARY
from signmine.paths import TrackingFolder
from signmine.pipeline.extraction import Extraction
from signmine.pipeline.jobs.workspace import Workspace


def read_clips(tracking: dict[str, str], words: dict[str, str]) -> dict[str, list[Recording]]:
    """Each word's usable clips. Both arguments go by the clips' keys."""
    clips, no_cues = defaultdict(list), tables.CUES.empty_table().to_pandas()
    for key, word in words.items():
        folder = TrackingFolder(tracking[key])
        if not Extraction.read(folder).why_unusable():
            clips[word].append(
                Recording(key, no_cues, tables.read_joints(folder.joints), tables.read_mouth(folder.mouth))
            )
    return dict(clips)


def appraise_dictionary(workspace: Workspace, clip_words: dict[str, str], classifiers: pd.DataFrame) -> dict[str, Any]:
    """For the summary: how many words are `confirmed` or known `only` from clips, which `differ`, and `faults`."""
    manifest = workspace.manifest
    faults, words = dict(manifest.unreadable_clips), set()
    for key, word in clip_words.items():
        clip = manifest.clips[key]
        if fault := Extraction.read(clip.folder(workspace.results)).why_unusable():
            faults[clip.name] = clip.label(fault)
        else:
            words.add(word)
    confirmed, only = (
        set(classifiers.loc[classifiers["dictionary"] == say, "word"]) for say in (CONFIRMED, ONLY_IN_DICTIONARY)
    )
    differ = (words & set(classifiers["word"])) - confirmed - only
    faults |= dict.fromkeys(words - set(classifiers["word"]), "its clip shows a signer, but no sign")
    return {"confirmed": len(confirmed), "only": len(only), "differ": sorted(differ), "faults": faults}
