"""What a dictionary's clips add to a word's search. They may be wrong or regional, so the corpus has the last word.

- A clip that shows what the search found *confirms* it.
- Where the search found nothing to believe in, the clips are tried on the mentions, and so *start* the word.
- A word that still has no prototype gets one from its clips, by which it is spotted.
"""

import numpy as np
import pandas as pd
from scipy.special import expit, logit, logsumexp, softmax

from signmine.mining.default.finding import Query
from signmine.mining.default.learning import CorpusModel
from signmine.mining.default.likelihood import SIGNED, Background, prototypes_of
from signmine.mining.default.problem import Finding, Problem
from signmine.mining.variants import CONFIRMED, ESTABLISHED, ONLY_IN_DICTIONARY
from signmine.mining.whitening import unit

RIGHT_FORM = 0.7  # the probability that the corpus's signers use the dictionary's sign
MERE_GUESS = 0.15  # a belief
AGREES = 5.0  # the likelihood ratio of a clip under a variant, from which on it is said to show that variant
OWN_PROTOTYPE = 1.2  # expected right instances, from which on they describe a sign better than a clip does
OTHER_SIGN = 0.5  # expected right instances, from which on they stand against a clip that is unlike them
CLIP_LIKENESS = 0.7  # of a usual instance to another person's clip
CLIP_SUPPORT = 0.3  # in instances; lower gives fewer spots of a sign that only the dictionary knows
CLIP_CUTOFF = 0.25  # the probability from which on such a sign is reported at a newcomer's mention


def consult(
    clips: Query, problem: Problem, negatives: Background, finding: Finding | None, belief: float
) -> tuple[Finding, float]:
    """The finding that stands, and the belief in it. `finding` and `belief` come of the corpus alone."""
    if finding:
        ratio = _ratios(clips, finding.prototypes, negatives).max()
        odds_factor = max(1 - RIGHT_FORM + RIGHT_FORM * ratio, 1)
        belief = belief * odds_factor / (1 - belief + belief * odds_factor)
    started = _start(clips, problem, negatives)
    started_belief = float(expit(logit(RIGHT_FORM) + started.evidence))
    # Unless the mentions speak for the clips, these take the place only of what is a mere guess.
    needed = ESTABLISHED if started.evidence > 0 else MERE_GUESS
    if finding and belief >= min(needed, started_belief):
        return finding, belief
    return started, started_belief


def with_clips(classifiers: pd.DataFrame, clips: Query, model: CorpusModel) -> pd.DataFrame:
    """A word's rows of `tables.CLASSIFIERS`, with what its clips say of each, or with a row for them."""
    belief = classifiers["belief"].iloc[0] if len(classifiers) else RIGHT_FORM
    if len(classifiers) and (support := classifiers.loc[classifiers["likeness"] > 0, "support"].sum()):
        prototypes = unit(np.array(classifiers["prototype"].tolist()))
        agrees = _ratios(clips, prototypes, model.aligner.background) >= AGREES
        if support >= OWN_PROTOTYPE or (support >= OTHER_SIGN and not agrees.any()):
            return classifiers.assign(dictionary=np.where(agrees, CONFIRMED, ""))
    direction = unit(clips.telling_weights(model) @ clips.vectors).astype(np.float32)
    row = {"variant": 1, "weights": direction, "bias": 0.0, "prototype": direction, "likeness": CLIP_LIKENESS}
    row |= {"support": CLIP_SUPPORT, "belief": min(belief, RIGHT_FORM), "signed": SIGNED, "cutoff": CLIP_CUTOFF}
    return pd.DataFrame([row]).assign(dictionary=ONLY_IN_DICTIONARY)


def _start(clips: Query, problem: Problem, negatives: Background) -> Finding:
    """Each window of the clips may be the sign, and has a say by how well it explains the mentions.

    Nothing is searched for, so the evidence needs no decoys to say what chance gives.
    """
    signed = np.full(len(clips.weights), SIGNED, np.float32)
    ratios = negatives.ratios(clips.vectors, problem.bags.vectors)[:, None]  # (clips' windows, 1, bags' windows)
    posteriors, totals = problem.judge(ratios, signed)
    evidence = np.log(totals / problem.null(signed)).sum(1) + np.log(clips.weights)
    shares = softmax(evidence)
    posterior = np.tensordot(shares, posteriors, 1).astype(np.float32)
    sums = posterior @ problem.bags.vectors + shares @ clips.vectors  # the clips count as one more instance
    prototypes = prototypes_of(sums, posterior.sum(1) + 1).astype(np.float32)
    return Finding(posterior, float(logsumexp(evidence)), SIGNED, prototypes, borrowed=False)


def _ratios(clips: Query, prototypes: np.ndarray, negatives: Background) -> np.ndarray:
    """For each prototype, how much likelier the clips are if they show its sign than if they show any."""
    return negatives.ratios(prototypes, clips.vectors) @ clips.weights
