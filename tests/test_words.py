import random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from makers import text_of
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from signmine.config import load_config
from signmine.errors import InputError
from signmine.lexicon.decisions import Decision
from signmine.lexicon.renaming import find_renames
from signmine.lexicon.reviews import by_word
from signmine.text import segmenters
from signmine.text.dictionary import DICTIONARIES
from signmine.text.forms import split_forms
from signmine.text.languages import chosen_language, function_words
from signmine.text.plan import plan_newcomer, plan_words
from signmine.text.wordlist import read_word_list, write_word_list

GERMAN = [
    "Die Arbeit beginnt.", "Ein Gast wartet.", "Die Gäste kommen.", "Nach einer Stunde.", "In zwei Stunden.",
    "Die Macht wächst.", "Er macht Pause.", "Wir machen weiter.", "Bis morgen!", "Am Morgen.",
]  # fmt: skip


def words_in(sentences, language="en", listed=None, stems=False):
    """Each word with its forms."""
    text = text_of(*sentences, language=language, stems=stems)
    words, _ = plan_words(text, listed and {word: [] for word in listed}, 1000, 1)
    return dict(zip(words["word"], words["forms"], strict=True))


def counts_in(sentences, language, listed):
    words, _ = plan_words(text_of(*sentences, language=language), listed, 1000, 1)
    return dict(zip(words["word"], words["mentions"], strict=True))


@given(st.text(), st.sampled_from(["en", "de", "fr", "ro", "tr", "th"]))
def test_any_text_gives_forms_without_spaces_and_words_with_names(sentence, language):
    assert all(form.split() == [form] for form in split_forms(sentence, language))
    assert all(words_in([sentence], language))


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("hi", "हिन्दी Cafe\u0301", "हिन्दी café"),
        ("en", "An e-mail--and a well\u2011known 5-year-old - yes", "an e-mail and a well-known 5-year-old yes"),
        ("en", "3-4 of 1,000 at 10:30, or 2.5.", "3 4 of 1,000 at 10:30 or 2.5"),
        ("fr", "Peut-être ce week-end, dit-il.", "peut-être ce week-end dit il"),
        ("fr", "A-t-elle rendez-vous ?", "a t elle rendez-vous"),
        ("fr", "L'arc-en-ciel, 10\u202f000 fois", "l arc-en-ciel 10000 fois"),
        ("pt", "Chama-se guarda-chuva", "chama se guarda-chuva"),
        ("de", "Wetter-\nbericht an Sonn-\nund Feiertagen", "wetter-bericht an sonn und feiertagen"),
        ("en", "W-w-what, I-I re-read it in the U.K.", "what i re-read it in the uk"),
        ("de", "Lehrer*innen und Schüler:innen", "lehrer und schüler"),
        ("fr", "C'est-à-dire", "c'est-à-dire"),
        ("zh", "我也没时间。我不知道。", "我 也 没 时间 我 不 知道"),
        ("ca", "El col·legi", "el col·legi"),
    ],
)  # fmt: skip
def test_text_is_split_into_forms(language, text, forms):
    assert split_forms(text, language) == forms.split()


def test_frequent_words_are_lemmas_and_numbers_without_function_words():
    assert words_in(["The dogs ran 12 miles", "a dog's running", "the dog runs 12"]) == {
        "dog": ["dog", "dog's", "dogs"],
        "run": ["ran", "running", "runs"],
        "12": ["12"],
        "mile": ["miles"],
    }


def test_a_letter_competes_for_signs_but_is_no_headword():
    assert text_of("Take a vitamin D").content_words("news").tolist() == ["take", "", "vitamin", "d"]
    assert list(words_in(["Take a vitamin D"])) == ["take", "vitamin"]


def test_stems_are_named_by_a_real_form():
    assert words_in(["running, runs, running", "the beautiful"], stems=True) == {
        "running": ["running", "runs"],
        "beautiful": ["beautiful"],
    }


