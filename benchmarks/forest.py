"""The forest against the default tracker, on each green-screen signer after training on the other two."""

import shutil
from pathlib import Path

import numpy as np
from common import show, signmine
from cosegmentation import overlays, parse_arguments

from signmine import tables
from signmine.paths import Results
from signmine.signals import Body, seen

SIGNERS = [[0, 1, 2], [3, 4, 5], [6]]  # the clips of each
HEAD, HAND = 0.15, 0.25  # shoulder widths


def extract(stems: list[Path], out: Path, *settings: str) -> float:
    """Returns the CPU seconds."""
    sheet = out.with_suffix(".csv")
    rows = [f"{stem.name},{stem}.mp4,{stem}.vtt,{stem}.clean.mp4" for stem in stems]
    sheet.write_text("\n".join(["broadcast,video,subtitles,clean", *rows]))
    return signmine(
        "run", sheet, "--out", out, "--until", "extract", *(("--config", *settings) if settings else ())
    ).cpu


def errors(name: str, teacher: Path, pupil: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of the head, of a head that never moves, and of the hands that the default tracker sees. A miss is infinite."""
    truth, found = (tables.read_joints(Results(own).named(name).joints) for own in (teacher, pupil))
    noses, width = truth.body[:, Body.NOSE], np.nanmedian(truth.shoulder_width())
    hands = [own.hands[..., :2].mean(2).reshape(-1, 2) for own in (truth, found)]
    pairs = [(noses, found.body[:, Body.NOSE]), (noses, np.nanmedian(noses, axis=0)), hands]
    head, still, hand = (np.nan_to_num(np.linalg.norm(a - b, axis=1) / width, nan=np.inf)[seen(a)] for a, b in pairs)
    return head, still, hand


def main() -> None:
    args = parse_arguments(__doc__)
    stems, work = overlays(args.data, args.work.absolute(), args.seed), args.work.absolute() / f"forest{args.seed}"
    work.mkdir(exist_ok=True)
    extract(stems, teacher := work / "teacher")
    scores: dict[bool, list[list[np.ndarray]]] = {True: [], False: []}
    for number, clips in enumerate(SIGNERS):
        known, unknown, forest = work / f"known{number}", work / f"unknown{number}", work / f"forest{number}.npz"
        for out in (known, unknown):
            shutil.rmtree(out, ignore_errors=True)
            shutil.copytree(teacher, out)
        extract([stem for clip, stem in enumerate(stems) if clip not in clips], known)
        signmine("train", "forest", known, "--out", forest)
        for masks, own in scores.items():
            extract(
                [stems[clip] for clip in clips],
                unknown,
                "tracker=forest",
                f"forest_model={forest}",
                f"cosegment={masks}",
            )
            own.append(
                [
                    np.concatenate(parts)
                    for parts in zip(*(errors(stems[clip].name, teacher, unknown) for clip in clips), strict=True)
                ]
            )
    rows: list[dict[str, object]] = []
    for masks, own in scores.items():
        for signer, (head, still, hand) in [*enumerate(own, 1), ("all", map(np.concatenate, zip(*own, strict=True)))]:
            shares = {
                "head": (head < HEAD).mean(),
                "a still head": (still < HEAD).mean(),
                "hands": (hand < HAND).mean(),
            }
            rows.append({"masks": masks, "signer": signer} | shares)
    show(rows)


if __name__ == "__main__":
    main()
