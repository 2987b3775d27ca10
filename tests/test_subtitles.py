import pytest
from delivered import add_raw_track, add_tracks, encode, write_stl
from hypothesis import given
from hypothesis import strategies as st
from numpy import uint8, zeros

from signmine.errors import InputError
from signmine.reading import text as files
from signmine.text.captions import Caption
from signmine.text.rolling import unroll
from signmine.text.subtitles import read_cues
from signmine.vision.measuring import measure

CUES = [[1.0, 2.4, "It’s snowing!"], [65.2, 67.0, "Fish & chips, at the café."]]
TEXTS = {
    "a.vtt": """WEBVTT

NOTE not a cue

second
00:01:05.200 --> 00:01:07.000 line:90%

<v Ann>Fish &amp; chips,


at the <i>café</i>.

00:01.000 --> 00:02.400
It’s snowing!

00:03.000 --> 00:04.000
""",
    "a.SRT": """
1
00:00:01,000 --> 00:00:02,400
It’s snowing!


2
00:01:05,200 --> 00:01:07,000

{\\an8}Fish & chips,
at the <font color="red">café</font>.
""",
    "a.ass": """[Script Info]
ScriptType: v4.00+
[V4+ Styles]
[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:01:05.20,0:01:07.00,Default,Ann,0,0,0,,{\\i1}Fish & chips,\\Nat the café.
Comment: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,Check this
Dialogue: 0,0:00:01.00,0:00:02.40,Default,,0,0,0,,It’s snowing!
""",
}
TTML = """<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter" ttp:frameRate="25"
 xmlns:m="urn:ebu:tt:metadata" xml:lang="en"><head><metadata><m:documentMetadata>
<m:documentStartOfProgramme>{header}</m:documentStartOfProgramme></m:documentMetadata></metadata></head><body><div>
<p begin="00:00:00:00" end="00:00:00:08">Episode 12, subtitled 2024</p>
<p begin="10:00:01:00" end="10:00:02:10">It’s <span>snowing</span>!</p>
<p begin="10:01:05:05" end="10:01:07:00">Fish &amp; chips,<br/>at the café.</p></div></body></tt>"""


def rows(cues):
    return cues[["start", "end", "text"]].to_numpy().tolist()


def webvtt(folder, *cues):
    blocks = [
        f"00:{start // 60:02.0f}:{start % 60:06.3f} --> 00:{end // 60:02.0f}:{end % 60:06.3f}\n{text}"
        for start, end, text in cues
    ]
    (folder / "a.vtt").write_text("\n\n".join(["WEBVTT", *blocks]))
    return folder / "a.vtt"


def said(cues):
    return " ".join(form for forms in cues["forms"] for form in forms)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", TEXTS)
