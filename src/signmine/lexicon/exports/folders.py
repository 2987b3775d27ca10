"""The formats that have a folder for each word or ID gloss, and a file for each instance: clips and poses."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext

import pandas as pd

from signmine import tables
from signmine.filenames import plain_names
from signmine.lexicon.exports import Setting, Source, milliseconds
from signmine.lexicon.exports.outbox import Outbox
from signmine.lexicon.spreadsheet import write_csv
from signmine.vision.excerpts import Excerpt, crop_signer, draw, film
from signmine.vision.posefile import write_pose
from signmine.vision.video import open_video, write_video

LISTED = [*tables.INSTANCES.names, "reviewer", "note"]
DRAWN_SIDE = 512  # pixels; a filmed clip keeps those of its source

type Writer = Callable[[Outbox, Source, list[str]], None]  # is given a file's name for each instance


def write_clips(outbox: Outbox, sources: Iterable[Source], setting: Setting) -> None:
    _write(outbox, sources, setting, ".mp4", _clips)


def write_poses(outbox: Outbox, sources: Iterable[Source], setting: Setting) -> None:
    _write(outbox, sources, setting, ".pose", _poses)


def _write(outbox: Outbox, sources: Iterable[Source], setting: Setting, suffix: str, writer: Writer) -> None:
    # RAIN and rain would be one folder on some disks, so a word has none once all of its instances have a gloss.
    folders, stems, listed = plain_names(setting.labels), plain_names(setting.broadcasts), []
    for source in sources:
        names = [
            f"{folders[label]}/{stems[source.name]}_{milliseconds(start, end)}{suffix}"
            for label, (start, end) in zip(source.labels(), source.instances[["start", "end"]].to_numpy(), strict=True)
        ]
        if names:
            writer(outbox, source, names)
        listed.append(source.instances[LISTED].assign(file=names))
    with outbox.file(f"{suffix[1:]}-files.csv") as path:
        write_csv(path, pd.concat(listed).sort_values("word", kind="stable"))


def _clips(outbox: Outbox, source: Source, names: list[str]) -> None:
    excerpts = {}
    for name, span, joints in zip(names, source.frames(), source.joints(), strict=True):
        crop = crop_signer(joints, source.size if source.video else None)
        excerpts[Excerpt(*span, crop, max(crop.side // 2 * 2, 2) if source.video else DRAWN_SIDE)] = name, joints
    with open_video(source.video) if source.video else nullcontext() as video:
        drawn = ((own, list(draw(joints, own))) for own, (_, joints) in excerpts.items())
        for excerpt, pictures in film(video, excerpts, source.masks) if video else drawn:
            with outbox.file(excerpts[excerpt][0]) as path:
                write_video(path, pictures, quality=18)


def _poses(outbox: Outbox, source: Source, names: list[str]) -> None:
    for name, joints in zip(names, source.joints(), strict=True):
        with outbox.file(name) as path:
            write_pose(path, joints, source.size)
