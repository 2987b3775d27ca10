"""`signmine review`: the report in a browser, with buttons and keys that save decisions."""

import errno
import logging
import os
import secrets
import webbrowser
from contextlib import suppress
from pathlib import Path

import platformdirs
import waitress

from signmine.errors import InputError
from signmine.paths import Results
from signmine.workbench.admission import HOST
from signmine.workbench.server import make_app

USUAL_PORT = 8537
THREADS = 12  # more than two tabs ask for at once, so that a save never waits for clips


def review(folder: Path, port: int | None, browse: bool, reviewer: str, broadcasts: Path | None) -> None:
    """Without a `port`, the usual one if it is free, so that open pages carry on after a restart."""
    results = Results(folder)
    # The first release's pages, which had no queue, can't talk to this server.
    if not (Path(results.report, "queue.html").is_file() and Path(results.mined).is_file()):
        raise InputError(folder, "holds no current report. Name a results folder, and let `signmine run` finish.")
    key = _key()
    app = make_app(results, key, reviewer, broadcasts)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page of clips always fills the queue
    for choice in [USUAL_PORT, 0] if port is None else [port]:
        try:
            server = waitress.create_server(app, host=HOST, port=choice, threads=THREADS)
            break
        except OSError as error:
            if choice != USUAL_PORT or port or error.errno != errno.EADDRINUSE:
                raise InputError(f"port {choice}", f"can't be used ({error.strerror}). Choose another.") from error
    address = f"http://{HOST}:{server.effective_port}/?key={key}"
    print(f"Review at {address}\nDecisions go to {Path(results.reviews).resolve()}. Ctrl-C stops.", flush=True)
    if browse:
        webbrowser.open(address)
    server.run()
    print("\nStopped. The next `signmine run` learns from the decisions.")


def _key() -> str:
    """The same each time, in a file that only this user can read."""
    path = platformdirs.user_state_path("signmine", ensure_exists=True) / "review.key"
    with suppress(FileNotFoundError):
        if key := path.read_text().strip():
            return key
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
        file.write(key := secrets.token_urlsafe(24))
    return key
