"""Keep a results folder in order between runs: one run at a time, and nothing left of what has gone."""

import os
import shutil
import signal
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from signmine.errors import InputError
from signmine.paths import Results, key
from signmine.roster import Roster
from signmine.storing import PARTIAL
from signmine.wording import counted, some

PARENT = "SIGNMINE_PARENT"  # in the environment: the process without which this one is to stop
HEARTBEAT = 0.3  # seconds
PRECIOUS = 3600  # seconds of tracked video that are not thrown away on what may be a slip


def claim(results: Results) -> FileLock:
    """The system frees this lock when its process ends, however that is. Keep it for as long as the run lasts."""
    lock = FileLock(results.lock, thread_local=False)
    try:
        lock.acquire(timeout=5 * HEARTBEAT)  # a run whose launcher was just killed takes a heartbeat to follow
    except Timeout as error:
        raise InputError(results.root, "is in use by another run. Wait for it, or choose another --out.") from error
    return lock


def die_with(parent: int) -> None:
    """Else the processes of a killed run would go on writing beside those of the next."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(HEARTBEAT)
        os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def notice_lost_tables(results: Results, names: Iterable[str]) -> None:
    """A table that was deleted is made again, once its stamp has gone too."""
    for name in names:
        extracted = [results.joints(name), results.mouth(name)]
        for stamp, tables in {
            results.cues_stamp(name): [results.cues(name)],
            results.extract_stamp(name): extracted,
        }.items():
            if not all(Path(table).exists() for table in tables):
                Path(stamp).unlink(missing_ok=True)


def check_losses(results: Results, roster: Roster, source: Path) -> None:
    """The wrong folder, or a disk that is not mounted, must not cost days of tracking."""
    tracked = {
        name: entry.extent.seconds
        for name, entry in Roster.load(results).entries.items()
        if "pose" not in entry.files and Path(results.joints(name)).exists()
    }
    gone = sorted(tracked.keys() - roster.names())
    if (seconds := sum(tracked[name] for name in gone)) > max(PRECIOUS, sum(tracked.values()) / 2):
        lacking = f"lacks {counted(len(gone), 'broadcast')} of {results.root.resolve()} ({some(gone, 3)})"
        advice = "If that is meant, run with --refit. Otherwise check the folder, or choose another --out."
        raise InputError(source, f"{lacking}, whose {seconds / 3600:.0f} hours of tracking would be deleted. {advice}")


def begin_run(results: Results, roster: Roster) -> None:
    """Removes the broadcasts that have gone, and what killed jobs left half written."""
    for name in set(Roster.load(results).names()) - set(roster.names()):
        shutil.rmtree(results.work(name), ignore_errors=True)
        folder = Path(results.joints(name)).parent
        for path in [*folder.glob("*"), *Path(results.logs).glob(f"*/{key(name)}.*")]:
            if path.is_file():  # a folder is another broadcast's
                path.unlink()
        with suppress(OSError):
            while folder != Path(results.tables):
                folder.rmdir()
                folder = folder.parent
    for top in (results.tables, results.work_folder, results.report, results.root):
        for path in list(Path(top).glob(f"{PARTIAL}*" if top is results.root else f"**/{PARTIAL}*")):
            path.unlink(missing_ok=True)
    roster.save(results)


def clear_pieces(results: Results, names: Iterable[str]) -> None:
    """Once Snakemake has recorded them as joined. As `temp()` files, they would overflow a cluster's commands."""
    for name in names:
        if Path(results.extract_stamp(name)).exists():
            for path in Path(results.work(name)).glob(
                Path(results.piece_joints(name, "*")).name.replace("joints", "*")
            ):
                path.unlink(missing_ok=True)


def clear_batches(results: Results) -> None:
    """Those that the plan no longer has."""
    wanted = {Path(results.batch_work(batch)) for batch in results.batches()}
    for folder in set(Path(results.batch_work("0")).parent.glob("*")) - wanted:
        shutil.rmtree(folder)
