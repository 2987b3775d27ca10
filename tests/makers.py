"""Small inputs, made on the spot."""

import html
import json
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pandas as pd
from corpora import store
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import PoseHeader, PoseHeaderComponent, PoseHeaderDimensions

from signmine import tables
from signmine.demo.programme import compose, write_subtitles
from signmine.demo.signs import hand_points
from signmine.mining.bags import Bags
from signmine.mining.recordings import Recording
from signmine.mining.windows import Windows
from signmine.paths import Results
from signmine.signals import SIFT_SIZE, Body, Joints, Mouth, missing
from signmine.text.corpus import Text
from signmine.text.forms import split_forms
from signmine.vision.landmarks import HAND_NAMES

HOSTILE_WORD = """=CMD("../") <script>alert('x')</script>"""
HOSTILE_TEXT = """=CMD(1) "../" </q><script>alert('x')</script> ]]> &amp;"""
FILMED, DRAWN = """2024/<b>"mon" 'day' #1?%""", "tuesday"
AWKWARD_RUN = ("run", "tv", "--words", "words.txt", "--config", "batches=2", "clips_per_word=4")


def signmine(*arguments, cwd=None):
    command = [sys.executable, "-m", "signmine", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


def hear_ctrl_c():
    """Tests that a shell has started in the background ignore it, and would pass that on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start_with_tripwire(*arguments, cwd, steps, moment="start", send="SIGKILL", everyone=True):
    """Start a command in which no job of these steps gets past this moment. tripwire/sitecustomize.py says more."""
    tripwire = json.dumps({"steps": steps, "moment": moment, "send": send, "everyone": everyone})
    environment = os.environ | {"TRIPWIRE": tripwire, "PYTHONPATH": str(Path(__file__).parent / "tripwire")}
    command = [sys.executable, "-m", "signmine", *arguments]
    return subprocess.Popen(
        command,
        cwd=cwd,
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=hear_ctrl_c,
    )


def jobs_run(results):
    """How many tasks of each rule were done, by the logs."""
    tasks = Counter()
    for path in results.glob("logs/*/*.log"):
        tasks[path.parent.name] += sum(map(int, re.findall(r"Tasks: (\d+)", path.read_text())))
    return tasks


def store_tables(recording, folder):
    return store(recording, Results(folder).named_tables(recording.name))


def joints_of(programme, scale=200, nose=(600, 200)):
    """What a perfect tracker would see of a demo programme."""
    joints = Joints.unseen(len(programme.poses))
    joints.body[:, : Body.LEFT_ELBOW] = np.array([[0, 0], [0.5, 0.55], [-0.5, 0.55]]) * scale + nose
    hands = np.array([[hand_points(left) * [-1, 1, 1], hand_points(right)] for left, right in programme.poses])
    joints.hands[:] = (hands + np.random.default_rng(0).normal(0, 0.004, hands.shape)) * scale + [*nose, 0]
    return joints


def cues_of(*rows, language="en"):
    cues = [(start, end, text, split_forms(text, language)) for start, end, text in rows]
    cues = [(*cue, np.linspace(*cue[:2], 2 * len(cue[3]) + 1)[1::2]) for cue in cues]
    return pd.DataFrame(cues, columns=tables.CUES.names)


def text_of(*sentences, language="en", stems=False):
    rows = [(number, number + 1, sentence) for number, sentence in enumerate(sentences)]
    return Text({"news": cues_of(*rows, language=language)}, language, stems)


def recording_of(name, programme):
    frames = len(programme.poses)
    mouth = Mouth(missing(frames), missing(frames), missing(frames, SIFT_SIZE))
    return Recording(name, cues_of(*programme.cues), joints_of(programme), mouth)


def truth_of(programmes):
    rows = [(word, name, start, end) for name, p in programmes.items() for word, start, end in p.planted]
    return pd.DataFrame(rows, columns=["word", "broadcast", "start", "end"])


def write_pose(path, joints, fps=25, size=(1280, 720), depth_unit=1280, more=None):
    """`more` maps further components to their point names and points."""
    parts = {
        "POSE_LANDMARKS": ([point.name for point in Body], np.pad(joints.body, ((0, 0), (0, 0), (0, 1)))),
        "LEFT_HAND_LANDMARKS": (HAND_NAMES, joints.hands[:, 0]),
        "RIGHT_HAND_LANDMARKS": (HAND_NAMES, joints.hands[:, 1]),
        **(more or {}),
    }
    components = [PoseHeaderComponent(name, names, [], [(0, 0, 0)], "XYZC") for name, (names, _) in parts.items()]
    points = np.concatenate([points for _, points in parts.values()], axis=1)[:, None] / [1, 1, depth_unit]
    body = NumPyPoseBody(fps, np.nan_to_num(points).astype("f4"), np.isfinite(points[..., 0]).astype("f4"))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        Pose(PoseHeader(0.2, PoseHeaderDimensions(*size), components), body).write(file)


def write_pose_corpus(folder, lags, sentences=20, first_seed=0):
    programmes = {name: compose(sentences, lag, seed) for seed, (name, lag) in enumerate(lags.items(), first_seed)}
    for name, programme in programmes.items():
        write_pose(folder / f"{name}.pose", joints_of(programme))
        write_subtitles(programme, folder / f"{name}.vtt")
    return truth_of(programmes)


def write_awkward_project(folder):
    """One broadcast has a video at 30 frames a second. A word, a name and a subtitle hold markup and formulas."""
    for seed, name in enumerate([FILMED, DRAWN]):
        programme = compose(24, 1.0 + seed, seed)
        write_pose(folder / "tv" / f"{name}.pose", joints_of(programme))
        cues = [(start, end, f"{html.escape(HOSTILE_TEXT)} {text}") for start, end, text in programme.cues[:1]]
        write_subtitles(SimpleNamespace(cues=cues + programme.cues[1:]), folder / "tv" / f"{name}.vtt")
        if name == FILMED:
            write_counter_video(folder / "tv" / f"{name}.mp4", len(programme.poses) * 30 // 25, rate=30, height=108)
    (folder / "words.txt").write_text(f"Rain\n{HOSTILE_WORD}: snow\ncoast\nCMD\nzebra\n")


def write_counter_video(path, frames, rate=25, first=0, codec="libx264", height=32):
    """Each picture shows its own number in binary stripes."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=Fraction(rate), options={"g": "30"})
        stream.cctx.width, stream.cctx.height = 192, height
        for number in range(frames):
            stripes = np.repeat([255 * (number >> bit & 1) for bit in range(12)], 16).astype(np.uint8)
            frame = av.VideoFrame.from_ndarray(np.tile(stripes[:, None], (height, 1, 3)), format="rgb24")
            frame.pts, frame.time_base = first + number, 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def counter_of(frame):
    stripes = frame.to_ndarray(format="gray")[16, 8::16] > 127
    return sum(1 << bit for bit in np.flatnonzero(stripes).tolist())


def bags_of(vectors, spans, name="news"):
    """Bags over one broadcast that has a window at every frame."""
    windows = Windows(np.arange(len(vectors)), np.arange(len(vectors))[:, None] + [-6, 7], vectors)
    return Bags.between(pd.DataFrame(spans, columns=["first", "stop"]).assign(broadcast=name), lambda _: windows)
