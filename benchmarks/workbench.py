"""Time the review server on a finished results folder, with 50,000 decisions stored. The folder's own are put back."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from common import show

from signmine.api import Corpus
from signmine.lexicon.decisions import ACCEPT, REJECT, Decision, add_decisions
from signmine.paths import Results
from signmine.workbench.server import make_app

DECISIONS, TRIES, MENTIONS = 50_000, 15, 100
SITE = {"Origin": "http://localhost"}


def timed(work: Callable[[], object]) -> float:
    start = time.monotonic()
    answer = work()
    assert getattr(answer, "status_code", 200) == 200, answer.text
    return time.monotonic() - start


def measure(corpus: Corpus) -> dict[str, list[float]]:
    """Decisions are drawn among the instances, and so may be several on one. Their verdicts go by the confidence."""
    lexicon, rng = corpus.lexicon(), np.random.default_rng(0)
    instances = lexicon.instances
    words = lexicon.words.set_index("word")["mentions"]
    searched = (words - MENTIONS).abs().nsmallest(3).index
    drawn = instances.sample(DECISIONS, replace=True, random_state=0)
    rows = drawn[["word", "confidence", "broadcast", "start", "end"]].to_numpy().tolist()
    decisions = [
        Decision(str(number), word, ACCEPT if rng.random() < confidence else REJECT, at=tuple(at), origin=tuple(at))
        for number, (word, confidence, *at) in enumerate(rows)
    ]
    add_decisions(corpus.results.reviews, decisions)
    start = time.monotonic()
    client = make_app(corpus.results, "key").test_client()
    times: dict[str, list[float]] = {"start-up": [time.monotonic() - start], "a save": [], "a clip": []}
    client.get("/?key=key")
    for number, decision in enumerate(decisions[:TRIES]):
        fields = {"id": f"new{number}", "action": ACCEPT, "at": decision.at, "origin": decision.at}
        request = {"query_string": {"word": decision.word}, "headers": SITE}
        times["a save"].append(timed(lambda: client.post("/api/word", json=fields, **request)))  # noqa: B023
        clip = client.get("/api/word", **request).json["cards"][-1]["clip"]
        times["a clip"].append(timed(lambda: client.get(f"/{clip['stem']}.{'mp4' if clip['filmed'] else 'js'}")))  # noqa: B023
    times["the queue"] = [timed(lambda: client.get("/api/queue")) for _ in range(3)]
    times[f"search again, {words[searched].min()} to {words[searched].max()} mentions"] = [
        timed(lambda word=word: client.post("/api/search", query_string={"word": word}, headers=SITE))
        for word in searched
    ]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    reviews = Path(Results(results := parser.parse_args().results).reviews)
    aside = reviews.rename(reviews.with_suffix(".aside")) if reviews.exists() else None
    try:
        times = measure(Corpus(results))
    finally:
        reviews.unlink(missing_ok=True)
        if aside:
            aside.rename(reviews)
    show([{"seconds for": name, "median": np.median(values), "most": max(values)} for name, values in times.items()])


if __name__ == "__main__":
    main()
