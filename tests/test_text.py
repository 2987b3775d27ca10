import pytest
from hypothesis import given
from hypothesis import strategies as st
from makers import cues_of

from signmine.errors import InputError
from signmine.text.languages import other_language
from signmine.text.repeats import find_repeats
from signmine.text.vocabulary import find_mentions, frequent_words, listed_words, place_tokens
from signmine.text.wordlist import read_word_list
from signmine.text.words import split_forms


@given(st.text())
def test_forms_hold_no_spaces(text):
    assert all(form.split() == [form] for form in split_forms(text))


def test_combining_marks_stay_in_their_word():
    assert split_forms("हिन्दी Cafe\u0301") == ["हिन्दी", "café"]


SENTENCES = [split_forms(s) for s in ["The dogs ran 12 miles", "a dog's running", "the dog runs 12", "the beautiful"]]


def test_frequent_words_are_lemmas_without_function_words_or_numbers():
    assert frequent_words(SENTENCES, "en", False, 10, 2) == {
        "dog": ["dog", "dog's", "dogs"],
        "run": ["ran", "running", "runs"],
    }
    assert list(frequent_words(SENTENCES, "en", False, 1, 1)) == ["dog"]


def test_stems_are_named_by_a_real_form():
    words = frequent_words(SENTENCES, "en", True, 10, 1)
    assert words["running"] == ["running", "runs"]
    assert "beautiful" in words


def test_listed_words_keep_their_spelling_and_their_own_form():
    assert listed_words(SENTENCES, "en", False, {word: [] for word in ["The", "Run", "running", "cat", "the dog"]}) == {
        "The": ["the"],
        "Run": ["ran", "runs"],
        "running": ["ran", "running", "runs"],
        "cat": [],
        "the dog": ["the dog", "the dogs"],
    }


def test_a_language_without_lemmas_keeps_its_forms():
    assert frequent_words([["mvua", "mvua"]], "zu", False, 10, 2) == {"mvua": ["mvua"]}


def test_a_language_without_spaces_is_refused():
    with pytest.raises(InputError, match="without spaces"):
        frequent_words([["雨"]], "zh", False, 10, 1)


def test_a_mention_is_timed_by_its_place_in_the_cue():
    cues = {"news": cues_of((0, 1, "no"), (10, 14, "Rain, then ice cream"))}
    mentions = find_mentions(cues, {"rain": ["rain"], "ice cream": ["ice cream"]})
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
    sentences = [split_forms("She bought two ice creams, and purchases more")]
    assert listed_words(sentences, "en", False, read_word_list(tmp_path / name)) == {
        "buy": ["bought", "purchases"],
        "ice cream": ["ice creams"],
    }


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("de", "Die Häuser und das Haus sind da", "haus"),
        ("fr", "L’école et les écoles qu'il a", "école"),
        ("es", "El niño y los niños", "niño"),
        ("it", "Dell'albero e gli alberi", "albero"),
        ("nl", "De huizen en het huis", "huis"),
        ("pt", "A canção e as canções", "canção"),
        ("sv", "En sjö och de sjöarna", "sjö"),
        ("tr", "IRMAK ırmaklar", "ırmak"),
        ("tr", "İSTANBUL İstanbul'da", "istanbul"),
        ("ru", "Собака, собаки", "собака"),
        ("ar", "مطر، مطـر", "مطر"),
        ("hi", "बारिश। बारिश", "बारिश"),
    ],
)
def test_each_language_gathers_its_forms_and_leaves_out_its_function_words(language, text, word):
    forms = split_forms(text, language)
    assert list(frequent_words([forms], language, False, 10, 1)) == [word]


def test_subtitles_in_another_language_are_noticed():
    german, russian = split_forms("Es wird am Morgen in den Bergen regnen, " * 10), ["дождь"] * 80
    assert other_language(german, "de") is None
    assert other_language(german, "en") == "seems to be in the language de, not en"
    assert other_language(german, "pl") == "seems to be in the language de, not pl"
    assert other_language(russian, "en") == "doesn't seem to be in the language en"
    assert other_language(russian, "ru") is None


def test_a_repeat_is_noticed_however_it_is_cut_into_cues():
    words = [f"w{number * 7919 % 1013}" for number in range(600)]

    def cut(size, own):
        return cues_of(*[(first, first + 1, " ".join(own[first : first + size])) for first in range(0, 600, size)])

    assert find_repeats({"a": cut(6, words), "b": cut(7, words), "c": cut(6, words[::-1])}.items()) == {"b": "a"}
