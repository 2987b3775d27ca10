"""What a run does outside its jobs: before Snakemake plans them, before the first, and after the last."""

import os
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from signmine import upkeep
from signmine.config import Config, check_config, check_results_folder, save_config
from signmine.errors import ERROR_PREFIX, InputError
from signmine.paths import Results
from signmine.roster import Roster
from signmine.summary import summarise
from signmine.text.languages import language_code

RUN = "SIGNMINE_RUN"  # in the environment of cluster jobs


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        sys.exit(f"{ERROR_PREFIX}{error}")


class Run:
    def __init__(self, config: Config, opens: bool, dry: bool) -> None:
        """One process `opens` the run, and its cluster jobs join it. Bad input ends the process with a message."""
        self._config = config
        with _without_traceback():
            check_config(config, "the configuration")
            config["language"] = language_code(config["language"])
            self.results = Results(config["out"])
            self.roster = self._open(dry) if opens else self._join()

    def begin(self, refit: bool) -> None:
        if not refit:
            with _without_traceback():
                upkeep.check_losses(self.results, self.roster, Path(self._config["broadcasts"]))
        save_config(self._config)
        upkeep.begin_run(self.results, self.roster)
        if refit:
            Path(self.results.last_basis).unlink(missing_ok=True)

    def finish(self, until: Collection[str]) -> None:
        if "extract" in until:  # else `basis` has done it
            upkeep.clear_pieces(self.results, self.roster.entries)
        text, status = summarise(self.results, until)
        print(text, flush=True)
        if status:
            sys.exit(status)

    def lend_package(self) -> Path:
        """A folder with signmine in it and nothing else, so that jobs in another environment run this very code."""
        package, link = Path(__file__).resolve().parent, Path(self.results.lock).parent.resolve() / "lent" / "signmine"
        if link.resolve() != package:
            shutil.rmtree(link.parent, ignore_errors=True)
            link.parent.mkdir(parents=True)
            link.symlink_to(package)
        return link.parent

    def _open(self, dry: bool) -> Roster:
        from signmine.lexicon.decisions import read_decisions
        from signmine.text.wordlist import read_word_list

        config, results, source = self._config, self.results, Path(self._config["broadcasts"])
        if parent := os.environ.pop(upkeep.PARENT, None):
            upkeep.die_with(int(parent))
        check_results_folder(config)
        if not dry:
            self._lock = upkeep.claim(results)
            # Snakemake's own locks outlast a kill. Now that we hold ours, those on this folder must be stale.
            for path in Path(".snakemake/locks").glob("*.lock"):
                if results.work_folder in path.read_text(errors="replace"):
                    path.unlink()
        others = {key: config[key] and Path(config[key]) for key in ("words", "mouthing_model")}
        others["reviews"] = Path(results.reviews) if Path(results.reviews).exists() else None
        # These are needed only after tracking, which is too late to hear of a slip in them.
        if others["words"]:
            read_word_list(others["words"], config["language"])
        read_decisions(results.reviews)
        roster = Roster.take(source, config["language"], results, others)
        if not dry:
            upkeep.notice_lost_tables(results, roster.entries)
        os.environ[RUN] = roster.run
        return roster

    def _join(self) -> Roster:
        roster = Roster.load(self.results)
        if os.environ.get(RUN, roster.run) != roster.run:
            raise InputError(self.results.root, "has had another run since this job was queued, so it does nothing")
        return roster
