"""Turn a word's evidence into the probability that what was found is its sign.

Every word gets a best guess, signed or not. Decoys show how good that guess looks by chance in this corpus: they are
real words' mentions, moved to other cues, and they go through the same rounds of learning as real words do.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, log_ndtr, logit

from signmine.mining.default.tokens import Tokens, first_tellings
from signmine.series import spread

DECOY = "decoy "  # no word has a space
FEWEST_DECOYS, MOST_DECOYS = 40, 120
DECOYS_A_WORD = 2  # with one, their spread swings by a third from draw to draw in a corpus of 60 words
MOVED_BY = (12, 40)  # cues: beyond any lag, but often in the same topic, whose signs recur as they do for a real word
LEAST_SPREAD, LEAST_GAIN = 0.7, 2.0
MOST_SIGNED = 0.67  # of words; those that a user lists may be signed less often than the commonest
MOST_GAIN = 30.0
FEWEST_WORDS = 10  # to say that subtitles don't match
STANDING_OUT = (0.0, 4.0)  # spreads of evidence, between which a word speaks for a match
MATCH_ERRORS, MATCH_STEEPNESS = 2.0, 2.5  # standard errors by which words beat decoys at even odds; log odds for each
UNMATCHED = 0.5  # the factor on every belief if they don't match
USUAL_MENTIONS = 10


@dataclass
class Chance:
    """A word that has no sign gets Gaussian evidence. One that has a sign gets that, plus an exponential gain."""

    middle: float = 0.0
    spread: float = 2.0
    signed_words: float = 0.5  # their share
    gain: float = 3.0  # its mean, in spreads
    matched: float = 1.0  # the probability that the subtitles belong to the signing

    @classmethod
    def fit(cls, words: np.ndarray, decoys: np.ndarray) -> Self:
        """From each one's evidence."""
        if len(words) < 2 or len(decoys) < 2:
            return cls()
        middle, high = np.quantile(decoys, [0.5, 0.9]).tolist()
        spread = max((high - middle) / 1.28, LEAST_SPREAD)  # from the upper half, which is the one that misleads
        signed, gain = _likeliest_mixture((words - middle) / spread)
        matched = _matched((words - middle) / spread, (decoys - middle) / spread) if len(words) >= FEWEST_WORDS else 1.0
        return cls(middle, spread, signed, gain, matched)

    def belief(self, evidence: float) -> float:
        z = (evidence - self.middle) / self.spread
        log_ratio = _log_ratio(z, self.gain)
        # Where words do no better than decoys, one that stands out is as likely a fluke of the corpus.
        return float(expit(logit(self.signed_words) + log_ratio)) * (UNMATCHED + (1 - UNMATCHED) * self.matched)


def _log_ratio(z: np.ndarray | float, gain: np.ndarray | float) -> np.ndarray:
    """How much likelier this evidence, in spreads above the decoys' median, is for a word that has a sign."""
    return log_ndtr(z - 1 / gain) + (z - 1 / gain) ** 2 / 2 + np.log(np.sqrt(2 * np.pi) / gain)


def _likeliest_mixture(words: np.ndarray) -> tuple[float, float]:
    """The share of words that have a sign, and their mean gain. Every word has a say, so that no few decide it."""
    shares, gains = np.linspace(0.02, MOST_SIGNED, 40), np.geomspace(LEAST_GAIN, MOST_GAIN, 40)
    signed = np.log(shares)[:, None, None] + _log_ratio(words, gains[:, None])
    likelihoods = np.logaddexp(signed, np.log1p(-shares)[:, None, None]).sum(2)  # (shares, gains)
    share, gain = np.unravel_index(likelihoods.argmax(), likelihoods.shape)
    return float(shares[share]), float(gains[gain])


def _matched(words: np.ndarray, decoys: np.ndarray) -> float:
    """From their evidence, in spreads above the decoys' median. It has no threshold, to keep it steady."""
    words, decoys = words.clip(*STANDING_OUT), decoys.clip(*STANDING_OUT)
    error = np.concatenate([words, decoys]).std() * np.sqrt(1 / len(words) + 1 / len(decoys))
    return float(expit(MATCH_STEEPNESS * ((words.mean() - decoys.mean()) / (error + 1e-9) - MATCH_ERRORS)))


def comparable(evidence: float, mentions: int) -> float:
    """What chance gives grows with the root of the number of mentions, so that is taken out."""
    return evidence * min(USUAL_MENTIONS / mentions, 1) ** 0.5


def add_decoys(sample: dict[str, Tokens], words: list[str]) -> dict[str, Tokens]:
    """Each decoy copies the mentions of one of these words. It claims no frames, so that real words keep theirs."""
    rng = np.random.default_rng(0)
    firsts = np.cumsum([0, *(len(tokens.cue_spans) for tokens in sample.values())])
    all_words = np.concatenate([tokens.words for tokens in sample.values()])
    all_words[~first_tellings(np.concatenate([tokens.contexts for tokens in sample.values()]))] = ""
    all_cues = np.concatenate([tokens.cue + first for tokens, first in zip(sample.values(), firsts, strict=False)])
    names, cues = [], []
    copied = np.array(words)[spread(len(words), MOST_DECOYS)]
    count = np.clip(DECOYS_A_WORD * len(copied), FEWEST_DECOYS, MOST_DECOYS)
    for number, word in enumerate(np.resize(copied, count) if words else []):
        own = all_cues[all_words == word]
        shift = rng.choice([-1, 1]) * min(rng.integers(*MOVED_BY), rng.integers(firsts[-1] // 4, firsts[-1] // 2 + 1))
        names += [f"{DECOY}{number}"] * len(own)
        cues += ((own + shift) % firsts[-1]).tolist()
    decoys, moved, extended = np.array(names, str), np.array(cues, int), {}
    for (name, tokens), first, stop in zip(sample.items(), firsts, firsts[1:], strict=False):
        here = (first <= moved) & (moved < stop)
        cue = moved[here] - first
        extended[name] = replace(
            tokens,
            words=np.append(tokens.words, decoys[here]),
            cue=np.append(tokens.cue, cue),
            offsets=np.append(tokens.offsets, rng.uniform(-0.5, 0.5, len(cue)) * np.diff(tokens.cue_spans)[cue, 0]),
            contexts=np.append(tokens.contexts, np.zeros(len(cue), int)),
            competes=np.append(tokens.competes, np.zeros(len(cue), bool)),
        )
    return extended