@pytest.mark.parametrize("spell", [str, str.upper, str.lower])
def test_german_nouns_are_not_taken_for_verbs(spell):
    words = words_in(map(spell, GERMAN), "de")
    assert [words[noun] for noun in ("Arbeit", "Gast", "Stunde")] == [
        ["arbeit"],
        ["gast", "gäste"],
        ["stunde", "stunden"],
    ]
    assert counts_in(map(spell, GERMAN), "de", {"Macht": [], "machen": []}) == {"Macht": 1, "machen": 2}


@pytest.mark.parametrize(
    ("language", "sentences", "word", "forms"),
    [
        ("en", ["Rain in Wales.", "Wales is wet."], "Wales", "wales"),
        ("en", ["WALES IS WET."], "Wales", "wales"),
        ("en", ["It is bad, worse and worst, and wrong."], "bad", "bad worse worst"),
        ("en", ["The meeting ends, like all meetings. We meet."], "meeting", "meeting meetings"),
        ("en", ["I think he was thinking what she thought."], "think", "think thinking thought"),
        ("en", ["The Prime Minister and a minister. Ministers agree."], "minister", "minister ministers"),
        ("en", ["An e-mail, an e-mail, two e-mails or an email."], "e-mail", "e-mail e-mails email"),
        ("en", ["Mr. Jones came."], "Jones", "jones"),
        ("en", ["In the 1960s."], "1960s", "1960s"),
        ("es", ["Sí, ella lo sabe."], "sí", "sí"),
        ("de", ["Die Waren waren teuer."], "Ware", "waren"),
        ("de", ["Gibt's das? Es gibt das."], "geben", "gibt gibt's"),
        ("de", ["DIE PREISE STEIGEN."], "steigen", "steigen"),
        ("sr", ["Школа, школа и škole."], "школа", "škole школа"),
        ("en", ["Tell us of the US."], "US", "us"),
        ("de", ["Er ist gehörlos.", "Gehörlose Kinder, die Gehörlosen."], "gehörlos", "gehörlos gehörlose gehörlosen"),
        ("de", ["Sie ist hörend, eine hörende Frau. Wir hören."], "hörend", "hörend hörende"),
        ("de", ["es wird wärmer", "die wärmeren tage", "sehr warm"], "warm", "warm wärmer wärmeren"),
        ("de", ["ein tief", "das tief", "im tief", "tiefe wolken"], "Tief", "tief tiefe"),
        ("de", ["Er sagt, was sie gesagt hat."], "sagen", "gesagt sagt"),
        ("de", ["Die Straße, die Straße und die Strassen."], "Straße", "strassen straße"),
        ("fr", ["L'été est chaud. Il a été là."], "été", "été"),
        ("fr", ["Une nouvelle idée, de nouvelles idées, un nouveau jour."], "nouveau", "nouveau nouvelle nouvelles"),
        ("fr", ["Un état, et l'Etat."], "état", "etat état"),
        ("es", ["El estado y los estados. Ha estado aquí."], "estado", "estado estados"),
        ("es", ["Ella gana, y ha ganado."], "ganar", "gana ganado"),
    ],
)  # fmt: skip
def test_a_word_gathers_its_own_forms_and_no_others(language, sentences, word, forms):
    assert words_in(sentences, language).get(word) == forms.split()
    assert words_in(sentences, language, [word]) == {word: forms.split()}


def test_a_form_of_two_words_counts_for_the_one_that_it_is():
    assert counts_in(["L'été est chaud.", "Il a été là."], "fr", {"été": [], "être": []}) == {"été": 1, "être": 2}
    assert counts_in(["Il a été là."], "fr", {"été": []}) == {"été": 0}
    assert counts_in(["Er macht Pause."], "de", {"Macht": []}) == {"Macht": 0}
    assert counts_in(["Elle porte la porte."], "fr", {"porte": [], "porter": []}) == {"porte": 1, "porter": 1}
    assert counts_in(GERMAN, "de", {"morgen": [], "Morgen": [], "GAST": []}) == {"morgen": 1, "Morgen": 1, "GAST": 2}


