"""The deep-belief lip tracker: its searches, strangers' faces, annotated contours, covering hands, and mining."""

import argparse
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from accuracy import mine_and_score
from common import encode, extract, show, signmine
from contours import hammoude, read_contours
from threadpoolctl import threadpool_limits

from signmine import tables
from signmine.paths import Results
from signmine.signals import FINGERS, FPS, RIGHT, Face, seen
from signmine.vision.landmarks import MESH_OUTER_LIPS
from signmine.vision.lips.annotations import pictures_at, read_annotations
from signmine.vision.lips.examples import Example, annotated_example, mesh_around, mesh_examples
from signmine.vision.lips.following import LipTracker
from signmine.vision.lips.model import LipModel
from signmine.vision.lips.rigid import COARSE_BOXES, FINE_BOXES, MARGINS
from signmine.vision.lips.search import SEARCHES
from signmine.vision.lips.training import teach
from signmine.vision.models import fetch_models
from signmine.vision.networks import Networks
from signmine.vision.tracker import NetworkTracker
from signmine.vision.video import open_video

CLIP = 3 * FPS  # each sentence, and each speaker, lasts this long
FOLDS = 5
COVERED = range(30, 50)  # frames of each clip


def distances(found: list[tuple[np.ndarray, int] | None], examples: list[Example]) -> np.ndarray:
    return np.array(
        [hammoude(lips[0], own.contour) if lips else np.nan for lips, own in zip(found, examples, strict=True)]
    )


def follow(model: LipModel, examples: list[Example]) -> np.ndarray:
    """Tracking starts with no contour, and again wherever the examples have a gap."""
    tracker = LipTracker(model, "gradient")
    return distances([tracker.step(own.view, own.follows) for own in examples], examples)


def summary(errors: np.ndarray) -> dict[str, float]:
    """In the distance, lips that are not found count as 1."""
    found = np.isfinite(errors)
    return {"distance": np.where(found, errors, 1).mean(), "found": found.mean(), "where found": errors[found].mean()}


def compare_searches(model: LipModel, sequences: dict[str, list[Example]]) -> None:
    calls, rows = [], []

    def counting(network: object) -> object:
        return lambda patches: calls.append(len(patches)) or network(patches)

    counted = replace(model, rigid=replace(model.rigid, classifiers=list(map(counting, model.rigid.classifiers))))
    for search in SEARCHES:
        for name, examples in sequences.items():
            calls.clear()
            start, tracker = time.process_time(), LipTracker(counted, search)
            found = [tracker.step(own.view, own.follows) for own in examples]
            seconds, errors = time.process_time() - start, distances(found, examples)
            others = len(examples) * (COARSE_BOXES + len(MARGINS)) + np.isfinite(errors).sum() * FINE_BOXES
            refining = (sum(calls) - others) / len(examples)  # the others are for the coarse search, presence and stage
            rows.append(
                {"search": search, "sequence": name, "frames": len(examples), **summary(errors)}
                | {"ms a frame": 1000 * seconds / len(examples)}
                | {"calls a box and scale": refining / FINE_BOXES / (len(MARGINS) - 1)}
            )
    show(rows)


def held_out(known: list[Example], unknown: list[Example]) -> np.ndarray:
    with threadpool_limits(1):
        return follow(teach(known), unknown)


def cross_validate(groups: list[list[Example]], folds: int) -> dict[str, float]:
    def joined(fold: int, inside: bool) -> list[Example]:
        return [own for number, group in enumerate(groups) if (number % folds == fold) == inside for own in group]

    with ProcessPoolExecutor() as pool:
        parts = pool.map(held_out, *([joined(fold, inside) for fold in range(folds)] for inside in (False, True)))
        return summary(np.concatenate(list(parts)))


def real_hands(data: Path, models: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    """From each clip of signing, the hand at its most open: a picture and a mask, 1.5 hand lengths across."""
    hands = []
    for path in sorted((data / "continuous").glob("*.mp4")):
        points = NetworkTracker(models).track(path, 0, 4 * FPS)[0].hands[:, RIGHT, :, :2].astype(np.float32)
        frame = int(np.argmax([cv2.contourArea(cv2.convexHull(own)) if seen(own).all() else 0 for own in points]))
        with open_video(path) as video:
            picture = next(video.frames(frame)).to_ndarray(format="rgb24")
        hand, size = points[frame], np.ptp(points[frame], axis=0).max()
        mask = cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), cv2.convexHull(hand).astype(int), 255)
        cv2.polylines(mask, list(hand[FINGERS].astype(np.int32)), False, 255, round(size / 9))
        middle = hand[[0, 5, 9, 13, 17, 6, 10, 14]].mean(0).tolist()
        hands.append(tuple(cv2.getRectSubPix(own, (round(1.5 * size),) * 2, middle) for own in (picture, mask)))
    return hands


