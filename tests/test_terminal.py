from io import StringIO

import pytest

from signmine.pipeline.steps import DESCRIBING, LEARNING, MINING, READING, TRACKING
from signmine.pipeline.terminal import Display, Effort


def display_of(*efforts):
    display = Display(stream := StringIO(), 0)
    display.efforts += efforts
    return display, stream


def test_a_stage_lasts_through_a_checkpoint_although_later_jobs_are_planned():
    display, stream = display_of(basis := Effort(LEARNING, 1, 0), Effort(MINING, 1))
    display.update(0)
    basis.share = 1
    display.update(1)
    assert stream.getvalue() == ""
    display.efforts += [Effort(LEARNING, 5, 1), Effort(DESCRIBING, 2, 0)]
    display.update(7)
    assert stream.getvalue() == "Learning the corpus model: done in 0:07\n"


def test_the_time_left_follows_the_pace_and_weighs_jobs_by_their_effort():
    display, _ = display_of(long := Effort(TRACKING, 90), short := Effort(TRACKING, 10, 0))
    display.update(100)
    assert display.seconds_left(101) is None
    short.share, long.share = 1, 1 / 9
    assert display.seconds_left(110) == pytest.approx(40)


def test_output_to_a_file_has_plain_lines():
    display, stream = display_of(cues := Effort(READING, 1, 0), track := Effort(TRACKING, 1))
    display.update(0)
    cues.share, track.share = 1, 0
    display.update(2)
    track.share = 0.25
    display.update(63)
    display.close(64)
    assert stream.getvalue() == "Reading the subtitles: done in 0:02\nTracking: 25%, about 3:04 left\n"
