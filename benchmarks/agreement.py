"""Compare the hands in two extractions of one video, such as the default tracker's and `tracker: holistic`'s."""

import argparse
from pathlib import Path

from common import show
from tracking import agreement

from signmine import tables
from signmine.paths import Results
from signmine.signals import Joints


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Results)
    parser.add_argument("peer_results", type=Results, nargs="+", help="which together hold the same broadcasts")
    args = parser.parse_args()
    pairs = {
        folder.name: [tables.read_joints(results.named(folder.name).joints) for results in (args.results, peer)]
        for peer in args.peer_results
        for folder in sorted(Path(peer.tables).iterdir())
    }
    pairs["all"] = [Joints.join(list(parts)) for parts in zip(*pairs.values(), strict=True)]
    show([{"broadcast": name, **agreement(*pair)} for name, pair in pairs.items()])


if __name__ == "__main__":
    main()
