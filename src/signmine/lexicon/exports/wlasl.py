"""One JSON file in the form of WLASL's (Li et al., 2020): each word with its instances in the source videos."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from signmine.filenames import plain_names
from signmine.lexicon.exports import Source, milliseconds
from signmine.lexicon.exports.outbox import Outbox
from signmine.signals import FPS
from signmine.text.repeats import find_repeats
from signmine.vision.excerpts import crop_signer
from signmine.vision.numbering import number_frames

SPLITS = ["train"] * 4 + ["val", "test"]  # as WLASL divides its own


def write(outbox: Outbox, sources: Iterable[Source], words: list[str], broadcasts: list[str]) -> None:
    entries, ids, cues = defaultdict(list), plain_names([*words, *broadcasts]), {}
    for source in sources:
        cues[source.name] = source.cues
        for word, instance in zip(source.instances["word"], _instances(source, ids), strict=True):
            entries[word].append(instance)
    splits = split_broadcasts(broadcasts, find_repeats((name, read()) for name, read in cues.items()))
    glosses = [
        {
            "gloss": word,
            "instances": [
                own | {"instance_id": number, "split": splits[own["source"]]}
                for number, own in enumerate(entries[word])
            ],
        }
        for word in words
        if word in entries
    ]
    with outbox.file("wlasl.json") as path:
        path.write_text(json.dumps(glosses, indent=1))


def split_broadcasts(names: list[str], repeats: dict[str, str]) -> dict[str, str]:
    """By a hash, so that each keeps its split as others arrive. A repeat goes with its original.

    A split that this would leave empty takes a broadcast from the largest.
    """
    numbers = {name: int.from_bytes(hashlib.sha256(name.encode()).digest()) for name in names if name not in repeats}
    splits = pd.Series({name: SPLITS[numbers[name] % len(SPLITS)] for name in sorted(numbers, key=numbers.__getitem__)})
    for split in ["train", "test", "val"]:
        counts = splits.value_counts()
        if split not in counts and (counts.iloc[0] > 1 or split == "train"):
            splits[splits.eq(counts.index[0]).idxmax()] = split

    def original(name: str) -> str:
        return original(repeats[name]) if name in repeats else name

    return {name: splits[original(name)] for name in names}


def _instances(source: Source, ids: dict[str, str]) -> Iterable[dict[str, Any]]:
    path = source.video or source.pose
    if source.instances.empty:
        return
    frames = np.array(source.frames())
    rate, numbers = number_frames(path, frames / FPS) if path else (FPS, frames)
    for row, joints, (first, stop) in zip(
        source.instances.to_dict("records"), source.joints(), numbers.tolist(), strict=True
    ):
        crop = crop_signer(joints, source.size if all(source.size) else None)
        yield {
            "bbox": [crop.left, crop.top, crop.left + crop.side, crop.top + crop.side],
            "fps": rate,
            "frame_start": first + 1,  # WLASL counts from 1, and includes the last
            "frame_end": max(stop, first + 1),
            "signer_id": -1,
            "source": source.name,
            "url": path.absolute().as_uri() if path else "",
            "variation_id": row["variant"] - 1,
            "video_id": f"{ids[row['word']]}_{ids[source.name]}_{milliseconds(row['start'], row['end'])}",
            **{key: row[key] for key in ("start", "end", "confidence", "review")},
            "variant_gloss": row["gloss"],
        }
