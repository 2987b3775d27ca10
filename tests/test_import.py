"""`signmine import`, and the exports that carry ID glosses and signers."""

import csv
import json
from xml.etree import ElementTree

import pandas as pd
import pytest
from driving import drive
from makers import DRAWN, FILMED, HOSTILE_TEXT, HOSTILE_WORD
from pympi import Eaf

from signmine.api import Corpus
from signmine.cli import main
from signmine.lexicon.decisions import Decision, add_decisions, read_decisions
from signmine.lexicon.exports.wlasl import split_broadcasts
from signmine.lexicon.sign_list import list_lexicon


def export(project, kind, *flags):
    arguments = [project / "results", "--format", kind, "--broadcasts", project / "tv", *flags]
    assert main(["export", *map(str, arguments)]) == 0
    return project / "results/export" / kind


def imported(project, source, *flags):
    assert main(["import", str(project / "results"), str(source), "--reviewer", "ana", *flags]) == 0
    return read_decisions(project / "results/reviews.jsonl")


def instances(project, word):
    found = Corpus(project / "results").lexicon().instances
    return found[(found["word"] == word) & (found["broadcast"] == DRAWN)].sort_values("start", ignore_index=True)


def name(project, word, gloss):
    places = list(map(tuple, instances(project, word)[["broadcast", "start", "end"]].to_numpy()))
    note = Decision(f"note on {word}", word, "note", at=places[0], note=f" {HOSTILE_TEXT}\r\n\x0b")
    add_decisions(project / "results/reviews.jsonl", [Decision(word, word, "name", like=places, gloss=gloss), note])


class Editor:
    """Edits an exported file as ELAN would."""

    def __init__(self, path):
        self.path, self.eaf = path, Eaf(str(path), suppress_version_warning=True)

    def find(self, start):
        signs = self.eaf.tiers["signs"][0]
        return next(key for key, sign in signs.items() if self.eaf.timeslots[sign[0]] == round(1000 * start))

    def change(self, start, label=None, longer=0, **below):
        first, last, old_label, _ = self.eaf.tiers["signs"][0][key := self.find(start)]
        self.eaf.tiers["signs"][0][key] = first, last, label or old_label, None
        self.eaf.timeslots[last] += longer
        for tier, value in below.items():
            self._drop(tier, key)
            self.eaf.tiers[tier][1][self.eaf.generate_annotation_id()] = key, value, None, None

    def delete(self, start):
        del self.eaf.tiers["signs"][0][key := self.find(start)]
        for tier in self.eaf.tiers:
            self._drop(tier, key)

    def save(self):
        self.path.unlink()
        self.eaf.to_file(str(self.path))
        return self.path

    def _drop(self, tier, parent):
        for key in [key for key, (its_parent, *_) in self.eaf.tiers[tier][1].items() if its_parent == parent]:
            del self.eaf.tiers[tier][1][key]


def test_an_export_that_was_not_edited_gives_no_decision(awkward):
    name(awkward, "Rain", HOSTILE_WORD)
    folder, before = export(awkward, "eaf"), read_decisions(awkward / "results/reviews.jsonl")
    Editor(folder / f"{DRAWN}.eaf").save()
    assert imported(awkward, folder) == before


@pytest.mark.slow
def test_edits_become_decisions_once(awkward):
    rain, coast = instances(awkward, "Rain"), instances(awkward, "coast")
    editor = Editor(export(awkward, "eaf", "--min-confidence", 0) / f"{DRAWN}.eaf")
    editor.delete(rain["start"][0])
    editor.change(rain["start"][1], longer=80, note=HOSTILE_TEXT)
    editor.change(rain["start"][2], label="Coast")
    editor.change(rain["start"][3], variant="3")
    editor.change(coast["start"][0], review="Accepted", gloss="SHORE")
    editor.eaf.add_annotation("signs", 100, 600, "RAIN")
    decisions = imported(awkward, editor.save())
    assert imported(awkward, editor.path) == decisions
    assert {(one.reviewer, one.note) for one in decisions} == {("ana", ""), ("ana", HOSTILE_TEXT)}

    drive(awkward)
    accepted = instances(awkward, "Rain").query("review == 'accepted'")
    assert accepted["start"].tolist() == [0.1, rain["start"][1], rain["start"][3]]
    assert (accepted["end"].iloc[1], accepted["variant"].iloc[2]) == (pytest.approx(rain["end"][1] + 0.08), 3)
    assert not {rain["start"][0], rain["start"][2]} & set(instances(awkward, "Rain")["start"])
    now = instances(awkward, "coast").set_index("start")
    assert now["review"][[rain["start"][2], coast["start"][0]]].tolist() == ["accepted"] * 2
    assert (now["gloss"] == "SHORE").sum() >= len(coast) - 1


