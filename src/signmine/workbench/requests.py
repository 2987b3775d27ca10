"""What a page asks for → the decisions that are saved for it."""

from dataclasses import replace
from itertools import count, takewhile
from typing import Any

import pandas as pd

from signmine.lexicon.decisions import ACCEPT, MOST_MEMBERS, NAME, REJECT, UNDO, Decision, time_now
from signmine.lexicon.places import Place
from signmine.lexicon.sign_list import free_gloss
from signmine.lexicon.signs import in_variant
from signmine.workbench.desk import Desk

MERGE = "merge"
NEIGHBOURS = 3  # of its variant, that a verdict notes


def decisions_for(desk: Desk, word: str, fields: Any, reviewer: str) -> list[Decision]:
    """Raises ValueError. Where one request gives several, the further ones have its id with .1, .2 and so on."""
    if not isinstance(fields, dict):
        raise ValueError("it does not have the fields of a decision")
    fields = fields | {"word": word, "time": time_now(), "reviewer": fields.get("reviewer") or reviewer}
    if fields.get("action") == MERGE:
        target = fields.pop("into", None)
        return _numbered(_merge(desk, Decision.of(fields | {"action": NAME}), target))
    decision = Decision.of(fields)
    if decision.action == UNDO:
        further = takewhile(desk.standing, (f"{decision.undoes}.{number}" for number in count(1)))
        return _numbered([replace(decision, undoes=identity) for identity in [decision.undoes, *further]])
    if decision.action in (ACCEPT, REJECT):
        members = _members(desk.instances(word), decision.variant)
        decision = replace(decision, like=[one for one in members if one != decision.origin][:NEIGHBOURS], variant=0)
    return [decision]


def _merge(desk: Desk, naming: Decision, target: Any) -> list[Decision]:
    """A sign is known by its gloss. So a variant, with all that share its gloss, takes the gloss of the target."""
    signs = {(word, one["number"]): one["gloss"] for word, variants in desk.variants.items() for one in variants}
    if not isinstance(target, list) or (target := tuple(target)) not in signs:
        raise ValueError("the sign to merge with is no longer in the lexicon")
    gloss = signs[target] or naming.gloss or free_gloss(target[0], set(signs.values()))
    sharers = [variant for variant, its_gloss in signs.items() if naming.gloss and its_gloss == naming.gloss]
    decisions = [replace(naming, gloss=gloss)]
    for word, number in [target, *sharers]:
        if signs[word, number] != gloss:
            like = _members(desk.instances(word), number)
            decisions.append(replace(naming, word=word, gloss=gloss, like=like, recordings={}))
    return decisions


def _members(instances: pd.DataFrame, variant: int) -> list[Place]:
    """The origins of its surest instances."""
    members = instances[(instances["variant"] == variant) & in_variant(instances)]
    return list(map(tuple, members[["broadcast", "origin_start", "origin_end"]][:MOST_MEMBERS].to_numpy().tolist()))


def _numbered(decisions: list[Decision]) -> list[Decision]:
    return [replace(one, id=f"{one.id}.{number}") if number else one for number, one in enumerate(decisions)]
