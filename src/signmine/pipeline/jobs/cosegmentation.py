"""The jobs of `workflow/rules/cosegmentation.smk`."""

from itertools import groupby

from signmine import progress
from signmine.paths import TrackingFolder
from signmine.pipeline.jobs.workspace import Workspace
from signmine.pipeline.mask_tables import pack, write_masks
from signmine.signals import FPS
from signmine.storing import read_json, write_json
from signmine.vision.cosegmentation import segmenting
from signmine.vision.cosegmentation.pairing import Pairing
from signmine.vision.pieces import piece_frames
from signmine.wording import clock

WORTH_SAYING = 2 * FPS  # frames in a row without a mask


def pair(workspace: Workspace, path: str, key: str) -> None:
    folder = TrackingFolder(path)
    with workspace.reading(key, "video", "clean") as remarks:
        Pairing.find(remarks.files["video"], remarks.files["clean"]).save(folder.pairing)
    write_json(folder.pair_fault, remarks.fault)


def segment(workspace: Workspace, path: str, key: str, piece: int) -> None:
    folder, extent = TrackingFolder(path), workspace.manifest.entries[key].extent
    start, stop = piece_frames(piece, extent.pieces)
    total = (stop or round(extent.seconds * FPS)) - start
    images: list[bytes | None] = []
    with workspace.reading(key, "video", "clean") as remarks:
        remarks.fault = read_json(folder.pair_fault)
        if not remarks.fault:
            pairing = Pairing.load(folder.pairing)
            for mask in segmenting.segment(remarks.files["video"], remarks.files["clean"], pairing, start, stop):
                progress.tell(len(images), total)
                images.append(pack(mask))
    first = start
    for matched, run in groupby(images, bool):
        end = first + len(list(run))
        if not matched and end - first >= WORTH_SAYING:
            stretch = f"from {clock(first / FPS)} to {clock(end / FPS)}"
            remarks.warn("clean", f"doesn't match {stretch}, so no mask is used there")
        first = end
    write_masks(folder.masks(piece), images, start, remarks.notes())
