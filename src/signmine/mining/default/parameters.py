"""The parameters that matter in the default preset. They are saved with the corpus model.

`benchmarks/accuracy.py --set NAME=VALUE` scores a change.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # Proposing windows. The encoder's log odds of a boundary are scaled and shifted, as it learnt them on joined takes.
    boundary_trust: float = 0.5
    boundary_bias: float = -1.5  # lower gives longer windows
    length_doubt: float = 0.35  # in log frames, around the corpus's usual length
    least_window_weight: float = 0.015  # lower finds a few more signs, and makes every step slower
    least_within: float = 0.3  # a frame at a window's end that is less likely to be part of a sign is trimmed off

    # Encoding them
    hand_made_weight: float = 0.7  # of the hand-made features, against 1 for the learned ones
    ridge: float = 0.3  # of the mean variance within signs; higher keeps the metric nearer to where it started

    # Fitting the subtitles to them
    commonness: float = 0.35  # the power by which a window that looks like many others is less likely a word's sign
    same_sign: float = 0.85  # the likeness from which on two words' prototypes are one sign, which only one can own

    # Searching
    sharpness: float = 7.5  # β. Higher, and two windows that agree by chance outvote several that agree loosely.
    variant_cost: float = 1.5  # evidence that a further variant must add; some pair of windows always agrees by chance
    borrowed_evidence: float = 0.4  # the share of its evidence that counts if a habitual neighbour owns a sign
    repeat_rate: float = 0.8  # further instances of a sign near its mentions, for each one that a mention accounts for

    # Spotting
    spot_sharpness: float = 18.0  # higher than in the search, as spots have only their looks to go by
    topic_doubt: float = 300.0  # so many signs around a place count as much for a sign's frequency as the corpus
