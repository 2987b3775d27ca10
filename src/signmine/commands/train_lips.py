"""`signmine train lips`: the lip tracker, from a user's contours or from the face mesh's."""

from collections.abc import Iterable
from itertools import batched
from pathlib import Path

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from signmine.errors import InputError
from signmine.pipeline.broadcasts import videos_below
from signmine.reading import VIDEOS
from signmine.series import spread
from signmine.signals import FPS
from signmine.vision.lips.annotations import pictures_at, read_annotations
from signmine.vision.lips.examples import Example, annotated_example, mesh_examples
from signmine.vision.lips.model import LipModel
from signmine.vision.lips.training import ROUNDS, teach
from signmine.vision.networks import Networks
from signmine.vision.tracker import NetworkTracker
from signmine.vision.video import open_video
from signmine.wording import counted

STRETCH = 3 * FPS  # frames: enough to tell who is signing
MOST_STRETCHES, MOST_CONTOURS = 30, 3000  # more gain little, and each contour takes 50 kB
RUN = 10  # contours that are kept or left together, so that they still show motion
FEWEST_EXAMPLES = 20


def train_lips(sources: list[Path], out: Path, tracker: NetworkTracker) -> None:
    """A source is a video, a folder of videos or a table of contours."""
    if out.exists():
        LipModel.load(out)  # only an older model may be overwritten
    sheets = [path for path in sources if not path.is_dir() and path.suffix.lower() not in VIDEOS]
    videos = [
        own for path in sources if path not in sheets for own in (videos_below(path) if path.is_dir() else [path])
    ]
    networks = Networks(tracker.models, bf16=tracker.bf16)
    annotated, meshed = _annotated(sheets, networks), _meshed(videos, tracker, networks)
    if len(annotated + meshed) < FEWEST_EXAMPLES:
        hint = " For close-ups without hands, set signer: face in a --configfile." if videos else ""
        cause = f"gave {counted(len(annotated + meshed), 'contour')}, and at least {FEWEST_EXAMPLES} are needed.{hint}"
        raise InputError(sources[0] if len(sources) == 1 else "the sources", cause)
    with threadpool_limits(1):  # the networks are too small to gain from more
        teach(annotated + meshed, _bar(range(ROUNDS), "Training")).save(out)
    parts = [f"{len(annotated):,} of your contours"] * bool(annotated)
    parts += [f"{len(meshed):,} contours that the face mesh labelled"] * bool(meshed)
    print(f"Trained on {' and '.join(parts)}.")
    print(f"To use it, add this to your config file:\nmouth.tracker: dbn\nlips_model: {out.resolve()}")


def _annotated(sheets: list[Path], networks: Networks) -> list[Example]:
    annotations = [own for sheet in sheets for own in read_annotations(sheet)]
    runs = [list(run) for run in batched(annotations, RUN, strict=False)]
    chosen = [own for number in spread(len(runs), MOST_CONTOURS // RUN) for own in runs[number]]
    examples, last = [], None
    for picture, own in _bar(pictures_at(chosen), "Reading", len(chosen)):
        if example := annotated_example(networks, picture, own):
            example.follows = last == (own.file, (own.frame or 0) - 1)
            examples.append(example)
            last = own.file, own.frame
        else:
            tqdm.write(
                f"Left out: no face has the contour of {own.file}{f' at {own.frame / FPS} s' if own.frame else ''}"
            )
    return examples


def _meshed(videos: list[Path], tracker: NetworkTracker, networks: Networks) -> list[Example]:
    """From stretches that are spread evenly, and lie away from the titles at each end."""
    chosen, stretches = [videos[i] for i in spread(len(videos), MOST_STRETCHES)], []
    for path in chosen:
        with open_video(path) as video:
            whole = max(int(video.seconds() * FPS) // STRETCH, 1)
        count = min(whole, MOST_STRETCHES // len(chosen))
        stretches += [(path, int((number + 0.5) * whole / count) * STRETCH) for number in range(count)]
    return [
        example
        for path, first in _bar(stretches, "Watching")
        for example in mesh_examples(tracker, networks, path, first, first + STRETCH)
    ]


def _bar[Step](steps: Iterable[Step], doing: str, total: int | None = None) -> Iterable[Step]:
    return tqdm(steps, doing, total, disable=None, leave=False, bar_format="{l_bar}{bar}| {remaining} left")
