"""The `signmine` command. Its imports are lazy, so that `--help` answers at once."""

import argparse
import sys
from collections.abc import Sequence
from getpass import getuser
from pathlib import Path
from typing import Any

from signmine import __version__
from signmine.errors import ERROR_PREFIX, InputError
lazy from signmine.commands.check import check
lazy from signmine.commands.evaluate import print_evaluation
lazy from signmine.commands.export import Choice, export
lazy from signmine.commands.find import find
lazy from signmine.commands.importing import import_annotations
lazy from signmine.commands.preview import preview
lazy from signmine.commands.prune import prune
lazy from signmine.commands.review import review
lazy from signmine.commands.train_forest import train_forest
lazy from signmine.commands.train_lips import train_lips
lazy from signmine.commands.train_mouthing import train_mouthing
lazy from signmine.config import DEFAULTS, chosen_config, load_config, read_config
lazy from signmine.demo.run import run_demo
lazy from signmine.pipeline.launcher import launch
lazy from signmine.pipeline.trackers import default_tracker, mouth_readers
lazy from signmine.text.languages import chosen_language

INTERRUPTED = 130
RESULTS = "the results folder of a run"


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args, flags = parser.parse_known_args(argv)
    if flags and args.command is not _run:
        parser.error(f"unrecognized arguments: {' '.join(flags)}")
    args.flags = flags
    try:
        return args.command(args)
    except InputError as error:
        print(f"{ERROR_PREFIX}{error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"{ERROR_PREFIX}{error.filename or getattr(args, 'out', '')}: {error.strerror}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped.", "The same command carries on." * (args.command in (_run, _demo)), file=sys.stderr)
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="signmine", description="Mine a sign-language lexicon from subtitled video.")
    parser.add_argument("--version", action="version", version=f"signmine {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        group: Any, name: str, function: object, text: str, epilog: str | None = None
    ) -> argparse.ArgumentParser:
        sub = group.add_parser(name, help=text, description=text, epilog=epilog, allow_abbrev=False)
        sub.set_defaults(command=function)
        return sub

    run = command(
        commands,
        "run",
        _run,
        "mine the broadcasts in a folder, with the settings that the results folder has and any that you give",
        "Any other flag goes to Snakemake, such as --dry-run. Put those last.",
    )
    run.add_argument("--out", metavar="DIR", help="results folder (default: results)")
    run.add_argument("--preset", metavar="NAME", help="default, or paper for the published method as a baseline")
    run.add_argument("--refit", action="store_true", help="mine every word from all broadcasts, the newest too")
    run.add_argument("--retrack", action="store_true", help="track again what an earlier signmine has tracked")
    run.add_argument("--forget", metavar="KEY", nargs="+", default=[], help="return settings to their defaults")
    run.add_argument("--profile", metavar="NAME", help="slurm, or a Snakemake profile of your own")
    run.add_argument("--show-log", action="store_true", help="print Snakemake's log in place of the progress")
    run.add_argument(
        "--until",
        metavar="RULE",
        nargs="+",
        choices=["extract", "instances"],
        default=[],
        help="stop early, at extract or instances",
    )

    check = command(commands, "check", _check, "list what a run would read and every problem, without tracking")
    for sub in (run, check):
        sub.add_argument("broadcasts", metavar="BROADCASTS", help="folder of videos and subtitles, or a sample sheet")
        sub.add_argument("--words", metavar="FILE", help="one word on each line (default: the 1,000 most frequent)")
        sub.add_argument("--language", metavar="CODE", type=str.lower, help="of the subtitles (default: en)")

    check.add_argument("--write-words", metavar="FILE", type=Path, help="save the words and their forms, to correct")

    demo = command(commands, "demo", _demo, "draw a small subtitled programme with invented signs, and mine it")
    demo.add_argument("--out", metavar="DIR", type=Path, default="signmine-demo", help="(default: %(default)s)")

    evaluate = command(commands, "evaluate", _evaluate, "measure a run against signs whose times are known")
    evaluate.add_argument("results", metavar="RESULTS", type=Path, help=RESULTS)
    evaluate.add_argument(
        "truth", metavar="TRUTH", type=Path, help="CSV with word, broadcast, start, end; or an .eaf file, or a folder"
    )
    evaluate.add_argument("--tier", action="append", default=[], help="of the ELAN files; repeatable (default: all)")
    evaluate.add_argument("--out", metavar="FILE", type=Path, help="write each word's figures to this CSV file")

    review = command(commands, "review", _review, "open the report in a browser, to accept, reject and trim instances")
    review.add_argument("--port", metavar="N", type=_port, help="on this machine (default: 8537, or else any free one)")
    review.add_argument("--no-browser", action="store_true", help="only print the address")

    export = command(commands, "export", _export, "write the instances for ELAN, or as clips or training data")
    export.add_argument(
        "--format",
        required=True,
        type=str.lower,
        choices=["eaf", "clips", "pose", "wlasl", "vtt", "signbank"],
        help="ELAN files, video clips, .pose files, JSON in WLASL's form, subtitles timed to the signing, or glosses",
    )
    export.add_argument("--out", metavar="DIR", type=Path, help="(default: RESULTS/export/FORMAT)")
    export.add_argument(
        "--min-confidence", metavar="P", type=_share, default=0.8, help="0 for every guess (default: 0.8)"
    )
    export.add_argument("--accepted", action="store_true", help="only the instances that were accepted in review")
    export.add_argument("--spotted", action="store_true", help="also the signs that no subtitle accounts for")
    export.add_argument("--plain", action="store_true", help="clips on grey, where a broadcast has a clean copy")

    export.add_argument("--dataset", metavar="ACRONYM", help="in Signbank (default: the results folder's name)")

    imports = command(commands, "import", _import, "take edits to an ELAN export, or a corpus's glosses, as decisions")
    imports.add_argument("--tier", action="append", default=[], help="that holds a corpus's glosses; repeatable")

    find = command(commands, "find", _find, "look up the sign of a clip: where else it is, and its likeliest words")

    prune = command(commands, "prune", _prune, "list the tracking that is not in use, and delete it if you confirm")
    prune.add_argument("--gone", action="store_true", help="also that of broadcasts whose recordings have gone")
    prune.add_argument("--yes", "-y", action="store_true", help="delete without asking")

    preview = command(commands, "preview", _preview, "draw the signer's region, joints and mouthing on a short clip")
    preview.add_argument("video", metavar="VIDEO", type=Path)
    preview.add_argument("--start", metavar="SECONDS", type=_seconds, help="(default: in the middle of the video)")
    preview.add_argument("--seconds", type=_seconds, default=20, help="length of the clip (default: %(default)s)")
    preview.add_argument("--out", metavar="FILE", type=Path, default="preview.mp4", help="(default: %(default)s)")

    train = commands.add_parser("train", help="train a part of the pipeline on your own data")
    parts = train.add_subparsers(required=True, metavar="PART")
    mouthing = command(parts, "mouthing", _train_mouthing, "train the mouthing classifier on open and closed labels")
    mouthing.add_argument("labels", metavar="LABELS", type=Path, help="CSV file with video, start, end and label")
    mouthing.add_argument("--out", metavar="FILE", type=Path, default="mouthing.json", help="(default: %(default)s)")

    forest = command(parts, "forest", _train_forest, "train the forest tracker on what a run's default tracker saw")
    forest.add_argument("--out", metavar="FILE", type=Path, default="forest.npz", help="(default: %(default)s)")

    lips = command(parts, "lips", _train_lips, "train the deep-belief lip tracker on contours, or on the face mesh's")
    lips.add_argument("sources", metavar="SOURCE", nargs="+", type=Path, help="CSV file of contours, video or folder")
    lips.add_argument("--out", metavar="FILE", type=Path, default="lips.npz", help="(default: %(default)s)")

    for sub in (review, export, imports, find, prune, forest):
        sub.add_argument("results", metavar="RESULTS", type=Path, help=RESULTS)
    imports.add_argument("source", metavar="FILE_OR_FOLDER", type=Path, help="an .eaf file, or a folder of them")
    for sub in (review, imports):
        sub.add_argument("--reviewer", metavar="NAME", help="to store with each decision (default: your user name)")
    find.add_argument("clip", metavar="CLIP", type=Path, help="a video or a .pose file of one sign")
    find.add_argument("--out", metavar="FILE", type=Path, help="write the hits to this CSV file")
    for sub in (review, export, find, forest):
        sub.add_argument("--broadcasts", metavar="DIR", type=Path, help="where they are, if they moved since the run")
    for sub in (run, check, preview, mouthing, lips):
        sub.add_argument("--configfile", metavar="FILE", type=Path, help="YAML file with more settings")
    for sub in (run, demo):
        sub.add_argument("--cores", "-c", metavar="N", help="how many to use (default: all)")
    return parser


