"""A corpus of invented signs, whose words each pose one of mining's problems."""

import numpy as np
import pandas as pd
from makers import recording_of

from signmine.demo.programme import Programme
from signmine.demo.signs import REST, ease, invent_sign
from signmine.signals import FPS

PLAIN = [f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
NEVER_SIGNED = ["anvil", "bobbin", "cobble", "dowel"]
LENGTHS = {"blink": 5, "stretch": 32}  # frames
# "either" has two signs, "buy" and "purchase" share one, "happy" is never signed and only stands before "birthday",
# "often" is in a third of the cues, and "seldom" is mentioned twice in each programme.
SPECIAL = ["either", "either", "buy", "purchase", "birthday", *LENGTHS]


def invent_programme(lag, seed, sentences=60):
    """Returns it, and its signs with their variants."""
    inventor, rng = np.random.default_rng(1), np.random.default_rng(seed)
    signs = {word: [invent_sign(inventor)] for word in [*PLAIN, *SPECIAL, "often", "seldom"]}
    signs["either"].append(invent_sign(inventor))
    signs["purchase"] = signs["buy"]
    poses, cues, planted = list(np.tile(REST, (12 * FPS, 2, 1))), [], []
    for sentence in range(sentences):
        words = [*rng.choice(PLAIN + SPECIAL, 4, replace=False), *["often"] * (sentence % 3 == 0)]
        words = rng.permutation(words + ["seldom"] * (sentence % 30 == 7)).tolist()
        start = len(poses) / FPS
        for word in words:
            if word == "seldom" or rng.random() < 0.8:
                variant = int(rng.integers(len(signs[word])))
                performance = signs[word][variant].perform(LENGTHS.get(word, int(rng.integers(9, 16))), rng)
                poses += [*ease(poses[-1], performance[0], 3), *performance]
                planted.append((word, (len(poses) - len(performance)) / FPS, len(poses) / FPS, variant))
        if rng.random() < 0.4:
            words.insert(rng.integers(len(words)), rng.choice(NEVER_SIGNED))
        text = " the ".join(words).replace("birthday", "happy birthday" if rng.random() < 0.6 else "birthday")
        shift = lag + np.sin(sentence / 3)
        cues.append((start - shift, max(len(poses) / FPS, start + 1) - shift, text))
    return Programme(np.array(poses), np.zeros(len(poses)), cues, []), planted


def invent_corpus(lags):
    """The recordings, and the truth."""
    programmes = {f"p{seed}": invent_programme(lag, seed) for seed, lag in enumerate(lags)}
    rows = [(name, *sign) for name, (_, planted) in programmes.items() for sign in planted]
    truth = pd.DataFrame(rows, columns=["broadcast", "word", "start", "end", "variant"]).assign(subtitled=True)
    return [recording_of(name, programme) for name, (programme, _) in programmes.items()], truth