def test_a_listed_word_has_its_own_form_where_nothing_speaks_against_it():
    sentences = ["The bowling", *["Go bowling"] * 9, "She is bowling"]
    assert counts_in(sentences, "en", {"bowling": []}) == {"bowling": 10}


def test_a_listed_word_is_evidence_for_its_forms():
    assert counts_in(["Le prix monte."], "fr", {"monter": []}) == {"monter": 1}
    assert counts_in(["IN ZWEI STUNDEN"], "de", {"Stunde": []}) == {"Stunde": 1}


def test_listed_words_keep_their_spelling_and_their_own_form():
    sentences = ["The dogs ran", "a dog's running", "the dog runs", "ice-creams are apart"]
    assert words_in(sentences, listed=["The", "Run", "running", "cat", "the dog", "ice cream", "a part", "be"]) == {
        "The": ["the"],
        "Run": ["ran", "runs"],
        "running": ["running"],
        "cat": [],
        "the dog": ["the dog", "the dogs"],
        "ice cream": ["ice-creams"],
        "a part": [],
        "be": ["are"],
    }
    assert words_in(["Buy ice creams"], listed=["ice-cream"]) == {"ice-cream": ["ice creams"]}


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "They're not here, and he doesn't", "not"),
        ("de", "Die Häuser und das Haus wären nicht da", "Haus nicht"),
        ("fr", "L’école et les écoles qu'il n'aurait pas", "école pas"),
        ("es", "El niño y los niños no estarían", "niño no"),
        ("it", "Dell'albero e gli alberi", "albero"),
        ("nl", "De huizen en het huis", "huis"),
        ("pt", "A canção e as canções", "canção"),
        ("sv", "En sjö och de sjöarna", "sjö"),
        ("no", "Et hus og husene er ikke her", "hus ikke"),
        ("cs", "Pes a psi by byli tady", "pes"),
        ("tr", "IRMAK ve ırmaklar", "ırmak"),
        ("tr", "İSTANBUL İstanbul'da", "İstanbul"),
        ("ru", "Ёлка, ёлка и е\u0301лки были", "ёлка"),
        ("el", "ΒΡΟΧΗ και βροχές", "βροχή"),
        ("ro", "Oraşul şi un oraș", "oraș"),
        ("hr", "Kuća i kuće", "kuća"),
        ("sr", "Кућа и куће", "кућа"),
        ("fa", "كتاب و کتابها", "کتاب"),
        ("ar", "مطر، في مَطَـر", "مطر"),
        ("hi", "बारिश। बारिश है १२ 12", "बारिश 12"),
        ("zu", "mvua mvua", "mvua"),
        ("zh-Hans", "今天的天气和明天的天气", "天气 今天 明天"),
        ("ja", "魚を食べます。魚は食べない。", "食べる 魚 ない"),
        ("th", "ฝนและน้ำของโรงเรียน", "น้ำ ฝน โรงเรียน"),
    ],
)
def test_each_language_gathers_its_forms_and_leaves_out_its_function_words(language, text, words):
    assert sorted(words_in([text], chosen_language(language))) == sorted(words.split())


def test_a_listed_word_is_found_in_text_without_spaces():
    assert counts_in(["魚を食べました。"], "ja", {"魚": [], "食べる": []}) == {"魚": 1, "食べる": 1}
    assert counts_in(["今天北京的天气很好"], "zh", {"天气": []}) == {"天气": 1}


def test_without_its_extra_a_language_without_spaces_is_refused(monkeypatch):
    monkeypatch.setattr(segmenters, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"\[segment\]"):
        chosen_language("zh")


