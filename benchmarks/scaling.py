"""How `extract` scales: memory on a video ten times as long, two cores against one, and the cost of a short clip.

Run it on a machine that is doing nothing else.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from common import extract, show


def repeat(source: Path, path: Path, seconds: float) -> Path:
    """The source over and over, without encoding it again."""
    with av.open(str(path), "w") as container, av.open(str(source)) as original:
        stream = container.add_stream_from_template(original.streams.video[0])
        length, offset = original.streams.video[0].duration, 0
        while True:
            original.seek(0)
            for packet in original.demux(video=0):
                if packet.dts is None:
                    continue
                packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                if packet.dts * packet.time_base >= seconds:
                    return path
                container.mux(packet)
            offset += length


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, help="an MP4")
    parser.add_argument("--minutes", type=float, default=20)
    args = parser.parse_args()
    long = 60 * args.minutes
    rows = []
    with TemporaryDirectory() as folder:
        for number, (seconds, cores) in enumerate([(3, 1), (long / 10, 1), (long, 2), (long, 1)]):
            video = repeat(args.video, Path(folder) / f"{number}.mp4", seconds)
            cost = extract(video, Path(folder) / str(number), cores)
            rows.append(
                {"seconds": seconds, "cores": cores, "wall": cost.wall, "CPU": cost.cpu, "peak MB": cost.memory}
            )
    show(rows)
    print(f"Two cores are {rows[3]['wall'] / rows[2]['wall']:.2f} times as fast as one.")
    print(f"Ten times the length takes {rows[3]['peak MB'] / rows[1]['peak MB']:.2f} times the memory.")


if __name__ == "__main__":
    main()
