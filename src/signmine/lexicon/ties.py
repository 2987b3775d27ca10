"""Tie decisions to the content of their broadcasts, so that they follow it to other names and never pass to other
content. A page's decision says which recording it means. For any other, the results folder keeps a note."""

from dataclasses import replace
from pathlib import Path

from signmine.errors import InputError
from signmine.lexicon.decisions import Decision, read_decisions
from signmine.lexicon.places import Place
from signmine.paths import Results
from signmine.storing import digest, read_json, write_json

FORMAT = "ties/1"

type Recordings = dict[str, list[str]]  # the digests of each broadcast's video and pose file, by its name


def tied(decision: Decision, recordings: Recordings) -> Decision:
    """A tie that it has already stays."""
    names = [name for name, _, _ in decision.places() if recordings.get(name)]
    return replace(decision, recordings={name: recordings[name][0] for name in names} | decision.recordings)


def read_tied(results: Results, recordings: Recordings, save: bool = False) -> list[Decision]:
    """The decisions that stand. Those that have no ties yet are tied to these recordings."""
    stored = read_json(results.ties) or {"format": FORMAT, "ties": {}}
    if stored["format"] != FORMAT:
        raise InputError(Path(results.ties), f"has the format {stored['format']}, but this version reads {FORMAT}")
    ties, decisions = dict(stored["ties"]), []
    for decision in read_decisions(results.reviews):
        if any(name not in decision.recordings for name, _, _ in decision.places()):
            key = digest([decision.id, decision.word, decision.places()])
            decision = tied(replace(decision, recordings=ties.get(key, {}) | decision.recordings), recordings)
            ties[key] = decision.recordings
        decisions.append(decision)
    if save and ties != stored["ties"]:
        write_json(results.ties, {"format": FORMAT, "ties": ties})
    return decisions


def follow(decisions: list[Decision], recordings: Recordings) -> list[Decision]:
    """With the names that their recordings have among these. One that isn't there gets a name that none can have."""
    owners = {content: name for name, contents in reversed(recordings.items()) for content in contents}

    def moved(place: Place, ties: dict[str, str]) -> Place:
        name, start, end = place
        content = ties.get(name)
        if content is None or recordings.get(name) == [] or content in recordings.get(name, []):
            return place
        return owners.get(content, f".{name}"), start, end

    return [
        replace(
            decision,
            at=decision.at and moved(decision.at, decision.recordings),
            origin=decision.origin and moved(decision.origin, decision.recordings),
            to=decision.to and moved(decision.to, decision.recordings),
            like=[moved(place, decision.recordings) for place in decision.like],
            recordings={},
        )
        for decision in decisions
    ]
