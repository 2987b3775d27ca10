"""Serve the report on this machine alone, and answer what its pages ask and send."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import pandas as pd
from flask import Flask, Response, abort, jsonify, request, send_file, send_from_directory
from werkzeug.exceptions import HTTPException

from signmine.errors import InputError
from signmine.lexicon.queue import worth_of_verdicts
from signmine.lexicon.settling import ACCEPTED, note_on_word
from signmine.lexicon.signs import is_spot
from signmine.paths import Results
from signmine.pipeline.manifest import main_content
from signmine.report.cards import CardWriter, Row, with_sharers, words_by_gloss
from signmine.report.layout import word_url
from signmine.report.selection import LEAST_SPOT
from signmine.workbench.admission import admit_with
from signmine.workbench.clips import Clips
from signmine.workbench.desk import Desk
from signmine.workbench.requests import decisions_for
from signmine.workbench.searching import search_again

CLIP_NAME = re.compile(r"(\d{1,9})-(\d{1,9})(-large)?(\.mp4|\.js)")


def make_app(results: Results, key: str, reviewer: str = "", broadcasts: Path | None = None) -> Flask:
    app, workbench = Flask(__name__, static_folder=None), Workbench(results, reviewer, broadcasts)
    admit_with(app, key)
    for kind in (HTTPException, InputError, OSError):
        app.register_error_handler(kind, _explain)
    app.get("/")(workbench.page)
    app.get("/<path:name>")(workbench.page)
    app.get("/api/progress")(workbench.progress)
    app.get("/api/queue")(workbench.queue)
    app.get("/api/word")(workbench.word)
    app.post("/api/word")(workbench.decide)
    app.post("/api/search")(workbench.search)
    app.get("/api/clip")(workbench.stretch)
    app.get("/api/clips/<content>/<name>")(workbench.clip)
    return app


def _explain(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return Response(error.description, error.code, mimetype="text/plain")
    return Response(str(error), 409 if isinstance(error, InputError) else 500, mimetype="text/plain")


class Workbench:
    """Each public method answers a request. Slow ones leave the desk free meanwhile, so that saves go on."""

    def __init__(self, results: Results, reviewer: str, broadcasts: Path | None) -> None:
        self._results, self._reviewer, self._clips = results, reviewer, Clips(results, broadcasts)
        self._desk, self._lock = Desk(results), Lock()

    def page(self, name: str = "index.html") -> Response:
        return send_from_directory(Path(self._results.report).resolve(), name)

    def progress(self) -> Response:
        """Of every word: how many instances have a verdict, how many there are, and its variants."""
        with self._at_desk() as desk:
            return jsonify([(word, *counts, desk.variants.get(word, [])) for word, counts in desk.progress.items()])

    def queue(self) -> Response:
        """The instance whose verdict would teach most, beside the best example of its variant."""
        skipped = set(request.args.getlist("skip"))
        with self._at_desk() as desk:
            totals = [sum(counts[side] for counts in desk.progress.values()) for side in (0, 1)]
            answer: Row = {"progress": totals, "reviewer": self._reviewer}
            if word := max(desk.questions.keys() - skipped, key=lambda one: (desk.questions[one], one), default=None):
                instances = desk.instances(word)
                asked = instances.loc[[worth_of_verdicts(instances).idxmax()]]
                others = instances[~is_spot(instances) & instances["review"].isin(["", ACCEPTED])].drop(asked.index)
                example = others[others["variant"] == asked["variant"].iloc[0]][:1]
                answer |= {"asked": self._cards(word, asked)[0], "examples": self._cards(word, example)}
                answer["url"] = word_url(word)
            return jsonify(answer)

    def word(self) -> Response:
        with self._at_desk():
            return jsonify(self._state(self._word_asked_for()))

    def decide(self) -> Response:
        """A decision on a word or a recording that has left the lexicon is saved too, and `waits` for it."""
        word = request.args["word"]
        with self._at_desk() as desk:
            try:
                decisions = decisions_for(desk, word, request.get_json(), self._reviewer)
            except (TypeError, ValueError) as error:
                abort(400, f"That is no decision: {error}")
            desk.add(decisions)
            standing = desk.standing(decisions[0].id)
            waits = bool(standing) and standing not in desk.decisions(word)[::-1]
            return jsonify((self._state(word) if word in desk.snapshot.forms else {}) | {"waits": waits})

    def search(self) -> Response:
        with self._at_desk() as desk:
            word = self._word_asked_for()
            snapshot, decisions = desk.snapshot, list(desk.decisions(word))
        mined = search_again(self._results, snapshot, word, decisions)
        with self._at_desk() as desk:
            if desk.snapshot.run == snapshot.run:
                desk.replace_mined(word, mined)
            return jsonify(self._state(self._word_asked_for()))

    def stretch(self) -> Response:
        """A clip of any stretch, such as that of a mention."""
        entry = self._desk.snapshot.entries.get(request.args["broadcast"])
        start, end = (request.args.get(edge, 0.0, float) for edge in ("start", "end"))
        if not entry or request.args["recording"] not in entry.recordings() or not 0 <= start < end < 1e6:
            abort(404, "That recording is no longer in the lexicon.")
        return jsonify(self._clips.describe(entry, start, end))

    def clip(self, content: str, name: str) -> Response:
        snapshot, parts = self._desk.snapshot, CLIP_NAME.fullmatch(name)
        entry = next((one for one in snapshot.entries.values() if main_content(one.contents) == content), None)
        if not entry or not parts:
            abort(404, "That recording is no longer in the lexicon.")
        span = int(parts[1]), int(parts[2])
        return send_file(self._clips.file(entry, snapshot.run, span, bool(parts[3]), parts[4]).resolve())

    @contextmanager
    def _at_desk(self) -> Iterator[Desk]:
        with self._lock:
            self._desk.refresh()
            yield self._desk

    def _word_asked_for(self) -> str:
        if (word := request.args["word"]) not in self._desk.snapshot.forms:
            abort(410, "This word is no longer in the lexicon.")
        return word

    def _state(self, word: str) -> dict[str, Any]:
        """As the file has it now, whichever page made the decisions."""
        desk, instances = self._desk, self._desk.instances(word)
        instances = instances[~is_spot(instances) | (instances["confidence"] >= LEAST_SPOT)]
        return {
            "run": desk.snapshot.run,
            "reviewer": self._reviewer,
            "cards": self._cards(word, instances),
            "variants": with_sharers(word, desk.variants.get(word, []), words_by_gloss(desk.variants)),
            "spots": int(is_spot(instances).sum()),
            "note": note_on_word(desk.decisions(word)),
            "progress": desk.progress.get(word, (0, 0)),
        }

    def _cards(self, word: str, instances: pd.DataFrame) -> list[Row]:
        snapshot, names = self._desk.snapshot, instances["broadcast"].unique()
        writer = CardWriter(
            {name: next(iter(snapshot.recordings[name]), "") for name in names},
            {name: snapshot.entries[name].extent.lead for name in names},
            lambda row: self._clips.describe(snapshot.entries[row["broadcast"]], row["start"], row["end"]),
        )
        return writer.cards(word, snapshot.forms[word], instances)