def test_subtitles_become_ordered_cues(tmp_path, name, encoding, newline):
    (tmp_path / name).write_text(TEXTS[name], encoding=encoding, newline=newline)
    cues = read_cues(tmp_path / name)
    assert rows(cues) == CUES
    assert cues["forms"][0] == ["it's", "snowing"]


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [
        ("fr", "cp1252", "Où est le cœur de l’été ? À Noël, déjà."),
        ("pt", "cp1252", "Não há condições, irmão."),
        ("pl", "cp1250", "Jutro będzie śnieg, a później mgła i słońce."),
        ("ru", "cp1251", "Завтра будет дождь и сильный ветер."),
        ("tr", "cp1254", "Yarın İstanbul'da yağmur yağışı var."),
        ("ar", "cp1256", "غدا سيكون الطقس ممطرا"),
    ],
)
def test_legacy_encodings(tmp_path, language, encoding, text):
    (tmp_path / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n", encoding=encoding)
    assert rows(read_cues(tmp_path / "a.srt", language)) == [[1, 2, text]]


@pytest.mark.parametrize("header", ["10:00:00:00", "00:00:00:00", "01:00:00:00", "10:30:00:00", ""])
def test_a_programme_that_starts_at_ten_whatever_the_header_says(tmp_path, header):
    (tmp_path / "a.xml").write_text(TTML.format(header=header))
    assert rows(read_cues(tmp_path / "a.xml", seconds=120)) == CUES
    cues = [(0, 0.3, b"Episode 12"), (36_001, 36_002.4, b"It\xb9s snowing!")]
    cues.append((36_065.2, 36_067, b"Fish &\x03chips,\x8aat the caf\xc2e."))
    assert rows(read_cues(write_stl(tmp_path / "a.stl", cues, header.replace(":", "").ljust(8)), seconds=120)) == CUES


def test_the_videos_timecode_goes_before_the_whole_hour(tmp_path):
    (tmp_path / "a.ttml").write_text(TTML.format(header="10:00:00:00"))
    extent = measure(encode(tmp_path / "a.mov", zeros((2, 16, 16, 3), uint8), tags={"timecode": "09:59:30:00"}), None)
    assert read_cues(tmp_path / "a.ttml", seconds=120, timecode=extent.timecode)["start"].tolist() == [31, 95.2]


@pytest.mark.parametrize(("separator", "start"), [(":", 60.06), (";", 60)])
def test_scc_starts_at_one_hour_of_its_own_timecode(tmp_path, separator, start):
    lines = [f"01:01:00{separator}02\t9420 9420 9470 9470 c849 942f 942f", f"01:01:03{separator}00\t942c 942c"]
    (tmp_path / "a.scc").write_text("\n\n".join(["Scenarist_SCC V1.0", *lines]))
    assert rows(read_cues(tmp_path / "a.scc", seconds=120)) == [
        [pytest.approx(start + 0.2, abs=0.15), pytest.approx(start + 3, abs=0.15), "HI"]
    ]


def test_cues_outside_the_video_are_reported(tmp_path):
    path, warnings = webvtt(tmp_path, (100, 101, "one"), (300, 301, "two")), []
    assert rows(read_cues(path, seconds=200, warn=warnings.append)) == [[100, 101, "one"]]
    assert warnings == ["1 cue after the recording's end at 3:20 left out"]
    with pytest.raises(InputError, match="first cue is at 1:40, but the recording is only 0:30 long"):
        read_cues(path, seconds=30)


def test_automatic_captions_count_each_word_once_at_its_own_time(tmp_path):
    path = webvtt(
        tmp_path,
        (1, 3, " \nheavy<00:00:01.400><c> rain</c><00:00:02.600><c> is</c>"),
        (3, 3.01, "heavy rain is\n "),
        (3.01, 5, "heavy rain is\ncoming<00:00:04.500><c> rain</c>"),
        (5, 5.01, "coming rain\n "),
        (5.01, 6, "coming rain\nagain"),
    )
    cues = read_cues(path)
    assert cues["text"].tolist() == ["heavy rain is", "coming rain", "again"]
    assert [*cues["times"][0], *cues["times"][1]] == pytest.approx([1.2, 1.8, 2.8, 3.41, 4.75], abs=0.02)


def test_live_captions_that_grow_word_by_word(tmp_path):
    screens = [
        "the",
        "the storm",
        "the storm has",
        "the storm has\npassed",
        "the storm has\npassed us",
        "passed us\nby",
    ]
    cues = read_cues(webvtt(tmp_path, *[(second, second + 1, text) for second, text in enumerate(screens)]))
    assert rows(cues) == [[0, 3, "the storm has"], [3, 5, "passed us"], [5, 6, "by"]]
    assert cues["times"][0] == pytest.approx([0.4, 1.4, 2.4])


@given(st.lists(st.integers(1, 4), min_size=3, max_size=12), st.integers(2, 4))
def test_roll_up_of_any_height_gives_each_line_once(lengths, height):
    lines = [" ".join(f"w{line}x{word}" for word in range(length)) for line, length in enumerate(lengths)]
    screens = [Caption(n, n + 1, "\n".join(lines[max(n + 1 - height, 0) : n + 1])) for n in range(len(lines))]
    assert [cue.text.strip() for cue in unroll(screens)] == lines


def test_speech_that_repeats_itself_and_overlapping_cues_stay(tmp_path):
    cues = [(0, 1, "No"), (1, 2, "No more"), (4, 9, "Look at that"), (5, 6, "Where?"), (20, 21, "Look at that")]
    assert rows(read_cues(webvtt(tmp_path, *cues))) == [list(cue) for cue in cues]


def test_speakers_and_sounds_are_not_words(tmp_path):
    texts = ["[door slams]", "JOHN: Hello (laughs) there", ">> DR. LEE: Sit", "APPLAUSE", "♪ singing ♪", "* Musik *"]
    texts += ["Tomorrow: rain", "STOP!", "- Ann: one", "Ann: two\n- Ann: three"]
    cues = read_cues(webvtt(tmp_path, *[(2 * number, 2 * number + 1, text) for number, text in enumerate(texts)]))
    assert said(cues) == "hello there sit singing tomorrow rain stop one two three"
    assert said(read_cues(webvtt(tmp_path, (0, 1, "RAIN TODAY"), (2, 3, "ANN: AND SNOW")))) == "rain today and snow"


@pytest.fixture
def video(tmp_path):
    return encode(tmp_path / "plain.mkv", zeros((70, 16, 16, 3), uint8), rate=1, options={"bf": "0"})


def test_a_text_track_in_the_runs_language_is_taken(tmp_path, video):
    (tmp_path / "en.ass").write_text(TEXTS["a.ass"])
    (tmp_path / "de.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\n<i>Schnee</i>, ja\n")
    path = add_tracks(video, tmp_path / "a.mkv", [(tmp_path / "de.srt", "ger"), (tmp_path / "en.ass", "eng")])
    assert rows(read_cues(path, "en")) == CUES
    assert rows(read_cues(path, "de", origin=0.5)) == [[0.5, 1.5, "Schnee, ja"]]
    with pytest.raises(InputError, match="no subtitles in fr, only in de, en"):
        read_cues(path, "fr")
    with pytest.raises(InputError, match=r"has no subtitles\. Put plain\.vtt"):
        read_cues(video)


def test_tags_that_are_not_utf8_are_read_without_their_stray_bytes(tmp_path, video):
    (tmp_path / "en.ass").write_text(TEXTS["a.ass"])
    path = add_tracks(video, tmp_path / "a.mkv", [(tmp_path / "en.ass", "en\udce9")])
    assert b"en\xe9" in path.read_bytes()
    assert rows(read_cues(path, "en")) == CUES
    tags = {"timecode": "10:00:00:00\udce9"}
    assert measure(encode(tmp_path / "b.mkv", zeros((2, 16, 16, 3), uint8), tags=tags), None).timecode == "10:00:00:00"


def test_an_mp4s_own_text_track(tmp_path, video):
    path = add_raw_track(video, tmp_path / "a.mp4", "mov_text", b"\0\x0dFish, & caf\xc3\xa9")
    assert rows(read_cues(path)) == [[1, 3, "Fish, & café"]]


def test_teletext_is_refused_with_how_to_convert_it(tmp_path, video):
    with pytest.raises(InputError, match=r"teletext\. Convert them .* CCExtractor"):
        read_cues(add_raw_track(video, tmp_path / "a.ts", "dvb_teletext", b"\x10" + b"\xff" * 138))


def test_a_track_of_pictures_is_refused_with_how_to_convert_it(tmp_path, video):
    segments = [b"\x16\0\x0b" + bytes([0, 16, 0, 16, 16, 0, 0, 128, 0, 0, 0]), b"\x80\0\0"] * 4
    (tmp_path / "a.sup").write_bytes(b"".join(b"PG" + bytes(8) + segment for segment in segments))
    with pytest.raises(InputError, match=r"as pictures or teletext\. Convert them .* CCExtractor"):
        read_cues(add_tracks(video, tmp_path / "a.mkv", [(tmp_path / "a.sup", "eng")]))


@pytest.mark.parametrize("content", [b"", b"WEBVTT\n", b"just some prose", b"<a/>", bytes(range(256))])
@pytest.mark.parametrize("name", ["bad.vtt", "bad.srt", "bad.ass", "bad.ttml", "bad.stl", "bad.scc"])
def test_bad_subtitles_are_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        read_cues(tmp_path / name)


def test_entities_and_oversized_files_are_refused(tmp_path):
    (tmp_path / "a.ttml").write_text('<!DOCTYPE tt [<!ENTITY x SYSTEM "other.txt">]>' + TTML.format(header="&x;"))
    with pytest.raises(InputError, match="entities"):
        read_cues(tmp_path / "a.ttml")
    with (tmp_path / "a.srt").open("wb") as file:
        file.truncate(files.LARGEST + 1)
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_cues(tmp_path / "a.srt")


@pytest.mark.parametrize(
    ("screens", "gap", "expected"),
    [
        (["a b", "a b\nc d", "c d\ne f", "e f\ng h"], 0, "a b c d e f g h"),
        (["a b", "a b\nc d", "(music)", "c d\ne f", "e f\ng h"], 0, "a b c d e f g h"),
        (["a b", "a b\nc d", "c d\ne f", "e f\ng h"], 0.6, "a b c d e f g h"),
        (["a", "a b", "a b c", "a b c red", "a b c said so"], 0, "a b c red said so"),
        (
            ["go on then", "happy day to you", "happy day to you", "the end"],
            0,
            "go on then happy day to you happy day to you the end",
        ),
    ],
)
def test_rolling_with_pauses_sounds_and_corrections_and_songs_that_do_not_roll(tmp_path, screens, gap, expected):
    assert (
        said(read_cues(webvtt(tmp_path, *[(2 * n, 2 * n + 2 - gap, text) for n, text in enumerate(screens)])))
        == expected
    )


def test_speech_that_looks_like_a_label_or_a_sound_stays(tmp_path):
    texts = ["We spoke to\nUNESCO", "f**k this s**t", "- DOG BARKS.", *["The Problem: rain"] * 3]
    cues = read_cues(webvtt(tmp_path, *[(9 * number, 9 * number + 1, text) for number, text in enumerate(texts)]))
    assert said(cues) == "we spoke to unesco f k this s t" + " the problem rain" * 3
    assert said(read_cues(webvtt(tmp_path, (0, 1, "HE SAID: GO HOME")))) == "he said go home"


def test_words_are_not_spread_over_the_time_that_a_cue_is_left_up(tmp_path):
    assert read_cues(webvtt(tmp_path, (7, 40, "and wet")))["times"][0].max() < 10


def test_subtitles_timed_by_the_time_of_day_are_not_placed_in_silence(tmp_path):
    path = write_stl(tmp_path / "a.stl", [(66_605 + 60 * n, 66_607 + 60 * n, b"Cue %d" % n) for n in range(25)])
    with pytest.raises(InputError, match="first cue is at 18:30:05, and nothing says when the recording starts"):
        read_cues(path, seconds=2000)
    read_cues(path, seconds=3600, warn=(warnings := []).append)
    assert "taken to start at 18:00:00" in warnings[0]