def covered(picture: np.ndarray, face: np.ndarray, hand: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The hand takes the face's colour. It is small, so that the eyes stay in view and the lips are searched for."""
    mouth = face[[Face.UPPER_LIP, Face.LOWER_LIP]].mean(0)
    scale = 0.9 * np.linalg.norm(face[Face.CHIN] - face[Face.FOREHEAD]) / len(hand)
    skin = cv2.getRectSubPix(picture, (9, 9), ((mouth + face[Face.LEFT_CHEEK]) / 2).tolist()).mean((0, 1))
    placing = np.column_stack([scale * np.eye(2), mouth - scale * len(hand) / 2])
    tinted = hand * skin / hand[mask > 0].mean(0)
    laid, share = (cv2.warpAffine(own, placing, picture.shape[1::-1]) for own in (tinted, mask / 255))
    return (picture + share[..., None] * (laid - picture)).clip(0, 255).astype(np.uint8)


def cover_and_uncover(data: Path, work: Path, video: Path, tracker: NetworkTracker, settings: list[str]) -> None:
    hands = real_hands(data, tracker.models)
    frames = 3 * len(hands) * CLIP
    faces, pictures = tracker.track(video, 0, frames)[0].face, []
    with open_video(video) as opened:
        for frame, shown in enumerate(islice(opened.frames(), frames)):
            picture, hidden = shown.to_ndarray(format="rgb24"), frame % CLIP in COVERED and seen(faces[frame]).all()
            pictures.append(covered(picture, faces[frame], *hands[frame // CLIP % len(hands)]) if hidden else picture)
    extract(encode(work / "covered.mp4", pictures), work / "covered", settings=settings)
    results = Results(work / "covered")
    contours = read_contours(results.named("video").mouth)
    found, face = (
        seen(own).reshape(-1, CLIP) for own in (contours, tables.read_joints(results.named("video").joints).face)
    )
    mouths = faces[:, [Face.RIGHT_LIP_CORNER, Face.LEFT_LIP_CORNER]]
    right = np.linalg.norm(contours.mean(1) - mouths.mean(1), axis=1) < np.ptp(mouths[..., 0], axis=1) / 5
    delays = np.column_stack([right.reshape(-1, CLIP)[:, COVERED.stop :], np.ones(len(found))]).argmax(1)
    hidden = {"lips while covered": found[:, COVERED].mean(), "face while covered": face[:, COVERED].mean()}
    show([{"coverings": len(found)} | hidden | {"found at once": (delays == 0).mean(), "most frames": delays.max()}])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("work", type=Path, help="in which the trained tracker is kept between calls")
    parts = ["searches", "strangers", "contours", "hands", "mining"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    data, work, tracker = args.shared / "data", args.work.absolute() / "lips", NetworkTracker(fetch_models(), "face")
    videos, networks = sorted((data / "lips/broadcasts").glob("*.mp4")), Networks(tracker.models)
    if not (path := work.with_name("lips.npz")).exists():
        cost = signmine("train", "lips", videos[0], "--configfile", data / "lips/config.yaml", "--out", path)
        print(f"Training took {cost.wall:.0f} s and {cost.memory:.0f} MB.")
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    settings = ["signer: face", "mouth.tracker: dbn", f"lips_model: {path}"]
    # The first of the ten speakers is that of lips/.
    speakers = [mesh_examples(tracker, networks, data / "speakers.mp4", n * CLIP, (n + 1) * CLIP) for n in range(1, 10)]
    if "searches" in args.parts:
        sequences = {"lips": mesh_examples(tracker, networks, videos[1], 0, 20 * CLIP), "speakers": sum(speakers, [])}  # noqa: RUF017
        with threadpool_limits(1):
            compare_searches(model := LipModel.load(path), sequences)
            show([summary(follow(model, own)) for own in speakers])
    if "strangers" in args.parts:
        show([{"speakers": len(speakers), **cross_validate(speakers, 3)}])
    if "contours" in args.parts:
        annotations = read_annotations(data / "lip-contours/outer-lip.csv")
        shown = list(pictures_at(annotations))
        meshes = [mesh_around(networks, picture, own.outline)[MESH_OUTER_LIPS] for picture, own in shown]
        mesh = np.mean([hammoude(found, own.outline) for found, own in zip(meshes, annotations, strict=True)])
        dbn = cross_validate([[annotated_example(networks, *own)] for own in shown], FOLDS)
        show([{"templates": len(annotations), **dbn, "mesh": mesh}])
    if "hands" in args.parts:
        cover_and_uncover(data, work, videos[1], tracker, settings)
    if "mining" in args.parts:
        rows = []
        for name, own in (("mesh", settings[:1]), ("dbn", settings)):
            cost = extract(videos[1], work / f"speed-{name}", settings=own)
            frames = tables.count_rows(Results(work / f"speed-{name}").named("video").mouth)
            flags = ["--config", f"mouth={{tracker: {name}}}", f"lips_model={path}"]
            scores = mine_and_score(args.shared, data / "lips", work / name, *flags)
            rows.append(
                {"tracker": name, "frames a CPU second": frames / cost.cpu, "f1": scores["f1"], "iou": scores["iou"]}
            )
        show(rows)


if __name__ == "__main__":
    main()
