import pytest
from makers import cues_of, text_of

from signmine.errors import InputError
from signmine.text.corpus import Text
from signmine.text.forms import split_forms
from signmine.text.languages import doubt_language
from signmine.text.plan import plan_words
from signmine.text.repeats import find_repeats
from signmine.text.subtitles import read_cues
from signmine.text.vocabulary import place_tokens
from signmine.text.wordlist import read_word_list


def test_a_mention_is_timed_by_its_place_in_the_cue():
    cues = {"news": cues_of((0, 1, "no"), (10, 14, "Rain, then ice cream"))}
    mentions = plan_words(Text(cues, "en"), {"rain": [], "ice cream": []}, 0, 1)[1]
    forms, _, times = place_tokens(cues["news"])
    assert mentions[["word", "cue", "tokens"]].to_numpy().tolist() == [["rain", 1, 1], ["ice cream", 1, 2]]
    assert [(forms[token], times[token]) for token in mentions["token"]] == [("rain", 10.5), ("ice", 12.5)]


def test_word_list_as_people_type_it(tmp_path):
    (tmp_path / "w.txt").write_text('# weather\r\n Snow \r\n\r\nsnow\r\n"ice  cream"\r\ncafé;\r\n', encoding="utf-16")
    assert read_word_list(tmp_path / "w.txt") == {"Snow": [], "ice cream": [], "café": []}


@pytest.mark.parametrize(("text", "cause"), [("snow\nrain, wind\n", "line 2"), ("\n# none\n", "no words")])
def test_unclear_word_lists_are_refused(tmp_path, text, cause):
    (tmp_path / "w.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_word_list(tmp_path / "w.txt")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("w.txt", "buy: purchase, shop\nice cream\n"),
        ("w.csv", 'Word\n"buy: purchase, shop"\n\nice cream\n'),
        ("w.csv", "My list;\n;\nNote;WORD\nverb;buy: purchase, shop\n;ice cream\n"),
    ],
)
def test_a_group_gathers_the_mentions_of_its_words(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    text = text_of("She bought two ice creams, and purchases more")
    words, _ = plan_words(text, read_word_list(tmp_path / name), 0, 1)
    assert words[["word", "forms"]].to_numpy().tolist() == [
        ["buy", ["bought", "purchases"]],
        ["ice cream", ["ice creams"]],
    ]


def test_subtitles_in_another_language_are_noticed():
    german, russian = split_forms("Es wird am Morgen in den Bergen regnen, " * 10), ["дождь"] * 80
    assert doubt_language(german, "de") is None
    assert doubt_language(german, "en") == "seems to be in the language de, not en"
    assert doubt_language(german, "pl") == "seems to be in the language de, not pl"
    assert doubt_language(russian, "en") == "doesn't seem to be in the language en"
    assert doubt_language(russian, "be") is None


def test_subtitles_that_are_plainly_in_another_language_are_not_mined(tmp_path):
    path = tmp_path / "a.srt"
    path.write_text("1\n00:00:01,000 --> 00:00:59,000\n" + "Es wird mit dem Wind auch auf den Bergen regnen. " * 10)
    assert len(read_cues(path, "de")) == 1
    with pytest.raises(InputError, match=r"language de, not en\. Set --language"):
        read_cues(path, "en")


def test_a_repeat_is_noticed_however_it_is_cut_into_cues():
    words = [f"w{number * 7919 % 1013}" for number in range(600)]

    def cut(size, own):
        return cues_of(*[(first, first + 1, " ".join(own[first : first + size])) for first in range(0, 600, size)])

    assert find_repeats({"a": cut(6, words), "b": cut(7, words), "c": cut(6, words[::-1])}.items()) == {"b": "a"}
