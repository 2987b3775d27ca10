"""What a reviewer does under `signmine review`, in headless Chromium."""

import json
from pathlib import Path

import pandas as pd
import pytest
from browsing import open_word, press, verdicts
from driving import drive
from makers import DRAWN, HOSTILE_TEXT, HOSTILE_WORD, write_pose_corpus
from playwright.sync_api import expect

from signmine.api import Corpus
from signmine.paths import Results


@pytest.fixture
def page(context, workbench):
    return open_word(context, workbench, "rain")


def saved(project):
    return [json.loads(line) for line in (project / "results/reviews.jsonl").read_text().splitlines()]


def cards(page, review=None):
    return page.locator("#variants figure" + ("" if review is None else f"[data-review='{review}']"))


def reload(page):
    page.reload()
    page.wait_for_selector("body[data-reviewing]")


def rain(project):
    return Corpus(project / "results").lexicon().instances.query("word == 'Rain'")


@pytest.mark.slow
def test_every_accepted_instance_keeps_its_card_from_run_to_run(page, awkward):
    for _ in range(2):
        press(page, *"aaaa")
        drive(awkward, "report")
        reload(page)
    expect(cards(page, "accepted")).to_have_count(8)
    cards(page, "accepted").last.focus()
    press(page, "x")
    expect(cards(page, "accepted")).to_have_count(7)


def test_every_instance_can_be_reached_enlarged_and_stepped_through(page, awkward):
    page.get_by_role("button", name="Show more").first.click()
    expect(cards(page)).to_have_count(len(rain(awkward)))
    card = cards(page).filter(has=page.locator("video")).last  # the report has no clip of it
    card.press("e")
    page.wait_for_function("(video) => video.videoWidth === 640", arg=card.locator("video").element_handle())
    times = []
    for key in ".,,":
        card.press(key)
        times.append(float(card.locator("sign-clip").get_attribute("data-label").split()[0]))
    assert [times[0] - time for time in times[1:]] == pytest.approx([0.04, 0.08])


def test_a_trim_over_the_neighbour_leaves_each_its_own_decision(page, awkward):
    results = Results(awkward / "results")
    first = cards(page).first.evaluate("(card) => card.instance.at")
    neighbour = {"id": "1", "word": "Rain", "action": "accept", "at": [first[0], first[2], round(first[2] + 0.4, 2)]}
    Path(results.reviews).write_text(json.dumps({"format": "reviews/1"} | neighbour))
    reload(page)
    cards(page).first.focus()
    press(page, "t", "Tab", *["ArrowRight"] * 10, "Enter")
    page.locator(f"figure:has(sign-clip[data-start='{first[2]:g}'])").press("r")
    expect(cards(page, "rejected").locator("sign-clip")).to_have_attribute("data-start", f"{first[2]:g}")
    expect(cards(page, "accepted").locator("sign-clip")).to_have_attribute("data-start", f"{first[1]:g}")
    expect(cards(page, "accepted").locator("sign-clip")).to_have_attribute("data-end", f"{neighbour['at'][2]:g}")


@pytest.mark.slow
def test_a_card_that_a_refit_has_moved_is_accepted(page, awkward):
    write_pose_corpus(awkward / "tv", {"new": 2.5}, first_seed=5)
    drive(awkward, refit=True)
    press(page, *"aaaa")
    expect(verdicts(page)).to_have_text(["accepted"] * 4)
    page.get_by_role("button", name="new run").click()
    page.get_by_role("button", name="Show more").first.click()
    expect(cards(page)).to_have_count(len(rain(awkward)))


def test_decisions_are_saved_while_a_run_replaces_the_files(page, awkward):
    for path in Results(awkward / "results").lexicon_files():
        Path(path).unlink()
    press(page, *"aaaa")
    assert [line["action"] for line in saved(awkward)] == ["accept"] * 4


def test_a_refusal_is_not_hidden_by_the_next_save(page):
    page.route("**/api/word*", lambda route: route.fulfill(status=400, body="No."), times=1)
    press(page, "a", "a")
    expect(page.locator("#refused")).to_contain_text("Not saved: the acceptance of Rain")


def test_a_double_click_accepts(page, awkward):
    cards(page).first.get_by_role("button", name="Accept").dblclick(delay=150)
    press(page)
    assert [line["action"] for line in saved(awkward)] == ["accept"]


@pytest.mark.slow
def test_a_rejected_instance_comes_back_to_its_variant_after_a_run(page, awkward):
    press(page, "ArrowRight", *"rrr")
    drive(awkward, "report")
    reload(page)
    before = cards(page).count()
    page.locator("#rejected summary").click()
    for key in "uax":
        page.locator("#rejected figure").first.focus()
        press(page, key)
    expect(page.locator("[data-variant='1'] figure")).to_have_count(before + 3)
    expect(page.locator("[data-variant]")).to_have_count(1)
    expect(cards(page, "accepted")).to_have_count(1)


def test_naming_a_variant_leaves_the_focus_on_its_clip(page):
    press(page, "a", "a", "g", "W", "Enter", "r")
    expect(verdicts(page)).to_have_text(["accepted", "accepted", "rejected", ""])


