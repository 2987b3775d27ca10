"""A WebVTT file for each broadcast, whose cues are timed to the signing."""

import html
from collections.abc import Iterable

import numpy as np
import pandas as pd

from signmine.lexicon.exports import Setting, Source
from signmine.lexicon.exports.outbox import Outbox
from signmine.lexicon.retiming import in_order, retime
from signmine.mining.windows import Windows


def write(outbox: Outbox, sources: Iterable[Source], setting: Setting) -> None:
    for source in sources:
        if (spoken := source.cues()).empty:
            continue
        given = spoken[["start", "end"]].to_numpy()
        moved = retime(given, source.instances, Windows.open(source.windows_path))
        cues = source.all_cues() if source.all_cues else spoken
        spans = in_order(_with_silent(cues, given, moved)) + source.lead
        blocks = [
            f"{_stamp(start)} --> {_stamp(end)}\n{html.escape(text, quote=False)}\n"
            for (start, end), text in zip(spans, cues["text"], strict=True)
        ]
        with outbox.file(f"{source.name}.vtt") as path:
            path.write_text("\n".join(["WEBVTT\n", *blocks]), encoding="utf-8")


def _with_silent(cues: pd.DataFrame, given: np.ndarray, moved: np.ndarray) -> np.ndarray:
    """A cue in which nothing is said, such as [applause], moves as those around it do."""
    spans = cues[["start", "end"]].to_numpy()
    spans = spans + np.interp(spans.mean(1), given.mean(1), (moved - given).mean(1))[:, None]
    spans[cues["forms"].map(len).to_numpy() > 0] = moved
    return spans


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
