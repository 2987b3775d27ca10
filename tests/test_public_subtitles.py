"""Other projects' test files. The expected cues were worked out from each file and its format's rules."""

import pytest

from signmine.errors import InputError
from signmine.text.subtitles import read_cues

STL, TIMING = "ttconv/stl/sandflow", "imsc-tests/imsc1/ttml/timing"
APPEAR = "This text must appear at 10 seconds and"
SCC = 0.6  # seconds; a line of SCC takes a frame for each pair of letters, and shows as they come
EXPECTED = [  # the file, the number of a cue in it, and that cue
    (f"{STL}/br_new_colors.stl", 0, 0.04, 3, "Blue On Yellow Yellow On Blue"),
    (f"{STL}/br_style_reset.stl", 0, 0.04, 3, "Blue On Yellow White On Black"),
    (f"{STL}/contained_tti.stl", 1, 3, 5, "Subtitle Two"),
    (f"{STL}/two_contained_tti.stl", 2, 6, 8, "Subtitle Three"),
    (f"{STL}/overlapping_tti.stl", 1, 3, 7, "Subtitle Two"),
    (f"{STL}/cumulative_set.stl", 4, 5, 7, "4"),
    (f"{STL}/multi_tti_subtitle.stl", 0, 0.92, 2.92, "Foo Bar Baz"),
    (f"{STL}/setting_background_before_startbox.stl", 0, 0.92, 2.92, "Background is yellow."),
    (f"{STL}/test_tcp_processing.stl", 0, 0, 1.96, "Start of the program."),
    (f"{STL}/vp18_3_lines.stl", 0, 0.04, 3, "This is row 18"),
    ("ttconv/stl/irt/requirement-0056-001_modified.stl", 3, 9, 10, "Subtitle 4 Group 3"),
    ("ttconv/stl/irt/requirement-0061-001.stl", 0, 0, 2, "Test Subtitle"),
    ("ttconv/scc/mix-rows-roll-up.scc", 1, 2.77, 4.57, "I'M KEVIN CUNNING AND AT"),
    ("ttconv/scc/paint-on.scc", 2, 176.18, 177.01, "Pellentesque interdum lacinia sollicitudin."),
    ("ttconv/scc/pop-on.scc", 1, 4295.32 + 1.1, 4297.76, "Test ½ Caption Test test Captions"),
    ("ttconv/srt/extended-tags.srt", 0, 136.612, 139.376, "Hello my name is Bob"),
    ("webvtt-py/one_caption.srt", 0, 0.5, 7, "Caption text #1"),
    ("webvtt-py/cue_tags.vtt", 1, 18.5, 20.5, "Like a big-a pizza pie"),
    ("webvtt-py/styles.vtt", 0, 0, 10, "- Hello world."),
    ("webvtt-py/youtube_dl.vtt", 1, 286.47, 304.08, "what"),
    (f"{TIMING}/BasicTiming001.ttml", 0, 10, 20, f"{APPEAR} be remain visible to 20 seconds."),
    (f"{TIMING}/BasicTiming002.ttml", 0, 10, 20, f"{APPEAR} remain visible to 20 seconds"),
    (f"{TIMING}/TimeExpressions001.ttml", 1, 1.2, 73.2, "1.2m = 72s"),
    (
        f"{TIMING}/BasicTiming005.ttml", 0, 0, 15,
        "This text must start to appear at 1 seconds and fade in to 10 seconds then fade out to 15 seconds",
    ),
    ("pysubs2/ttml_example.ttml", 0, 0.76, 3.45, "It seems a paradox, does it not,"),
    ("pysubs2/ttml_example.ass", 1, 5, 10, "that the image formed on the Retina should be inverted?"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "number", "start", "end", "text"), EXPECTED)
def test_text_and_times(shared_data, name, number, start, end, text):
    cue = read_cues(shared_data / "subtitles" / name).iloc[number]
    assert cue["text"] == text
    assert [cue["start"], cue["end"]] == pytest.approx([start, end], abs=SCC if name.endswith(".scc") else 0.001)


def test_every_file_is_read_or_refused_by_name(shared_data):
    read = 0
    for path in (shared_data / "subtitles").rglob("*.*"):
        try:
            read += len(read_cues(path)) > 0
        except InputError as error:
            assert path.name in str(error)
    assert read > 200