@pytest.mark.slow
def test_one_other_gloss_in_a_named_variant_makes_a_new_one(awkward):
    name(awkward, "Rain", "RAIN-A")
    editor, starts = (
        Editor(export(awkward, "eaf", "--min-confidence", 0) / f"{DRAWN}.eaf"),
        instances(awkward, "Rain")["start"],
    )
    for start in starts[:2]:
        editor.change(start, label="RAIN-B")
    imported(awkward, editor.save())
    drive(awkward)
    assert instances(awkward, "Rain")["gloss"][:3].tolist() == ["RAIN-B", "RAIN-B", "RAIN-A"]


@pytest.mark.slow
def test_an_annotation_may_be_drawn_again_relabelled_or_changed_back(awkward):
    name(awkward, "coast", "COAST")
    path, rain = export(awkward, "eaf", "--min-confidence", 0) / f"{DRAWN}.eaf", instances(awkward, "Rain")
    editor, later = Editor(path), round(1000 * rain["start"][0]) + 80
    editor.delete(rain["start"][0])
    editor.eaf.add_annotation("signs", later, later + 600, "rain")
    editor.change(rain["start"][1], label="COAST")
    for review, taken_back in [("accepted", "rejected"), ("rejected", "accepted"), ("accepted", "")]:
        editor.change(rain["start"][2], review=review)
        editor.change(rain["start"][3], review=taken_back)
        imported(awkward, editor.save())
    drive(awkward)
    now = instances(awkward, "Rain")
    assert now.query("review == 'accepted'")["start"].tolist() == [later / 1000, rain["start"][2]]
    assert set(now["gloss"]) == {""}
    assert instances(awkward, "coast").set_index("start")["gloss"][rain["start"][1]] == "COAST"


@pytest.mark.slow
def test_a_corpus_parts_a_named_variant_by_its_glosses(awkward):
    name(awkward, "Rain", "RAIN")
    document, rain = Eaf(), instances(awkward, "Rain")
    for label, row in zip(["RAIN1", "RAIN1", "RAIN2"], rain.itertuples(), strict=False):
        document.add_annotation("default", round(1000 * row.start), round(1000 * row.end), label)
    document.to_file(path := awkward / f"{DRAWN}.eaf")
    assert imported(awkward, path) == imported(awkward, path)
    drive(awkward)
    assert instances(awkward, "Rain")["gloss"][:4].tolist() == ["RAIN1", "RAIN1", "RAIN2", "RAIN"]


def test_an_edit_that_cannot_be_understood_saves_nothing(awkward, capsys):
    editor, starts = (
        Editor(export(awkward, "eaf", "--min-confidence", 0) / f"{DRAWN}.eaf"),
        instances(awkward, "Rain")["start"],
    )
    editor.delete(starts[0])
    editor.change(starts[1], review="maybe")
    assert main(["import", str(awkward / "results"), str(editor.save())]) == 1
    assert "tuesday.eaf: can't be imported: 'Rain' at 0:" in capsys.readouterr().err
    assert not (awkward / "results/reviews.jsonl").exists()


def test_a_corpus_gives_accepted_instances_under_its_own_glosses(awkward, capsys):
    document = Eaf()
    tiers = {"RH": [(1000, 1500, "RAIN1A"), (3000, 3400, "PT:PRO1")], "LH": [(1100, 1600, "RAIN1A")]}
    for tier, annotations in (tiers | {"English": [(0, 4000, "coast")]}).items():
        document.add_tier(tier)
        for annotation in annotations:
            document.add_annotation(tier, *annotation)
    document.to_file(path := awkward / f"{DRAWN}.eaf")
    assert main(["import", str(awkward / "results"), str(path)]) == 1
    assert "has the tiers RH, LH, English. Name those" in capsys.readouterr().err
    decisions = imported(awkward, path, "--tier", "RH", "--tier", "LH")
    assert [(one.word, one.action, one.at, one.gloss) for one in decisions] == [
        ("Rain", "accept", (DRAWN, 1.0, 1.6), ""),
        ("Rain", "name", None, "RAIN1A"),
    ]
    assert "1 annotation (PT:PRO1)" in capsys.readouterr().out


