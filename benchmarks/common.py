"""What the benchmarks share: running a command under measurement, and making test videos."""

import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import pandas as pd

# A child starts with its parent's peak memory on its record, so a small process stands between.
METER = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:]).returncode
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print("", usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status)
"""


@dataclass
class Cost:
    cpu: float  # seconds, of the process and all that it started
    wall: float
    memory: float  # MB at the peak of the largest of those processes


def measure(command: Sequence[object]) -> Cost:
    start = time.monotonic()
    result = subprocess.run([sys.executable, "-c", METER, *map(str, command)], capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{command} failed:\n{result.stderr[-2000:]}")
    cpu, kilobytes = map(float, result.stdout.split()[-2:])
    return Cost(cpu, time.monotonic() - start, kilobytes / 1024)


def signmine(*arguments: object) -> Cost:
    return measure([sys.executable, "-m", "signmine", *arguments])


def extract(video: Path, out: Path, cores: int = 1, settings: Sequence[str] = ()) -> Cost:
    """Run the whole command on a folder that holds this video alone. Its tables are in `out/broadcasts/video`."""
    folder = out.with_name(f"{out.name}-input")
    folder.mkdir(parents=True)
    (folder / f"video{video.suffix}").symlink_to(video.resolve())
    (folder / "video.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nPlaceholder\n")
    (folder / "config.yaml").write_text("\n".join(settings))
    flags = ["--until", "extract", "--cores", cores, "--configfile", folder / "config.yaml"]
    return signmine("run", folder, "--out", out, *flags)


def encode(path: Path, pictures: Iterable[np.ndarray], rate: int = 25, quality: int = 21) -> Path:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("h264", rate=rate, options={"crf": str(quality), "preset": "veryfast"})
        for number, picture in enumerate(pictures):
            if not number:
                stream.cctx.height, stream.cctx.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    return path


def show(rows: list[dict[str, object]]) -> None:
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.3f}".format), flush=True)