def test_going_back_shows_the_progress_that_was_made(page):
    press(page, "a")
    page.go_back()
    expect(page.locator("#entries a").first).to_contain_text("1 of")


def test_one_number_makes_one_variant(page):
    press(page, *"555")
    expect(page.locator("[data-variant]")).to_have_count(2)
    expect(page.locator("[data-variant='5'] figure")).to_have_count(3)


def test_what_was_begun_is_saved_on_leaving_or_moving(page, awkward):
    press(page, "t", "ArrowLeft", "2")
    cards(page).first.press("t")
    page.keyboard.press("ArrowLeft")
    page.get_by_label("Gloss").first.fill("WET")
    page.get_by_role("link", name="Lexicon").click()
    page.wait_for_url("**/index.html")
    assert sorted(line["action"] for line in saved(awkward)) == ["move", "name", "trim", "trim"]


def test_undo_takes_back_this_tabs_decision_and_names_it(page, context, workbench):
    other = open_word(context, workbench, "rain")
    press(page, "a")
    press(other, "ArrowRight", "r")
    press(page, "u")
    expect(page.locator("#saved")).to_contain_text("Undid the acceptance of Rain in")
    expect(verdicts(page)).to_have_text(["", "rejected", "", ""])
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


@pytest.mark.slow
def test_a_missed_sign_is_added_from_a_timeline(page, awkward):
    mention = page.locator(f".timelines li[data-broadcast={DRAWN}]").last
    mention.locator("svg").click(position={"x": 30, "y": 10})
    expect(mention.get_by_label("Start")).to_be_focused()
    press(page, "ArrowRight", "Enter")
    expect(cards(page, "accepted")).to_be_focused()
    drive(awkward)
    (line,) = saved(awkward)
    assert rain(awkward).query("review == 'accepted'")[["broadcast", "start", "end"]].to_numpy().tolist() == [
        line["at"]
    ]
    assert line["at"][1] < float(mention.get_attribute("data-start")) + 1


@pytest.mark.slow
def test_merged_words_are_one_sign_and_notes_and_names_stay_text(page, awkward):
    page.get_by_label("Reviewer").fill(HOSTILE_WORD)
    page.get_by_label("Note", exact=True).fill(HOSTILE_TEXT)
    cards(page).first.press("w")
    page.keyboard.insert_text(HOSTILE_TEXT)
    press(page, "Enter", "a")
    expect(cards(page).first.locator("figcaption")).to_contain_text(HOSTILE_WORD)
    expect(cards(page).first.locator(".note")).to_have_text(HOSTILE_TEXT)
    for last_key in ("u", None):
        page.get_by_label("Same sign as").fill("Coast")
        page.keyboard.press("Enter")
        expect(page.locator(".shared")).to_have_text("Also the sign of coast.")
        if last_key:
            press(page, last_key)
            expect(page.locator(".shared")).to_be_hidden()
    assert {line["reviewer"] for line in saved(awkward)} == {HOSTILE_WORD}
    drive(awkward)
    signs, words = pd.read_csv(awkward / "results/lexicon.csv"), Corpus(awkward / "results").lexicon().words
    assert (len(signs), signs["gloss"][0], sorted(signs["words"][0].split(", "))) == (2, "COAST", ["Rain", "coast"])
    assert signs["count"][0] == words.query("word in ['Rain', 'coast']")["instances"].sum()
    assert (signs["notes"][0], signs["accepted"][0]) == (f"'{HOSTILE_TEXT}", 1)


@pytest.mark.slow
def test_searching_again_gives_what_the_next_run_does(page, awkward):
    press(page, "r", "a")
    page.keyboard.press("f")
    expect(page.locator("#saved")).to_contain_text("Searched again")
    found = page.evaluate(
        "state.cards.filter((one) => !one.spot && !one.review).map((one) => [...one.at, one.confidence])"
    )
    before = rain(awkward)
    drive(awkward)
    columns = ["broadcast", "start", "end", "confidence"]
    assert sorted(found) == sorted(rain(awkward).query("review == ''")[columns].to_numpy().tolist())
    assert not set(map(tuple, found)) <= set(map(tuple, before[columns].to_numpy()))


def test_the_queue_goes_through_the_words_and_shows_progress(context, workbench, awkward):
    page = context.new_page()
    page.goto(workbench)
    page.get_by_role("link", name="Queue", exact=True).click()
    for done, key in enumerate("aarr", 1):
        expect(page.locator("#asked figure")).to_be_focused()
        press(page, key)
        expect(page.locator("#progress")).to_contain_text(f"{done} of")
    press(page, "u")
    lines = saved(awkward)
    assert page.locator("#asked figure").evaluate("(card) => card.instance.origin") == lines[3]["origin"]
    assert (len({line["word"] for line in lines[:4]}) > 1, lines[0]["reviewer"]) == (True, "ana")
    page.get_by_role("link", name="Lexicon").click()
    total = len(Corpus(awkward / "results").lexicon().instances)
    expect(page.locator("#progress")).to_contain_text(f"3 of {total} instances reviewed")