@pytest.mark.parametrize(
    ("code", "names"),
    [("de", "DE deu ger de_AT German"), ("nb", "no nb nob"), ("he", "iw heb"), ("zh", "zh-TW cmn cn"), ("fil", "tl")],
)  # fmt: skip
def test_a_language_goes_by_the_codes_that_people_use(tmp_path, code, names):
    for name in names.split():
        (tmp_path / "c.yaml").write_text(f"language: {name}")
        assert chosen_language(load_config(tmp_path / "c.yaml", {})["language"]) == code


def test_every_dictionary_can_be_reached_by_its_code():
    assert {DICTIONARIES.get(code, code) for code in map(chosen_language, SUPPORTED_LANGUAGES)} == set(
        SUPPORTED_LANGUAGES
    )
    with pytest.raises(InputError, match="no language's code"):
        chosen_language("germn")


def test_negation_is_no_function_word():
    negations = {"en": "not no", "de": "nicht kein", "fr": "pas", "es": "no", "ru": "не нет", "zh": "不 没"}
    assert not [word for code, words in negations.items() for word in words.split() if word in function_words(code)]


@pytest.mark.parametrize(
    ("language", "pool"),
    [
        ("de", "die Macht macht er Morgen morgen gehörlose Gehörlosen Stunden 10:30 1,5 E-Mail gesagt sagen ."),
        ("en", "the word words meeting meetings meet we US us will Will isn't e-mail email 1,000 Wales left leave ."),
        ("fr", "l' été a il la porte porter portes peut-être week-end Etat état pas ."),
    ],
)
def test_a_written_list_gives_the_same_mentions(tmp_path, language, pool):
    chance = random.Random(0)
    for _ in range(20):
        text = text_of(*[" ".join(chance.choices(pool.split(), k=6)) for _ in range(15)], language=language)
        words, mentions = plan_words(text, None, 1000, 1)
        write_word_list(tmp_path / "w.txt", words)
        listed_words, listed_mentions = plan_words(text, read_word_list(tmp_path / "w.txt", language), 0, 1)
        pd.testing.assert_frame_equal(listed_words, words)
        pd.testing.assert_frame_equal(listed_mentions, mentions)


def test_corrections_to_a_written_list_hold(tmp_path):
    (tmp_path / "w.txt").write_text("glass: glass  # 3\nspectacles: spectacles, glasses\nrun: run, ran\n")
    words, _ = plan_words(text_of("A glass, my glasses", "He ran and runs"), read_word_list(tmp_path / "w.txt"), 0, 1)
    assert words["forms"].tolist() == [["glass"], ["glasses"], ["ran"]]


def test_a_newcomer_keeps_to_the_words_that_the_archive_has_shown():
    known, _ = plan_words(text_of("Ask Bush, and ask Bush again."), None, 10, 2)
    _, mentions = plan_newcomer(text_of("Bush asks."), known, None)
    assert mentions["word"].tolist() == ["Bush", "ask"]


def decision(word, subtitle=""):
    return Decision("1", word, "accept", at=("news", 0, 1), subtitle=subtitle)


def test_reviews_follow_a_word_that_the_first_release_named_otherwise():
    words, _ = plan_words(text_of(*GERMAN, language="de"), None, 100, 1)
    decisions = [decision("abarbeiten", GERMAN[0]), decision("regen", "Viel Regen.")]
    assert find_renames(decisions, words, "de") == {"abarbeiten": "Arbeit"}
    assert find_renames([decision("abarbeiten", "Wir müssen das abarbeiten.")], words, "de") == {}


def test_reviews_of_words_that_differ_in_a_capital_stay_apart():
    decisions = [decision("Morgen"), decision("morgen"), decision("stunde")]
    assert by_word(decisions, ["Morgen", "morgen", "Stunde"]) == {
        word: [one] for word, one in zip(["Morgen", "morgen", "Stunde"], decisions, strict=True)
    }