def _run(args: argparse.Namespace) -> int:
    if "--discard-tracking" in args.flags:
        raise InputError("--discard-tracking", "is no more, as no run deletes tracking. See `signmine prune`.")
    defaults = read_config(DEFAULTS)
    given = {key: defaults.get(key) for key in map(str.lower, args.forget)}
    flags = {key: getattr(args, key) for key in ("broadcasts", "out", "words", "language", "preset")}
    given |= {key: value for key, value in flags.items() if value is not None}
    forced = ["basis"] * args.refit + ["track"] * args.retrack
    chosen = chosen_config(args.configfile, given)
    return launch(chosen, args.cores, args.until, args.flags, forced, args.profile, args.show_log)


def _prune(args: argparse.Namespace) -> int:
    prune(args.results, args.gone, args.yes)
    return 0


def _check(args: argparse.Namespace) -> int:
    given = {key: value for key in ("broadcasts", "words", "language") if (value := getattr(args, key)) is not None}
    config = load_config(args.configfile, given)
    return check(config, chosen_language(config["language"]), args.write_words)


def _demo(args: argparse.Namespace) -> int:
    return run_demo(args.out, args.cores)


def _evaluate(args: argparse.Namespace) -> int:
    print_evaluation(args.results, args.truth, args.tier, args.out)
    return 0


