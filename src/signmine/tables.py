"""The schema of every Parquet table, and how tables are written and read."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
lazy import pandas as pd

from signmine import __version__
from signmine.errors import InputError
from signmine.signals import (
    FPS,
    HAND_POINTS,
    LEFT,
    LIP_STAGES,
    RIGHT,
    SIFT_SIZE,
    Body,
    Face,
    Joints,
    Lips,
    Mouth,
    missing,
    seen,
)
from signmine.storing import replacing

FORMAT_KEY, NOTES_KEY = b"signmine.format", b"signmine.notes"
FRAMES_A_GROUP = 20 * FPS  # the least that is read for a short stretch; smaller groups compress less well
SHORT_TABLE = 20  # rows, up to which opening a table costs far more than keeping it
SUBPIXELS = 32  # joints are rounded to this fraction of a pixel: far below tracking noise, and it halves the file

TIMED, UNTIMED, NO_TEXT = "subtitles", "transcript", "none"  # what the cues were read from

type Notes = dict[str, Any]  # what is known of a table as a whole, kept as JSON in its footer


def _schema(name_and_version: str, /, **columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns, metadata={FORMAT_KEY: name_and_version})


_text, _seconds, _count, _score = pa.string(), pa.float64(), pa.int32(), pa.float64()
_points = pa.list_(pa.float32())

CUES = _schema("cues/2", start=_seconds, end=_seconds, text=_text, forms=pa.list_(_text), times=pa.list_(_seconds))
JOINTS = _schema("joints/1", time=_seconds, body=_points, left_hand=_points, right_hand=_points, face=_points)
_mouth = {"openness": pa.float32(), "mouthing": pa.float32(), "sift": pa.list_(pa.uint8())}
MOUTH = _schema("mouth/2", time=_seconds, **_mouth, contour=_points, stage=_text)
MASKS = _schema("masks/1", time=_seconds, png=pa.binary())

# Between the mining rules. `first` and `stop` count frames. A mention is `tokens` forms long, and `token` counts those
# before it in its broadcast. `bag` numbers a word's bags, and `window` is a row of the broadcast's windows. In the
# default preset, a bag of no tokens is a reviewed instance; its cue is −1 if no mention accounts for it.
_where = {"broadcast": _text, "cue": _count}
_span = {"first": _count, "stop": _count}
VOCABULARY = _schema("vocabulary/1", word=_text, forms=pa.list_(_text), mentions=_count)
MENTIONS = _schema("mentions/2", word=_text, **_where, token=_count, tokens=_count, companion=_text)
LESSONS = _schema("lessons/1", word=_text, broadcast=_text, **_span, accepted=pa.bool_())
BAGS = _schema("bags/2", word=_text, bag=_count, positive=pa.bool_(), **_where, token=_count, tokens=_count, **_span)
CANDIDATES = _schema(
    "candidates/2",
    word=_text,
    bag=_count,
    **_where,
    window=_count,
    **_span,
    variant=_count,
    score=_score,
    belief=_score,
)
MATCHES = _schema("matches/2", word=_text, **_where, **_span, confidence=_score, variant=_count, typical=pa.bool_())

SPOTS = _schema("spots/1", word=_text, variant=_count, **_span, confidence=_score)  # of one broadcast

CLASSIFIERS = _schema(
    "classifiers/4",
    word=_text,
    variant=_count,
    weights=_points,
    bias=_score,
    prototype=_points,
    likeness=_score,
    support=_score,
    belief=_score,
    signed=_score,
    cutoff=_score,
    dictionary=_text,
)
_instance = {"word": _text, "broadcast": _text, "start": _seconds, "end": _seconds, "confidence": _score}
_instance |= {"variant": _count, "typical": pa.bool_(), "cue": _count, "subtitle": _text}
MINED = _schema("mined/1", **_instance)  # before reviews are laid over them
INSTANCES = _schema("instances/3", **_instance, review=_text, gloss=_text)
SIGNS = _schema(
    "signs/1",
    broadcast=_text,
    start=_seconds,
    end=_seconds,
    word=_text,
    variant=_count,
    confidence=_score,
    subtitled=pa.bool_(),
)
BROADCASTS = _schema(
    "broadcasts/2",
    broadcast=_text,
    role=_text,
    seconds=_seconds,
    searched_seconds=_seconds,
    lag=_seconds,
    mentions=_count,
    instances=_count,
    problems=_text,
)
WORDS = _schema(
    "words/3",
    word=_text,
    mentions=_count,
    new_mentions=_count,
    instances=_count,
    variants=_count,
    status=_text,
    reason=_text,
    linked=pa.list_(_text),
    forms=_text,
)


class Shelf(Mapping[str, "pd.DataFrame"]):
    """Each broadcast's table, read when it is asked for. Unless told to `keep` them, it holds only short ones."""

    def __init__(
        self,
        paths: Mapping[str, str],
        schema: pa.Schema,
        columns: list[str],
        keep: bool = False,
    ) -> None:
        self._paths, self._schema, self._columns, self._keep = paths, schema, columns, keep
        self._kept: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name in self._kept:
            return self._kept[name]
        table = read_frame(self._paths[name], self._schema, self._columns)
        if self._keep or len(table) <= SHORT_TABLE:
            self._kept[name] = table
        return table

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def write(
    path: Path | str, schema: pa.Schema, columns: Mapping[str, Any] | pd.DataFrame, notes: Notes | None = None
) -> None:
    table = pa.table({name: columns[name] if len(columns[name]) else [] for name in schema.names}, schema=schema)
    with _writing(path, schema, notes) as writer:
        writer.write_table(table, FRAMES_A_GROUP if "time" in schema.names else None)


