"""One JSON file in the form of WLASL's (Li et al., 2020): each ID gloss or word with its instances."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from signmine.filenames import plain_names
from signmine.lexicon.exports import Setting, Source, milliseconds
from signmine.lexicon.exports.outbox import Outbox
from signmine.signals import FPS
from signmine.text.repeats import find_repeats
from signmine.vision.excerpts import crop_signer
from signmine.vision.numbering import number_frames

SPLITS = ["train"] * 4 + ["val", "test"]  # as WLASL divides its own


def write(outbox: Outbox, sources: Iterable[Source], setting: Setting) -> None:
    entries, ids, cues = defaultdict(list), plain_names(setting.labels) | plain_names(setting.broadcasts), {}
    signer_ids = {signer: number for number, signer in enumerate(sorted(set(setting.signers.values())))}
    for source in sources:
        cues[source.name] = source.cues
        signer_id = signer_ids.get(setting.signers.get(source.name, ""), -1)
        for label, instance in zip(source.labels(), _instances(source, ids, signer_id), strict=True):
            entries[label].append(instance)
    repeats = find_repeats((name, read()) for name, read in cues.items())
    splits = split_broadcasts(setting.broadcasts, repeats, setting.signers)
    glosses = [
        {
            "gloss": label,
            "instances": [
                instance | {"instance_id": number, "split": splits[instance["source"]]}
                for number, instance in enumerate(entries[label])
            ],
        }
        for label in setting.labels
        if label in entries
    ]
    with outbox.file("wlasl.json") as path:
        path.write_text(json.dumps(glosses, indent=1))


def split_broadcasts(names: list[str], repeats: dict[str, str], signers: dict[str, str]) -> dict[str, str]:
    """By a hash, so that each keeps its split as others arrive. A signer's broadcasts go together, as repeats do.

    A split that this would leave empty takes such a group from the largest.
    """
    group_of = _groups(names, repeats, signers)
    numbers = {group: int.from_bytes(hashlib.sha256(group.encode()).digest()) for group in group_of.values()}
    ordered = sorted(numbers, key=numbers.__getitem__)
    splits = pd.Series({group: SPLITS[numbers[group] % len(SPLITS)] for group in ordered})
    for split in ["train", "test", "val"]:
        counts = splits.value_counts()
        if split not in counts and (counts.iloc[0] > 1 or split == "train"):
            splits[splits.eq(counts.index[0]).idxmax()] = split
    return {name: splits[group_of[name]] for name in names}


def _groups(names: list[str], repeats: dict[str, str], signers: dict[str, str]) -> dict[str, str]:
    """Each broadcast's group, which is named after its first signer, or else after the broadcast that others repeat."""
    together = DisjointSet([*names, *(f"/{signer}" for signer in signers.values())])  # no name starts with a slash
    for name in names:
        together.merge(name, repeats.get(name, name))
        together.merge(name, f"/{signers[name]}" if name in signers else name)
    group_of: dict[str, str] = {}
    for members in together.subsets():
        group_of |= dict.fromkeys(members, min(members, key=lambda one: (one[0] != "/", one in repeats, one)))
    return {name: group_of[name] for name in names}


def _instances(source: Source, ids: dict[str, str], signer_id: int) -> Iterable[dict[str, Any]]:
    path = source.video or source.pose
    if source.instances.empty:
        return
    frames = np.array(source.frames())
    rate, numbers = number_frames(path, frames / FPS) if path else (FPS, frames)
    rows = source.instances.to_dict("records")
    for row, label, joints, (first, stop) in zip(rows, source.labels(), source.joints(), numbers.tolist(), strict=True):
        crop = crop_signer(joints, source.size if all(source.size) else None)
        yield {
            "bbox": [crop.left, crop.top, crop.left + crop.side, crop.top + crop.side],
            "fps": rate,
            "frame_start": first + 1,  # WLASL counts from 1, and includes the last
            "frame_end": max(stop, first + 1),
            "signer_id": signer_id,
            "source": source.name,
            "url": path.absolute().as_uri() if path else "",
            "variation_id": 0 if row["gloss"] else row["variant"] - 1,
            "video_id": f"{ids[label]}_{ids[source.name]}_{milliseconds(row['start'], row['end'])}",
            **{key: row[key] for key in ("word", "start", "end", "confidence", "review")},
            "variant_gloss": row["gloss"],
        }
