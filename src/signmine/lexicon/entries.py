"""Matches → the instances of each word, and what to tell of the word as a whole."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from signmine import tables
from signmine.lexicon.decisions import Decision
from signmine.lexicon.links import link_words
from signmine.lexicon.reviews import apply_reviews
from signmine.lexicon.settling import ACCEPTED, REJECTED
from signmine.mining.variants import ONLY_IN_DICTIONARY
from signmine.signals import FPS
from signmine.wording import counted

SURE = 0.8
SURE_INSTANCES = 3  # two windows can agree by chance
# A sign is a word's own if it is found away from its companion: this often, and at this share of the rate beside it.
APART_INSTANCES, APART_RATE = 1.5, 0.4
FOUND, UNCERTAIN, NO_SIGN, TOO_FEW = "found", "uncertain", "no sign found", "too few mentions"


@dataclass
class Lexicon:
    instances: pd.DataFrame  # rows of `tables.INSTANCES`, each word's surest first
    words: pd.DataFrame  # rows of `tables.WORDS`, in the vocabulary's order


def mined_instances(
    mentions: pd.DataFrame,
    matches: pd.DataFrame,
    subtitles_of: Callable[[str], list[str]],
    spotted: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Rows of `tables.MINED`, with a `lender` where the sign may be another word's.

    The matches `spotted` in newcomers have no say in that, so that they move nothing that was found before.
    """
    lenders = _lenders(matches, mentions)
    matches = pd.concat([matches, spotted]).merge(lenders, "left")
    matches["confidence"] = (matches["confidence"] / (1 + matches["lender"].notna())).round(3)
    subtitles, cues = np.full(len(matches), "", object), matches["cue"].to_numpy()
    for broadcast, rows in matches.groupby("broadcast").indices.items():
        subtitles[rows] = np.array([*subtitles_of(str(broadcast)), ""], object)[cues[rows]]
    mined = matches.assign(start=matches["first"] / FPS, end=matches["stop"] / FPS, subtitle=subtitles)
    return mined.astype({"subtitle": str}).sort_values(["word", "broadcast", "start", "cue"], ignore_index=True)


def build_lexicon(
    vocabulary: pd.DataFrame,
    mined: pd.DataFrame,
    classifiers: pd.DataFrame,
    decisions: dict[str, list[Decision]],
    min_mentions: int,
) -> Lexicon:
    instances = apply_reviews(mined, decisions)
    instances = instances[instances["review"] != REJECTED]
    lenders = mined.dropna(subset="lender").groupby("word")["lender"].unique()
    groups, links, rows = dict(list(instances.groupby("word"))), link_words(classifiers, instances), []
    sought = set(classifiers["word"])  # however few its mentions, if a dictionary has it
    clips_say = classifiers[classifiers["dictionary"] != ""].set_index("word")["dictionary"].to_dict()
    for row in vocabulary.to_dict("records"):
        word, count, new = row["word"], row["mentions"], row.get("new_mentions", 0)
        own, forms = groups.get(word, instances[:0]), row["forms"]
        status, reason = _status(count, new, own, lenders.get(word, []), 0 if word in sought else min_mentions)
        if clips_say.get(word) == ONLY_IN_DICTIONARY and status != FOUND:
            status, reason = UNCERTAIN, f"{counted(count, 'mention')}, and it is sought by the dictionary's clip alone"
        elif word in clips_say:
            reason += "; the dictionary agrees"
        variants, linked = own["variant"].nunique(), links.get(word, [])
        rows.append((word, count, new, len(own), variants, status, reason, linked, ", ".join(forms)))
    words = pd.DataFrame(rows, columns=tables.WORDS.names)
    return Lexicon(instances[tables.INSTANCES.names].reset_index(drop=True), words)


def _lenders(matches: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """A variant that is only seen beside the word's companion is as likely to be the companion's sign.

    Returns the `word`, `variant` and `lender` of each such.
    """
    keys = ["word", "broadcast", "cue"]
    matches = matches.merge(mentions.loc[mentions["companion"] != "", [*keys, "companion"]].drop_duplicates(), "left")
    variants, beside = [matches["word"], matches["variant"]], matches["companion"].notna()
    apart, near = ((matches["confidence"] * own).groupby(variants).transform("sum") for own in (~beside, beside))
    share = matches["word"].map((mentions["companion"] == "").groupby(mentions["word"]).mean()).astype(float)
    shown = (apart >= APART_INSTANCES) & (apart * (1 - share) >= APART_RATE * near * share)
    lender = matches["companion"].groupby(variants).transform("first").where(~shown)
    return matches[["word", "variant"]].assign(lender=lender).dropna().drop_duplicates()


def _status(
    mentions: int, new: int, instances: pd.DataFrame, lenders: Iterable[str], min_mentions: int
) -> tuple[str, str]:
    if accepted := int((instances["review"] == ACCEPTED).sum()):
        return FOUND, f"{accepted:,} of {counted(len(instances), 'instance')} accepted in review"
    if mentions < min_mentions:
        return TOO_FEW, f"{counted(mentions, 'mention')}, and at least {min_mentions} are needed"
    if mentions - new < min_mentions:
        return TOO_FEW, f"{new:,} of its {mentions:,} mentions came after the words were mined, so it needs a --refit"
    if instances["confidence"].sum() < 1:  # not even one is expected to be right
        guesses = "" if instances.empty else ", so its instances are mere guesses"
        return NO_SIGN, f"nothing recurs around its {mentions:,} mentions more than it would by chance{guesses}"
    sure = instances[instances["confidence"] >= SURE]
    reason = f"{len(sure):,} of {counted(len(instances), 'instance')} at a confidence of {SURE} or more"
    # A rerun is no further proof. A cue of a word or two may well be said afresh.
    proofs = len(sure) - (sure["subtitle"].duplicated() & (sure["subtitle"].str.count(" ") >= 3)).sum()
    if proofs < SURE_INSTANCES <= len(sure):
        reason += ", but in repeats of the same subtitles"
    for lender in lenders:
        reason += f"; it is mostly mentioned beside “{lender}”, so a sign may be that word's, or the pair's"
    return FOUND if proofs >= SURE_INSTANCES else UNCERTAIN, reason
