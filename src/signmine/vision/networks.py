"""MediaPipe's networks on OpenVINO: a region of an RGB picture goes in, points in the picture come out."""

import hashlib
import io
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np
import platformdirs

from signmine.signals import Box
from signmine.storing import replacing
from signmine.vision.models import SHA256
from signmine.vision.regions import UP, Region, around_body, length

# Importing OpenVINO sends a usage event unless its telemetry package is out of reach.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino as ov  # noqa: E402

ONE_THREAD = {"INFERENCE_NUM_THREADS": 1, "NUM_STREAMS": 1, "ENABLE_CPU_PINNING": False}
PRECISION = "INFERENCE_PRECISION_HINT"
BLAZEPOSE_POINTS = 33  # two more follow them: the hips' middle and a point above the head
HAND_DEPTH_SCALE = 0.4  # MediaPipe divides hand depths by this, so `.pose` files hold them that way too
FACE_GRID = 48  # the face detector has one anchor in each cell of a square grid
TILE_SHARE = 0.6  # of the picture's short side; smaller tiles find smaller faces and take longer


@dataclass
class Pose:
    points: np.ndarray  # (BLAZEPOSE_POINTS, xy)
    visible: np.ndarray  # probability that each point is in view
    next_region: Region


class Network:
    """One network on one thread. Regions are warped straight into its input."""

    def __init__(self, core: ov.Core, path: Path, outputs: int, signed_input: bool = False) -> None:
        def build() -> ov.Model:
            whole = core.read_model(path)
            # Leaving out the later outputs (masks, heat maps) leaves out the layers that only they need.
            steps = ov.preprocess.PrePostProcessor(ov.Model(whole.get_results()[:outputs], whole.get_parameters()))
            steps.input().tensor().set_element_type(ov.Type.u8)
            scaling = steps.input().preprocess().convert_element_type(ov.Type.f32)
            if signed_input:
                scaling.mean(127.5).scale(127.5)
            else:
                scaling.scale(255.0)
            return steps.build()

        self._request = _compile(core, (SHA256[path.name], outputs, signed_input), build).create_infer_request()
        self._input = self._request.get_input_tensor().data[0]
        self.side = len(self._input)

    def __call__(self, picture: np.ndarray, region: Region) -> list[np.ndarray]:
        matrix = region.sampling_matrix(self.side, self.side)
        cv2.warpAffine(picture, matrix, (self.side, self.side), self._input, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return [output.ravel() for output in self._request.infer().to_tuple()]


@cache
def _open_core(bf16: bool) -> ov.Core:
    core = ov.Core()
    has_bf16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    core.set_property("CPU", {PRECISION: "bf16" if bf16 and has_bf16 else "f32"})
    return core


_load = cache(Network)  # once for all the clips of a job


class Networks:
    """Each network is compiled when first used. A method returns None where its subject is not in the region."""

    def __init__(self, folder: Path, box: Box | None = None, bf16: bool = True) -> None:
        """With a `box`, faces are searched for only there. `bf16` is used where the CPU has it."""
        self._core, self._folder, self._box = _open_core(bf16), folder, box

    @cached_property
    def _detector(self) -> Network:
        return _load(self._core, self._folder / "face_detection_full_range_sparse.tflite", 2, signed_input=True)

    @cached_property
    def _pose(self) -> Network:
        return _load(self._core, self._folder / "pose_landmark_full.tflite", 2)

    @cached_property
    def _recrop(self) -> Network:
        return _load(self._core, self._folder / "hand_recrop.tflite", 1)

    @cached_property
    def _hand(self) -> Network:
        return _load(self._core, self._folder / "hand_landmark_full.tflite", 2)

    @cached_property
    def _mesh(self) -> Network:
        return _load(self._core, self._folder / "face_landmark.tflite", 2)

    def pose(self, picture: np.ndarray, region: Region) -> Pose | None:
        values, present = self._pose(picture, region)
        if present[0] < 0.5:
            return None
        rows = values.reshape(-1, 5)
        points = region.to_picture(rows[:, :2] / self._pose.side)
        visible = 0.5 + 0.5 * np.tanh(rows[:BLAZEPOSE_POINTS, 3] / 2)
        return Pose(points[:BLAZEPOSE_POINTS], visible, around_body(*points[BLAZEPOSE_POINTS : BLAZEPOSE_POINTS + 2]))

    def recrop_hand(self, picture: np.ndarray, region: Region) -> Region:
        """Tighten a rough region around the hand in it."""
        (values,) = self._recrop(picture, region)
        centre, bottom = region.to_picture(values.reshape(2, 2) / self._recrop.side)
        up = 2 * (centre - bottom)
        return Region(centre + 0.1 * up, up)

    def hand(self, picture: np.ndarray, region: Region) -> np.ndarray | None:
        values, present = self._hand(picture, region)
        if present[0] < 0.5:
            return None
        points = values.reshape(-1, 3) / self._hand.side
        flat = region.to_picture(points[:, :2])
        if not self.in_view(picture, flat):  # the network would make up the fingers of a hand beyond the edge
            return None
        return np.column_stack([flat, points[:, 2] * region.size / HAND_DEPTH_SCALE])

    def in_view(self, picture: np.ndarray, points: np.ndarray) -> bool:
        """Whether most of the points are inside the picture, or the box."""
        box = self._bounds(picture)
        return bool(((points >= box[:2]) & (points < box[2:])).all(1).mean() > 0.5)

    def mesh(self, picture: np.ndarray, region: Region) -> np.ndarray | None:
        values, logit = self._mesh(picture, region)
        return region.to_picture(values.reshape(-1, 3)[:, :2] / self._mesh.side) if logit[0] > 0 else None

    def faces(self, picture: np.ndarray, regions: list[Region] | None = None) -> list[Region]:
        """A region for the mesh network around each face, surest first. By default the whole picture is searched."""
        regions = regions or _tiles(self._bounds(picture))
        found = [face for region in regions for face in self._detect(picture, region)]
        faces: list[Region] = []
        for _, face in sorted(found, key=lambda scored: -scored[0]):
            if all(length(face.centre - kept.centre) > max(face.size, kept.size) / 3 for kept in faces):
                faces.append(face)
        return faces

    def _bounds(self, picture: np.ndarray) -> Box:
        return self._box or (0, 0, picture.shape[1], picture.shape[0])

    def _detect(self, picture: np.ndarray, region: Region) -> list[tuple[float, Region]]:
        values, logits = self._detector(picture, region)
        cells = np.flatnonzero(logits > 0)  # MediaPipe asks for 0.6, not 0.5; here the next network has the last word
        boxes = values.reshape(len(logits), -1)[cells, :4] / self._detector.side
        anchors = (np.column_stack([cells % FACE_GRID, cells // FACE_GRID]) + 0.5) / FACE_GRID
        centres, sizes = region.to_picture(anchors + boxes[:, :2]), boxes[:, 2:].max(1) * region.size
        return [(logits[cell], Region(c, 1.5 * size * UP)) for cell, c, size in zip(cells, centres, sizes, strict=True)]


def _compile(core: ov.Core, identity: object, build: Callable[[], ov.Model]) -> ov.CompiledModel:
    """Compiled once for each kind of CPU and kept in the user's cache, so that short clips don't each pay for it."""
    machine = [core.get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES", PRECISION)]
    key = hashlib.sha256(repr((identity, machine, ov.get_version(), "crc32")).encode()).hexdigest()[:16]
    path = platformdirs.user_cache_path("signmine") / "compiled" / key
    with suppress(OSError, RuntimeError):
        checksum, _, blob = path.read_bytes().partition(b" ")
        if checksum == _checksum(blob):  # OpenVINO would run damaged weights without a word
            return core.import_model(io.BytesIO(blob), "CPU", ONE_THREAD)
    blob = core.compile_model(build(), "CPU", ONE_THREAD).export_model().getvalue()
    with suppress(OSError), replacing(path) as scratch:  # a cache that can't be written only costs time
        scratch.write_bytes(_checksum(blob) + b" " + blob)
    return core.import_model(io.BytesIO(blob), "CPU", ONE_THREAD)


def _checksum(blob: bytes) -> bytes:
    return b"%08x" % zlib.crc32(blob)


def _tiles(box: Box) -> list[Region]:
    """The whole box, for large faces, and overlapping squares, for faces as small as an inset's."""
    left, top, right, bottom = box
    side = TILE_SHARE * min(right - left, bottom - top)
    xs, ys = (
        np.linspace(low + side / 2, high - side / 2, int(np.ceil((high - low - side) / (0.75 * side))) + 1)
        for low, high in ((left, right), (top, bottom))
    )
    whole = Region(np.array([left + right, top + bottom]) / 2, max(right - left, bottom - top) * UP)
    return [whole, *(Region(np.array([x, y]), side * UP) for x in xs for y in ys)]
