"""Serve the report on this machine alone, and save the decisions that its pages send."""

import secrets
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
from flask import Flask, Response, abort, jsonify, redirect, request, send_from_directory
from werkzeug.exceptions import HTTPException

from signmine import tables
from signmine.errors import InputError
from signmine.lexicon.decisions import Decision, add_decisions
from signmine.lexicon.reviews import apply_reviews, by_word, settle
from signmine.lexicon.stored import mined_recordings, read_mined, stored_decisions
from signmine.lexicon.ties import tied
from signmine.paths import Results

HOST = "127.0.0.1"
COOKIE = "signmine-review"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",  # else another site could embed a clip or run a script
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def make_app(results: Results, key: str) -> Flask:
    """The first request gives `key` in its address. That keeps out other users of the machine, as well as sites."""
    app = Flask(__name__, static_folder=None)
    # A site whose name is made to point here would otherwise count as the same origin.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=1 << 20)

    def is_key(text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), key.encode())

    @app.before_request
    def admit() -> Any:
        if request.routing_exception:
            raise request.routing_exception
        if request.method == "GET" and is_key(request.args.get("key", "")):
            response = redirect("/")
            response.set_cookie(COOKIE, key, httponly=True, samesite="Lax")
            return response
        if not is_key(request.cookies.get(COOKIE, "")):
            abort(403, "Open the address that `signmine review` printed.")
        if request.method not in ("GET", "HEAD") and request.origin != request.host_url.rstrip("/"):
            abort(403, "Only the report's own pages may save decisions.")
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(HTTPException)
    @app.errorhandler(InputError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> Response:
        text, code = (error.description, error.code) if isinstance(error, HTTPException) else (str(error), 500)
        return Response(text, code, mimetype="text/plain")

    @app.get("/")
    @app.get("/<path:name>")
    def page(name: str = "index.html") -> Response:
        return send_from_directory(Path(results.report).resolve(), name)

    @app.get("/api/progress")
    def progress() -> Response:
        decisions = by_word(stored_decisions(results), _mined(results)["word"].unique(), mined_recordings(results))
        return jsonify([(word, len(settle(own))) for word, own in decisions.items()])

    @app.route("/api/word", methods=["GET", "POST"])
    def word() -> Response:
        name = request.args["word"]
        if request.method == "POST":
            stamp = {"id": secrets.token_hex(8), "word": name, "time": datetime.now(UTC).isoformat(timespec="seconds")}
            try:
                decision = Decision.of(request.get_json() | stamp)
            except (TypeError, ValueError) as error:
                abort(400, f"That is no decision: {error}")
            _state(results, name)  # what can't be confirmed is not saved
            add_decisions(results.reviews, [tied(decision, mined_recordings(results))])
        return jsonify(_state(results, name))

    return app


def _state(results: Results, word: str) -> dict[str, Any]:
    """A word's instances as the file has them now, whichever page made the decisions."""
    mined, words = _mined(results), tables.read(results.words, tables.WORDS, ["word"])["word"].to_pylist()
    decisions = by_word(stored_decisions(results), [*words, word], mined_recordings(results))[word]
    instances = apply_reviews(mined[mined["word"] == word], {word: decisions} if decisions else {})
    instances = instances.drop(columns=["word", "cue", "subtitle"])
    last = decisions[-1] if decisions else None
    return {
        "instances": instances.to_dict("records"),
        "last": last and {"id": last.id, "action": last.action, "at": last.to or last.at},
    }


def _mined(results: Results) -> pd.DataFrame:
    if not Path(results.mined).exists():
        raise InputError(results.root, "is being written by a run. Try again when that has finished.")
    return _read_mined(results.root, Path(results.mined).stat().st_mtime_ns)


@lru_cache(1)
def _read_mined(root: Path, _changed: int) -> pd.DataFrame:
    return read_mined(Results(root))
