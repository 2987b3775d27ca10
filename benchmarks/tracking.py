"""`signmine run --until extract` against pose-format's `video_to_pose`, on the same videos in one run.

Each pair of figures is signmine's and then the peer's. Run it on a machine that is doing nothing else.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from common import encode, extract, measure, show

from signmine import tables
from signmine.signals import FPS, Joints
from signmine.vision.holistic_setup import holistic_python
from signmine.vision.posefile import PoseFile
from signmine.vision.video import open_video


def agreement(ours: Joints, peer: Joints) -> dict[str, object]:
    """Hands are counted out of two a frame. Distance is between hand points that both found, in shoulder widths."""
    frames = min(len(ours), len(peer))
    own, other = ours.hands[:frames, ..., :2], peer.hands[:frames, ..., :2]
    distances = np.linalg.norm(own - other, axis=-1) / peer.shoulder_width()[:frames, None, None]
    straight, crossed = (np.linalg.norm(own - hands, axis=-1).mean(-1) for hands in (other, other[:, ::-1]))
    both = np.isfinite(straight + crossed)
    return {
        "hands": np.isfinite(own[..., 0, 0]).mean(),
        "peer hands": np.isfinite(other[..., 0, 0]).mean(),
        "median distance": np.nanmedian(distances),
        "same side": (straight[both] < crossed[both]).mean(),
    }


def compare(name: str, video: Path, scratch: Path, peer_python: Path, settings: list[str]) -> dict[str, object]:
    pose = scratch / f"{name}.pose"
    peer = measure([peer_python.with_name("video_to_pose"), "-i", video, "-o", pose, "--format", "mediapipe"])
    ours = extract(video, scratch / name, settings=settings)
    folder = scratch / name / "broadcasts" / "video"
    joints = tables.read_joints(folder / "joints.parquet")
    hours = len(joints) / FPS / 3600
    size = sum((folder / f"{table}.parquet").stat().st_size for table in ("joints", "mouth"))
    return {
        "video": name,
        "CPU ratio": peer.cpu / ours.cpu,
        "ms a frame": f"{1000 * ours.cpu / len(joints):.1f} / {1000 * peer.cpu / len(joints):.1f}",  # at 25 a second
        "peak MB": f"{ours.memory:.0f} / {peer.memory:.0f}",
        "MB an hour": f"{size / hours / 1e6:.0f} / {pose.stat().st_size / hours / 1e6:.0f}",
        **agreement(joints, PoseFile(pose).joints()),
    }


def convert(source: Path, path: Path, height: int, rate: int, seconds: int) -> Path:
    """At 50 frames a second, each frame is shown twice."""
    with open_video(source) as video:
        size = (2 * round(height * video.width / video.height / 2), height)
        pictures = (cv2.resize(frame.to_ndarray(format="rgb24"), size) for frame in video.frames(0, seconds * FPS))
        return encode(path, (picture for picture in pictures for _ in range(rate // FPS)), rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("--formats", type=int, metavar="SECONDS", help="also compare this much of it in six formats")
    parser.add_argument("--no-bf16", action="store_true")
    parser.add_argument("--peer-python", type=Path, help="of an environment with envs/holistic.txt (default: make one)")
    args = parser.parse_args()
    peer, settings = holistic_python(args.peer_python), ["bf16: false"] if args.no_bf16 else []
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        # Fetching and compiling the networks happens once on a machine, so it is kept out of the figures.
        extract(convert(args.video, scratch / "warm-up.mp4", 360, FPS, 3), scratch / "warm-up", settings=settings)
        videos = {"whole": args.video}
        for height, rate in [(h, r) for h in (360, 720, 1080) for r in (25, 50)] if args.formats else []:
            name = f"{height}p{rate}"
            videos[name] = convert(args.video, scratch / f"{name}.mp4", height, rate, args.formats)
        show([compare(name, video, scratch, peer, settings) for name, video in videos.items()])


if __name__ == "__main__":
    main()
