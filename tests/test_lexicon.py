import numpy as np
import pandas as pd
from makers import cues_of

from signmine.lexicon.entries import build_lexicon, mined_instances
from signmine.text.corpus import Text
from signmine.text.plan import plan_words


def lexicon_of(sentences, words, confidences):
    """`confidences` gives each word's match in each of the first cues."""
    cues = cues_of(*[(4 * number, 4 * number + 3, text) for number, text in enumerate(sentences)])
    vocabulary, mentions = plan_words(Text({"news": cues}, "en"), {word: [] for word in words}, 0, 5)
    rows = [(word, cue, value) for word, own in confidences.items() for cue, value in enumerate(own)]
    matches = pd.DataFrame(rows, columns=["word", "cue", "confidence"])
    matches = matches.assign(broadcast="news", first=0, stop=10, variant=1, typical=False)
    classifiers = pd.DataFrame({"word": list(confidences), "variant": 1, "prototype": list(np.eye(len(confidences)))})
    classifiers["dictionary"] = ""
    return build_lexicon(vocabulary, mined_instances(mentions, matches, lambda _: cues["text"]), classifiers, {}, 5)


def test_statuses():
    sentences = [f"rain of the snow of the fog of the {number}" for number in range(5)] + ["hail"]
    words = lexicon_of(sentences, ["rain", "snow", "fog", "hail"], {"rain": [0.9] * 3, "snow": [0.9, 0.9, 0.5]}).words
    assert words["status"].tolist() == ["found", "uncertain", "no sign found", "too few mentions"]


def test_a_sign_seen_only_beside_another_word_is_doubted_even_if_that_word_is_not_mined():
    lexicon = lexicon_of(["Happy birthdays"] * 4 + ["I am happy"] * 2, ["happy"], {"happy": [1.0] * 4})
    assert lexicon.instances["confidence"].tolist() == [0.5] * 4
    assert lexicon.words.loc[0, "status"] == "uncertain"
    assert "beside “birthday”" in lexicon.words.loc[0, "reason"]


def test_a_few_chance_matches_apart_from_that_word_do_not_clear_a_frequent_one():
    lexicon = lexicon_of(["Happy birthday"] * 100 + ["So happy"] * 40, ["happy"], {"happy": [0.9] * 102})
    assert lexicon.words.loc[0, "status"] == "uncertain"


def test_repeats_of_one_subtitle_prove_nothing():
    words = lexicon_of(["There will be some rain"] * 5, ["rain"], {"rain": [1.0] * 5}).words
    assert words.loc[0, "status"] == "uncertain"
    assert "repeats" in words.loc[0, "reason"]


def test_a_sign_that_is_also_seen_apart_from_that_word_is_not():
    lexicon = lexicon_of(["Happy birthday"] * 4 + ["I am happy"] * 2, ["happy"], {"happy": [1.0] * 6})
    assert lexicon.words.loc[0, "status"] == "found"