def read(path: Path | str, schema: pa.Schema, columns: list[str] | None = None) -> pa.Table:
    with _reading(path, schema) as file:
        return file.read(columns, use_threads=False)


def read_notes(path: Path | str) -> Notes:
    with _reading(path) as file:
        return json.loads((file.metadata.metadata or {}).get(NOTES_KEY, "{}"))


def kind_of_text(cues_path: str) -> str:
    return read_notes(cues_path).get("text", TIMED)


def read_frame(path: Path | str, schema: pa.Schema, columns: list[str] | None = None) -> pd.DataFrame:
    return read(path, schema, columns).to_pandas()


def read_frames(paths: list[str], schema: pa.Schema) -> pd.DataFrame:
    return pa.concat_tables([read(path, schema) for path in paths] or [schema.empty_table()]).to_pandas()


def relabel(table: pd.DataFrame, labels: Mapping[str, str]) -> pd.DataFrame:
    """With other names for its broadcasts."""
    return table.assign(broadcast=table["broadcast"].map(labels).astype(str))


def count_rows(path: Path | str) -> int:
    with _reading(path) as file:
        return file.metadata.num_rows


def write_joints(path: Path | str, joints: Joints, first_frame: int = 0, notes: Notes | None = None) -> None:
    parts = {
        "body": joints.body,
        "left_hand": joints.hands[:, LEFT],
        "right_hand": joints.hands[:, RIGHT],
        "face": joints.face,
    }
    columns = {name: _to_points(points) for name, points in parts.items()}
    write(path, JOINTS, {"time": _times(first_frame, len(joints)), **columns}, notes)


def read_joints(path: Path | str, first: int = 0, stop: int | None = None) -> Joints:
    table = read_rows(path, JOINTS, first, stop)
    hands = [_to_array(table[name], HAND_POINTS, 3) for name in ("left_hand", "right_hand")]
    return Joints(_to_array(table["body"], len(Body), 2), np.stack(hands, 1), _to_array(table["face"], len(Face), 2))


def write_mouth(path: Path | str, mouth: Mouth, first_frame: int = 0, lips: Lips | None = None) -> None:
    lips = lips or Lips.unseen(len(mouth.sift))
    scores = {"openness": mouth.openness, "mouthing": mouth.mouthing}
    columns = {name: pa.array(values.astype(np.float32), mask=np.isnan(values)) for name, values in scores.items()}
    columns |= {"sift": _to_lists(mouth.sift, np.uint8), "contour": _to_points(lips.contours)}
    columns["stage"] = pa.array(LIP_STAGES).take(pa.array(lips.stages, mask=lips.stages < 0))
    write(path, MOUTH, {"time": _times(first_frame, len(mouth.sift)), **columns})


