"""The `signmine` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from signmine.errors import ERROR_PREFIX, InputError

INTERRUPTED = 130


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
    except KeyboardInterrupt:
        print("Stopped. The same command carries on from here.", file=sys.stderr)
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="signmine", description="Mine a sign-language lexicon from subtitled video.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, function: object, text: str, epilog: str | None = None) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=text, description=text, epilog=epilog, allow_abbrev=False)
        sub.set_defaults(command=function)
        return sub

    run = command(
        "run", _run, "mine the broadcasts in a folder", "Any other flag goes to Snakemake, such as --dry-run."
    )
    run.add_argument("broadcasts", metavar="BROADCASTS", help="folder of videos or .pose files, with .vtt or .srt")
    run.add_argument("--out", metavar="DIR", help="results folder (default: results)")
    run.add_argument("--words", metavar="FILE", help="one word on each line (default: the 1,000 most frequent)")
    run.add_argument("--language", metavar="CODE", type=str.lower, help="of the subtitles (default: en)")
    run.add_argument("--preset", choices=["default", "paper"], help="paper is the published method, as a baseline")
    run.add_argument("--configfile", metavar="FILE", type=Path, help="YAML file with more settings")
    run.add_argument("--refit", action="store_true", help="learn the corpus model and mine every word again")
    run.add_argument("--until", metavar="RULE", nargs="+", default=[], help="stop early, at extract or instances")

    demo = command("demo", _demo, "draw a small subtitled programme with invented signs, and mine it")
    demo.add_argument("--out", metavar="DIR", type=Path, default="signmine-demo", help="(default: %(default)s)")

    for sub in (run, demo):
        sub.add_argument("--cores", "-c", metavar="N", default="all", help="how many to use (default: all)")
    return parser


def _run(args: argparse.Namespace) -> int:
    from signmine.config import load_config
    from signmine.launcher import launch

    given = {key: getattr(args, key) for key in ("broadcasts", "out", "words", "language", "preset")}
    config = load_config(args.configfile, {key: value for key, value in given.items() if value is not None})
    return launch(config, args.cores, args.until, [*args.flags, *(["--forcerun", "learn"] if args.refit else [])])


def _demo(args: argparse.Namespace) -> int:
    from signmine.demo.run import run_demo

    return run_demo(args.out, args.cores)