def _review(args: argparse.Namespace) -> int:
    review(args.results, args.port, not args.no_browser, args.reviewer or getuser(), args.broadcasts)
    return 0


def _export(args: argparse.Namespace) -> int:
    choice = Choice(args.min_confidence, args.accepted, args.spotted)
    print(export(args.results, args.format, args.out, choice, args.broadcasts, args.plain, args.dataset))
    return 0


def _import(args: argparse.Namespace) -> int:
    print(import_annotations(args.results, args.source, args.tier, args.reviewer or getuser()))
    return 0


def _find(args: argparse.Namespace) -> int:
    find(args.results, args.clip, args.out, args.broadcasts)
    return 0


def _preview(args: argparse.Namespace) -> int:
    config = load_config(args.configfile, {})
    preview(args.video, args.out, args.start, max(args.seconds, 1), default_tracker(config), mouth_readers(config)())
    return 0


def _train_mouthing(args: argparse.Namespace) -> int:
    config = load_config(args.configfile, {}) | {"mouthing_model": None}  # which may not exist yet
    train_mouthing(args.labels, args.out, default_tracker(config), mouth_readers(config))
    return 0


def _train_forest(args: argparse.Namespace) -> int:
    train_forest(args.results, args.out, args.broadcasts)
    return 0


def _train_lips(args: argparse.Namespace) -> int:
    train_lips(args.sources, args.out, default_tracker(load_config(args.configfile, {})))
    return 0


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")
    return float(text)


def _share(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) > 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
    return float(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