def read_mouth(path: Path | str, first: int = 0, stop: int | None = None) -> Mouth:
    table = read_rows(path, MOUTH, first, stop)
    return Mouth(table["openness"].to_numpy(), table["mouthing"].to_numpy(), _to_array(table["sift"], SIFT_SIZE))


def concatenate(
    parts: list[str], path: Path | str, schema: pa.Schema, erased: list[tuple[int, int]], notes: Notes | None = None
) -> None:
    """Join tables that have a row for each frame, one at a time. In the `erased` ranges only the time is kept."""
    with _writing(path, schema, notes) as writer:
        for part in parts:
            table = read(part, schema)
            frames = np.round(table["time"].to_numpy() * FPS)
            gone = np.zeros(len(table), bool)
            for first, stop in erased:
                gone |= (first <= frames) & (frames < stop)
            rest = table.drop_columns("time").take(pa.array(np.arange(len(table)), mask=gone))
            writer.write_table(pa.table([table["time"], *rest.columns], schema=schema), FRAMES_A_GROUP)


@contextmanager
def _reading(path: Path | str, schema: pa.Schema | None = None) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path) as file:
            found = (file.metadata.metadata or {}).get(FORMAT_KEY, b"unknown").decode()
            if schema and found != (expected := schema.metadata[FORMAT_KEY].decode()):
                raise InputError(Path(path), f"has the format {found}, but this version of signmine reads {expected}")
            yield file
    except pa.ArrowInvalid as error:
        raise InputError(Path(path), "is not a readable table. Delete it, and the next run makes it again.") from error


def read_rows(path: Path | str, schema: pa.Schema, first: int, stop: int | None) -> pa.Table:
    """Without reading the row groups outside that range."""
    with _reading(path, schema) as file:
        ends = np.cumsum([0] + [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)])
        stop = ends[-1] if stop is None else stop
        groups = np.flatnonzero((ends[1:] > first) & (ends[:-1] < stop)).tolist()
        table = file.read_row_groups(groups, use_threads=False)
    return table.slice(first - ends[groups[0]], stop - first) if groups else table


@contextmanager
def _writing(path: Path | str, schema: pa.Schema, notes: Notes | None) -> Iterator[pq.ParquetWriter]:
    # Splitting floats into byte planes lets zstd drop the bits that rounding has zeroed.
    split = [f"{field.name}.list.element" for field in schema if field.type == _points]
    options = {"compression": "zstd", "use_dictionary": False, "use_byte_stream_split": split}
    with replacing(path, durable=True) as scratch, pq.ParquetWriter(scratch, schema, **options) as writer:
        yield writer
        writer.add_key_value_metadata({NOTES_KEY: json.dumps({"signmine": __version__} | (notes or {}))})


def _times(first_frame: int, frames: int) -> np.ndarray:
    return (first_frame + np.arange(frames)) / FPS


def _to_points(points: np.ndarray) -> pa.ListArray:
    return _to_lists(np.round(points * SUBPIXELS) / SUBPIXELS, np.float32)


def _to_lists(values: np.ndarray, dtype: type) -> pa.ListArray:
    """One flat list a frame, or null where nothing was seen."""
    present = seen(values)
    offsets = np.concatenate([[0], np.cumsum(present)]) * np.prod(values.shape[1:])
    flat = values[present].astype(dtype).ravel()
    return pa.ListArray.from_arrays(offsets.astype(np.int32), flat, mask=pa.array(~present))


def _to_array(column: pa.ChunkedArray, *shape: int) -> np.ndarray:
    lists = column.combine_chunks()
    values = missing(len(lists), *shape)
    values[lists.is_valid().to_numpy(zero_copy_only=False)] = lists.flatten().to_numpy().reshape(-1, *shape)
    return values
