"""What a run does outside its jobs: before Snakemake plans them, before the first, and after the last."""

import os
import secrets
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from signmine.archive import processes, upkeep
from signmine.archive.roster import Roster
from signmine.archive.stamps import Job, reconcile
from signmine.archive.summary import summarise
from signmine.archive.trained import trained_files
from signmine.config import PATHS, Config, check_results_folder, load_config, merged, save_config
from signmine.errors import ERROR_PREFIX, InputError
from signmine.paths import Results
from signmine.progress import WATCHED
from signmine.storing import write_text
from signmine.text.languages import language_code
lazy from signmine.lexicon.decisions import read_decisions
lazy from signmine.text.wordlist import read_word_list

TRUTHS = {"true": True, "false": False}  # Snakemake's --config knows only True and False
RUN = "SIGNMINE_RUN"  # in the environment of cluster jobs
PYTHON = "SIGNMINE_PYTHON"  # in that of all jobs: their Python, or under conda their PYTHONPATH


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        sys.exit(f"{ERROR_PREFIX}{error}")


class Run:
    def __init__(self, config: Config, opens: bool, dry: bool) -> None:
        """One process `opens` the run, and its cluster jobs join it. Bad input ends the process with a message."""
        given = merged(config)
        given |= {key: TRUTHS[own] for key, own in given.items() if key not in PATHS and str(own) in TRUTHS}
        self._opens, self._dry = opens, dry
        with _without_traceback():
            # A module's config comes without the defaults.
            self.config = config = load_config(None, given, "the configuration")
            config["language"] = language_code(config["language"])
            self.results = Results(config["out"])
            self.roster = self._open() if opens else self._join()

    def prepare(self, cues_jobs: dict[str, Job], extract_jobs: dict[str, Job]) -> None:
        """Bring the results folder into line with the roster. This is needed even if no job turns out to be."""
        results, roster = self.results, self.roster
        if self._opens and not self.config["discard_tracking"]:
            with _without_traceback():
                upkeep.check_losses(results, roster, extract_jobs, Path(self.config["broadcasts"]))
        if self._dry or not self._opens:
            return
        save_config(self.config)
        upkeep.remove_gone(results, roster)
        roster.save(results)
        for name in roster.entries:
            reconcile(results, name, cues_jobs[name], extract_jobs[name])
        if not any(Path(".snakemake/metadata").glob("*")):  # without its records, Snakemake sees no changed setting
            shutil.rmtree(results.plan, ignore_errors=True)
            for path in (results.basis, results.model):
                Path(path).unlink(missing_ok=True)
        if not Path(results.batch_list).exists():
            # The run was stopped while planning. Snakemake would take half a plan and the old lexicon for current.
            shutil.rmtree(results.plan, ignore_errors=True)
            Path(results.mined).unlink(missing_ok=True)
        os.environ[RUN] = secrets.token_hex(8)
        write_text(results.run_id, os.environ[RUN])

    def begin(self, refit: bool) -> None:
        upkeep.clear_partial_files(self.results)
        if refit:
            Path(self.results.last_basis).unlink(missing_ok=True)

    def finish(self, until: Collection[str]) -> None:
        if "extract" in until:  # else `basis` has done it
            upkeep.clear_pieces(self.results, self.roster.entries)
        text, status = summarise(self.results, until)
        print(text, flush=True)
        if status:
            sys.exit(status)

    def job_python(self, in_conda: bool) -> str:
        """The start of a job's shell command."""
        os.environ[PYTHON] = str(self._lend_package()) if in_conda else sys.executable
        return f'env PYTHONPATH="${PYTHON}" python' if in_conda else f'"${PYTHON}"'

    def _lend_package(self) -> Path:
        """A folder with signmine in it and nothing else, so that jobs in another environment run this very code."""
        package, link = (
            Path(__file__).resolve().parents[1],
            Path(self.results.lock).parent.resolve() / "lent" / "signmine",
        )
        if link.resolve() != package:
            shutil.rmtree(link.parent, ignore_errors=True)
            link.parent.mkdir(parents=True)
            link.symlink_to(package)
        return link.parent

    def _open(self) -> Roster:
        config, results, source = self.config, self.results, Path(self.config["broadcasts"])
        if parent := os.environ.pop(processes.PARENT, None):
            processes.die_with(int(parent))
        check_results_folder(config)
        if not self._dry:
            self._lock = processes.claim(results)
            # Snakemake's own locks outlast a kill. Now that we hold ours, those on this folder must be stale.
            for path in Path(".snakemake/locks").glob("*.lock"):
                if results.work_folder in path.read_text(errors="replace"):
                    path.unlink()
        others = {"words": config["words"] and Path(config["words"]), **trained_files(config)}
        others["reviews"] = Path(results.reviews) if Path(results.reviews).exists() else None
        # These are needed only after tracking, which is too late to hear of a slip in them.
        if others["words"]:
            read_word_list(others["words"], config["language"])
        read_decisions(results.reviews)
        return Roster.take(source, config["language"], results, others)

    def _join(self) -> Roster:
        os.environ.pop(WATCHED, None)  # no launcher hears a cluster job
        if RUN in os.environ and os.environ[RUN] != Path(self.results.run_id).read_text():
            raise InputError(self.results.root, "has had another run since this job was queued, so it does nothing")
        return Roster.load(self.results)