def test_exports_hold_sure_instances_under_their_id_glosses(awkward):
    name(awkward, "Rain", "RAIN-A")
    everything = Corpus(awkward / "results").lexicon().instances
    listed = pd.read_csv(export(awkward, "pose") / "pose-files.csv")
    assert len(everything) > len(listed) == (everything["confidence"] >= 0.8).sum()
    assert {file.split("/")[0] for file in listed.query("word == 'Rain'")["file"]} == {"RAIN-A"}
    entries = json.loads((export(awkward, "wlasl") / "wlasl.json").read_text())
    assert (entries[0]["gloss"], entries[0]["instances"][0]["word"]) == ("RAIN-A", "Rain")
    assert "RAIN-A" in {
        sign[2] for sign in Editor(export(awkward, "eaf") / f"{DRAWN}.eaf").eaf.tiers["signs"][0].values()
    }


def test_signbank_gets_just_the_columns_that_it_takes_and_elan_a_vocabulary(awkward):
    name(awkward, "Rain", "<RAIN>\n&")
    folder = export(awkward, "signbank", "--dataset", "TSL")
    header, *rows = csv.reader((folder / "glosses.csv").read_text("utf-8-sig").splitlines())
    assert header == ["Dataset", "Lemma ID Gloss (English)", "Annotation ID Gloss (English)"]
    assert (len(rows), ["TSL", "COAST", "COAST"] in rows) == (3, True)
    values = ElementTree.parse(folder / "glosses.ecv").findall("CONTROLLED_VOCABULARY/CV_ENTRY_ML/CVE_VALUE")
    assert {"<RAIN> &": "Rain", "COAST": "coast"}.items() <= {
        one.text: one.get("DESCRIPTION") for one in values
    }.items()


def test_linked_variants_are_one_sign_unless_their_glosses_differ():
    table = pd.DataFrame({"word": list("abcdd"), "variant": [1, 1, 1, 1, 2], "gloss": ["A", "", "C", "", ""]})
    table = table.assign(broadcast=list("vwxyz"), start=1, end=2, confidence=0.9, typical=True, review="")
    links = [(("a", 1), ("b", 1)), (("b", 1), ("c", 1))]
    signs = list_lexicon(table, links, {"v": "ana", "w": "ana"}, {})
    assert signs[["gloss", "words", "count"]].to_numpy().tolist() == [
        ["A", "a, b", 2],
        ["C", "c", 1],
        ["D", "d", 1],
        ["D-2", "d", 1],
    ]
    assert (signs["broadcasts"][0], signs["signers"][0], signs["signers"].isna().sum()) == (2, 1, 3)


@pytest.mark.slow
def test_a_signer_is_in_one_split(awkward):
    names = [f"news{number}" for number in range(60)]
    signers = {name: f"signer{number % 12}" for number, name in enumerate(names)}
    splits = pd.Series(split_broadcasts(names, {"news1": "news0"}, signers))
    assert (splits.groupby(signers).nunique().max(), splits.nunique(), splits["news13"]) == (1, 3, splits["news12"])

    rows = [
        (FILMED, f"{FILMED}.mp4", f"{FILMED}.pose", f"{FILMED}.vtt", "Ana "),
        (DRAWN, "", f"{DRAWN}.pose", f"{DRAWN}.vtt", "ana"),
    ]
    pd.DataFrame(rows, columns=["broadcast", "video", "pose", "subtitles", "Signer"]).to_csv(
        awkward / "tv/sheet.csv", index=False
    )
    assert drive(awkward, broadcasts="tv/sheet.csv")["search"] == 0
    entries = json.loads((export(awkward, "wlasl") / "wlasl.json").read_text())
    assert {(one["split"], one["signer_id"]) for entry in entries for one in entry["instances"]} == {("train", 0)}
    assert set(pd.read_csv(awkward / "results/lexicon.csv")["signers"]) == {1}
