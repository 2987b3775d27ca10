import csv
import json
import re
from html import unescape
from pathlib import PurePosixPath
from urllib.parse import unquote

import av
import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from signmine.filenames import file_name, plain_names
from signmine.lexicon.appraisal import FEW_SIGNS, NO_SIGNING, appraise_broadcasts
from signmine.lexicon.spreadsheet import write_csv
from signmine.report.clips import cut_clips
from signmine.report.selection import choose_shown
from signmine.signals import Body, Joints
from signmine.vision.video import Video, write_video
from signmine.wording import lag_in_words


@given(st.lists(st.text() | st.sampled_from(["rain", "Rain", "con", "..", "a/b", "a-b", file_name("a/b")])))
def test_file_names_are_plain_and_distinct(texts):
    for names in (plain_names(texts).values(), [file_name(text) for text in set(texts)]):
        assert len({name.casefold() for name in names}) == len(set(texts))
        assert not any(set(name) & set('/\\.:*?"<>| \0') or name in ("", "con") for name in names)
        assert all(len(name.encode()) < 200 for name in names)


def test_a_plain_word_is_its_own_file_name():
    assert plain_names(["Regen", "schön", "बारिश"]) == {word: word for word in ["Regen", "schön", "बारिश"]}


def test_signs_that_come_first_are_said_to():
    assert lag_in_words(-7.8, -3.2) == "Signs come 3.2 to 7.8 s before their words."
    assert lag_in_words(-1, 2) == "Signs come from 1.0 s before their words to 2.0 s after them."
    assert lag_in_words(1, 2) == "Signs follow their words by 1.0 to 2.0 s."


def test_formulas_stay_text_in_spreadsheets(tmp_path):
    write_csv(tmp_path / "a.csv", pd.DataFrame({"text": ["=CMD(1)", "- Hello", "a=b"], "lag": [-1.5, 0, 1]}))
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1:] == [["'=CMD(1)", "-1.5"], ["'- Hello", "0.0"], ["a=b", "1.0"]]


def test_every_link_leads_to_a_file_and_every_clip_is_shown(awkward_run):
    report = awkward_run / "results/report"
    pages, linked = list(report.rglob("*.html")), set()
    for page in pages:
        links = re.findall(r'(?:src|href)="(?!data:)(.*?)"', page.read_text())
        for state in re.findall(r'id="state".*?>(.*?)</script>', page.read_text()):
            for card in json.loads(state)["cards"]:
                suffixes = [".js", ".mp4"] if card["clip"]["filmed"] else [".js"]
                links += [f"../{card['url']}", *(f"../{card['clip']['stem']}{suffix}" for suffix in suffixes)]
        linked |= {(page.parent / unquote(unescape(link))).resolve() for link in links}
    assert len(pages) == 3 + 5 + 2
    assert all(path.is_file() and path.is_relative_to(report) for path in linked)
    assert set(report.glob("clips/*/*")) == {path for path in linked if "clips" in path.parts}
    assert {PurePosixPath(path).suffix for path in linked} == {".html", ".css", ".js", ".mp4", ".jpg"}


def test_clips_show_the_signer_at_the_right_frames_from_one_pass_and_are_cut_once(tmp_path, monkeypatch):
    pictures = np.zeros((400, 180, 320, 3), np.uint8)
    pictures[350, :, 160:] = 255
    write_video(tmp_path / "a.mp4", pictures)
    joints = Joints.unseen(400)
    joints.body[:, : Body.LEFT_ELBOW] = [[250, 60], [270, 80], [230, 80]]
    decoded, frames = [], Video.frames
    monkeypatch.setattr(Video, "frames", lambda *arguments: (decoded.append(1) or own for own in frames(*arguments)))
    clips = {tmp_path / f"{first}": (first, stop) for first, stop in [(345, 360), (0, 10), (340, 355), (395, 420)]}
    for _ in range(2):
        cut_clips(clips, lambda first, stop: joints[first:stop], tmp_path / "a.mp4")
    assert len(decoded) == 10 + 20 + 5
    for stem, (first, stop) in clips.items():
        with av.open(str(stem.with_suffix(".mp4"))) as clip:
            white = [frame.to_ndarray(format="gray").min() > 200 for frame in clip.decode(video=0)]
        assert white == [frame == 350 for frame in range(first, min(stop, 400))]


def test_each_variant_is_shown_and_reviewed_instances_make_room_for_others():
    instances = pd.DataFrame({"word": "rain", "start": np.arange(10.0), "end": np.arange(10.0) + 0.5})
    instances = instances.assign(variant=[1] * 9 + [2], review=["accepted"] * 3 + [""] * 7, typical=False)
    instances = instances.assign(cue=0, confidence=0.9)
    instances.loc[6, "typical"] = True
    shown = choose_shown(instances, pd.DataFrame({"word": ["rain"], "status": ["found"]}), 3)
    assert shown.index.tolist() == [0, 1, 2, 3, 6, 9]
    assert shown.loc[[0, 9], ["first", "stop"]].to_numpy().tolist() == [[0, 50], [200, 275]]


def test_a_broadcast_that_yields_far_less_than_the_others_is_pointed_out():
    facts = pd.DataFrame({"broadcast": list("abcd"), "seconds": 60, "searched_seconds": [50, 50, 50, 0], "lag": 1.0})
    instances = pd.DataFrame({"broadcast": ["a"] * 40 + ["b"] * 3, "confidence": 0.9})
    mentions = pd.Series({"a": 100, "b": 100, "c": 5})
    table = appraise_broadcasts(facts.assign(role="basis", problems=[[]] * 4), mentions, instances)
    assert table["problems"].tolist() == ["", FEW_SIGNS, "", NO_SIGNING]
