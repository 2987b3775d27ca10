import csv
from html.parser import HTMLParser

import av
import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from signmine.lexicon.spreadsheet import write_csv
from signmine.report.clips import CONTEXT, cut_clips
from signmine.report.pages import page_name, write_pages
from signmine.signals import Body, Joints
from signmine.vision.video import write_video

HOSTILE = '<script>alert("x")</script> ../\'"'


@given(st.text(), st.text())
def test_page_names_are_plain_and_distinct(a, b):
    assert not set(page_name(a).removesuffix(".html")) & set('/\\.:*?"<>| \0')
    assert len(page_name(a).encode()) < 255
    assert (page_name(a).casefold() == page_name(b).casefold()) == (a == b)


def test_users_text_stays_text_in_pages(tmp_path):
    instance = {"word": HOSTILE, "broadcast": HOSTILE, "start": 1.0, "confidence": 0.9, "variant": 1, "typical": True}
    shown = pd.DataFrame([instance | {"subtitle": HOSTILE, "clip": tmp_path / "clips" / '#?"' / "1"}])
    words = pd.DataFrame([dict.fromkeys(["word", "forms", "reason", "linked"], HOSTILE)])
    words = words.assign(mentions=9, instances=1, variants=1, status="found")
    write_pages(tmp_path / "index.html", tmp_path / "words", words, shown, 1)
    pages = list(tmp_path.rglob("*.html"))
    assert len(pages) == 2
    for page in pages:
        texts, parser = [], HTMLParser()
        parser.handle_data = texts.append
        parser.feed(page.read_text())
        assert HOSTILE in texts
        assert "<script>alert" not in page.read_text()
        assert "%23%3F%22/1" in page.read_text()


def test_formulas_stay_text_in_spreadsheets(tmp_path):
    write_csv(tmp_path / "a.csv", pd.DataFrame({"text": ["=CMD(1)", "- Hello", "a=b"], "lag": [-1.5, 0, 1]}))
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1:] == [["'=CMD(1)", "-1.5"], ["'- Hello", "0.0"], ["a=b", "1.0"]]


def test_a_clip_shows_the_signer_at_the_right_frames_and_is_cut_once(tmp_path):
    pictures = np.zeros((400, 180, 320, 3), np.uint8)
    pictures[350, :, 160:] = 255
    write_video(tmp_path / "a.mp4", pictures)
    joints = Joints.unseen(400)
    joints.body[:, : Body.LEFT_ELBOW] = [[250, 60], [270, 80], [230, 80]]
    folder = tmp_path / "clips"
    _, name = cut_clips(folder, [(0, 0.4), (14, 14.4)], joints, tmp_path / "a.mp4", "f")
    with av.open(str(folder / f"{name}.mp4")) as clip:
        white = [frame.to_ndarray(format="gray").min() > 200 for frame in clip.decode(video=0)]
    assert white == [frame == CONTEXT for frame in range(10 + 2 * CONTEXT)]

    written = (folder / f"{name}.mp4").stat().st_mtime_ns
    cut_clips(folder, [(14, 14.4)], joints, tmp_path / "a.mp4", "f")
    assert {path.stem for path in folder.iterdir()} == {name}
    assert (folder / f"{name}.mp4").stat().st_mtime_ns == written
