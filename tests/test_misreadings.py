"""Files that could be misread in silence. Each gives the right values, or a message."""

from xml.etree import ElementTree

import av
import numpy as np
import pytest
from makers import write_counter_video, write_pose
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import PoseHeader, PoseHeaderDimensions
from pose_format.utils.cocowholebody133_header import cocowholebody_components
from test_subtitles import rows, said, webvtt

from signmine import tables
from signmine.errors import InputError
from signmine.lexicon.exports import Setting, Source, eaf
from signmine.lexicon.exports.outbox import Outbox
from signmine.lexicon.truth import read_truth
from signmine.pipeline.samples import survey
from signmine.signals import LEFT, Body, Joints
from signmine.text.subtitles import read_cues
from signmine.vision.measuring import measure
from signmine.vision.picture import Picture
from signmine.vision.posefile import PoseFile
from signmine.vision.video import open_video


def srt(*lines):
    return "".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{line}\n\n" for n, line in enumerate(lines, 1))


@pytest.mark.parametrize(("language", "line"), [("en", "It’s dry"), ("de", "Schöne Grüße"), ("ru", "Завтра дождь")])
def test_a_stray_byte_in_utf8_is_named_and_a_setting_overrules_it(tmp_path, language, line):
    (path := tmp_path / "a.srt").write_bytes(srt(line, "cafe").encode().replace(b"cafe", b"caf\xe9"))
    with pytest.raises(InputError, match=r"a\.srt: is partly UTF-8.* line 7\..*`encoding`"):
        read_cues(path, language)
    assert read_cues(path, language, encoding="utf-8")["text"].tolist() == [line, "caf\ufffd"]


@pytest.mark.parametrize("encoding", ["cp1250", "iso8859-2", "utf-16-le", "utf-8"])
@pytest.mark.parametrize(
    ("language", "line"),
    [("pl", "Jutro będzie śnieg, a później słońce."), ("cs", "Zítra bude sněžit. Šťastnou cestu!")],
)
def test_central_european_encodings_are_told_apart(tmp_path, language, line, encoding):
    (path := tmp_path / "a.srt").write_text(srt(line), encoding=encoding)
    assert read_cues(path, language)["text"].tolist() == [line]
    assert read_cues(path, "en", encoding="cp1250" if "utf" in encoding else encoding)["text"].tolist() == [line]


def ttml(folder, *times, namespace="http://www.w3.org/ns/ttml"):
    cues = "".join(f"<p begin='{begin}' end='{end}'>Rain {n}</p>" for n, (begin, end) in enumerate(times))
    head = f"<tt xmlns='{namespace}' xmlns:p='{namespace}#parameter' p:frameRate='20'>"
    (folder / "a.ttml").write_text(f"{head}<body><div>{cues}</div></body></tt>")
    return folder / "a.ttml"


@pytest.mark.parametrize(
    "begin", ["00:01:04;10", "0:01:04:10", "0:01:04.5", "1:04.500", "64.5", "64,5", " 64.5s", "00:01:04:500", "1290f"]
)
@pytest.mark.parametrize("namespace", ["http://www.w3.org/ns/ttml", "http://www.w3.org/2006/10/ttaf1"])
def test_ttml_times_as_tools_write_them(tmp_path, begin, namespace):
    assert rows(read_cues(ttml(tmp_path, (begin, "70s"), namespace=namespace))) == [[64.5, 70, "Rain 0"]]


def test_a_ttml_cue_whose_time_cannot_be_read_is_left_out_and_counted(tmp_path):
    warnings, path = [], ttml(tmp_path, ("soon", "9s"), ("00:75:00:00", "9s"), ("5s", "6s"))
    assert rows(read_cues(path, warn=warnings.append)) == [[5, 6, "Rain 2"]]
    assert warnings == ["2 cues with malformed times left out"]


@pytest.mark.parametrize("first", [900_000, 2**33 - 90_000])
@pytest.mark.parametrize("own_clocks", [True, False])
def test_joined_hls_segments_keep_their_times(tmp_path, first, own_clocks):
    segments = []
    for start in (0, 20, 40):
        ticks, local = ((first + 90_000 * start) % 2**33, 0) if own_clocks else (first, start)
        cue = f"00:{local + 1:02}.000 --> 00:{local + 3:02}.000\nRain {start}"
        segments.append(f"WEBVTT\nX-TIMESTAMP-MAP=LOCAL:00:00:00.000,MPEGTS:{ticks}\n\n{cue}\n")
    (tmp_path / "a.vtt").write_text("".join(segments))
    assert rows(read_cues(tmp_path / "a.vtt")) == [[start + 1, start + 3, f"Rain {start}"] for start in (0, 20, 40)]


def test_sbv_is_read(tmp_path):
    (tmp_path / "a.sbv").write_text("0:00:01.000,0:00:03.000\nRain[br]comes.\n\n0:01:04.500,0:01:05.000\nSnow\n")
    assert rows(read_cues(tmp_path / "a.sbv")) == [[1, 3, "Rain comes."], [64.5, 65, "Snow"]]


def test_dialogue_in_capitals_is_kept_among_labels_and_in_a_live_part(tmp_path):
    def words(*texts):
        return said(read_cues(webvtt(tmp_path, *[(9 * n, 9 * n + 1, text) for n, text in enumerate(texts)])))

    assert words("[ Applause ]", "MORE RAIN.", ">> Reporter: SNOW TOO.", "[ Laughter ]") == "more rain snow too"
    prepared, live = [f"Line {n}." for n in range(12)], ["RAIN COMES.", "WIND TURNS.", "SNOW FALLS.", "FOG LIFTS."]
    assert words("APPLAUSE", *prepared, *live).endswith("11 rain comes wind turns snow falls fog lifts")
    assert words("APPLAUSE", *prepared, *live).startswith("line 0")


@pytest.mark.parametrize(
    "text",
    [
        "heavy<br>rain",
        "heavy<BR />rain",
        r"heavy\Nrain",
        r"heavy\hrain",
        "heavy&nbsp;rain",
        '<font color="red">heavy</font><font color="blue">rain</font>',
        "<c.red>heavy</c><c.blue>rain</c>",
        "<v Ann>heavy</v><v Bob>rain",
        "<b>h</b>eavy r<i>ai</i>n",
        "&lt;i&gt;heavy rain&lt;/i&gt;",
        r"{\an8}heavy {y:i}rain",
        "<ruby>heavy<rp>(</rp><rt.small>hevi</rt><rp>)</rp></ruby> <ruby>rain<rt>rein</ruby>",
    ],
)
def test_markup_neither_joins_words_nor_leaves_one_behind(tmp_path, text):
    (tmp_path / "a.srt").write_text(srt(text))
    for path in (tmp_path / "a.srt", webvtt(tmp_path, (1, 2, text))):
        assert read_cues(path)["text"].tolist() == ["heavy rain"]


def paired(folder, *names, language="de"):
    for name in ("News [x1].pose", *names):
        (folder / name).touch()
    found = survey(folder, language)
    return found.faults["News [x1]"].cause if found.faults else found.broadcasts["News [x1]"].subtitles.name


@pytest.mark.parametrize(
    "marks",
    [".de", ".de-DE", ".de-orig", ".ger", ".German", ".default.de", ".2.deu.sdh", "_de", "-de", ".de-nP7-2Pu", ""],
)
def test_full_subtitles_go_before_forced_ones_under_any_name(tmp_path, marks):
    others = [f"News [x1].{other}.vtt" for other in ("de-forced", "de.forced", "forced", "en", "part2.de")]
    assert paired(tmp_path, f"news [x1]{marks}.srt", *others) == f"news [x1]{marks}.srt"


@pytest.mark.parametrize(
    ("file", "cause"), [("de.json3", "in a format that signmine reads"), ("de.forced.srt", "leave out most")]
)
def test_subtitles_that_will_not_do_are_named(tmp_path, file, cause):
    message = paired(tmp_path, f"News [x1].{file}")
    assert cause in message
    assert f"News [x1].{file}" in message


def test_a_picture_that_starts_late_shifts_neither_subtitles_nor_elan(tmp_path):
    (side := tmp_path / "a.srt").write_text(srt("[Music]", "[Music]", "Rain"))
    write_counter_video(tmp_path / "late.mkv", 75, first=50)
    with av.open(str(tmp_path / "late.mkv")) as source, av.open(str(video := tmp_path / "Früh 100%41.mkv"), "w") as out:
        picture, sound = out.add_stream_from_template(source.streams.video[0]), out.add_stream("pcm_s16le", 8000)
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), "s16", "mono")
        silence.sample_rate, silence.pts = 8000, 0
        out.mux(sound.encode(silence))
        for packet in (packet for packet in source.demux() if packet.size):
            packet.stream = picture
            out.mux(packet)
    extent = measure(video, None)
    cues = read_cues(side, seconds=extent.seconds, lead=extent.lead)
    assert (extent.lead, rows(cues)) == (2, [[1, 1.9, "Rain"]])

    tables.write(tmp_path / "cues.parquet", tables.CUES, cues)
    signs = cues.assign(
        word="rain", confidence=1, variant=1, gloss="", review="", reviewer="", note="", origin_start=1, origin_end=2
    )
    source = Source("a", signs, video, None, (0, 0), str(tmp_path / "cues.parquet"), "", lead=extent.lead)
    eaf.write(Outbox(tmp_path / "elan", "eaf"), [source], Setting(["rain"], ["a"]))
    root = ElementTree.parse(path := tmp_path / "elan/a.eaf")
    media = root.find(".//MEDIA_DESCRIPTOR").attrib
    assert int(root.find(".//TIME_SLOT").get("TIME_VALUE")) + int(media["TIME_ORIGIN"]) == 3000
    assert media["MEDIA_URL"] == f"file://{video}"
    truth = read_truth(path, ["rain"], {video.stem: 3}, ["signs"], leads={video.stem: 2})
    assert truth[["start", "end"]].to_numpy().tolist() == [[1, 1.9]]


def test_of_several_channels_the_one_that_is_read_is_named(tmp_path):
    with av.open(str(tmp_path / "a.ts"), "w") as container:
        streams = [container.add_stream("mpeg2video", 25, width=side, height=side) for side in (32, 64)]
        for frame in range(12):
            for stream in streams:
                picture = av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8), format="rgb24")
                picture.pts = frame
                container.mux(stream.encode(picture))
    (remark,) = measure(tmp_path / "a.ts", None).problems
    assert remark.startswith("holds 2 channels or pictures, and the largest, stream 1 of 64×64, is read")


@pytest.mark.parametrize(("size", "yuv"), [((1280, 720), (63, 102, 240)), ((720, 576), (81, 90, 240))])
def test_colours_without_a_tag_are_read_as_players_do(tmp_path, size, yuv):
    """Pure red, by BT.709 and by BT.601."""
    with av.open(str(tmp_path / "a.mkv"), "w") as container:
        stream = container.add_stream("ffv1", 25, width=size[0], height=size[1])
        frame = av.VideoFrame(*size, "yuv420p")
        for plane, value in zip(frame.planes, yuv, strict=True):
            plane.update(bytes([value]) * plane.buffer_size)
        container.mux([*stream.encode(frame), *stream.encode()])
    with open_video(tmp_path / "a.mkv") as video:
        assert Picture(next(video.frames())).rgb[9, 9] == pytest.approx([255, 0, 0], abs=3)


def test_a_pose_file_must_last_as_long_as_its_video(tmp_path):
    write_counter_video(video := tmp_path / "a.mp4", 60, rate=1)
    write_pose(pose := tmp_path / "a.pose", Joints.unseen(750))
    with pytest.raises(InputError, match=r"a\.pose: lasts 0:30 at 25 frames a second and a\.mp4 1:00"):
        measure(video, pose)
    write_pose(pose, Joints.unseen(1798), fps=29)  # as version 0.1 stores 29.97
    assert measure(video, pose).seconds == pytest.approx(60, abs=0.02)


def test_coco_wholebody_points_are_read(tmp_path):
    points = np.tile(10 * np.arange(133, dtype="f")[:, None], (3, 1, 1, 2))
    header = PoseHeader(0.2, PoseHeaderDimensions(1920, 1920, 0), cocowholebody_components())
    with (tmp_path / "a.pose").open("wb") as file:
        Pose(header, NumPyPoseBody(25, points, np.ones((3, 1, 133), "f"))).write(file)
    joints = PoseFile(tmp_path / "a.pose").joints()
    assert joints.body[0, [Body.NOSE, Body.LEFT_SHOULDER, Body.RIGHT_WRIST], 0].tolist() == [0, 50, 100]
    assert joints.hands[0, LEFT, [0, 20], 0].tolist() == [910, 1110]
    assert joints.face[0, 2, 0] == 10 * (23 + 48)


@pytest.mark.parametrize(
    ("name", "start", "yes", "no", "blank"),
    [
        ("007", "1000", "1", "0", ""),
        ("7.0", "1000.0", "1.0", "0.0", "nan"),
        ("7", "1e+03", "TRUE", "FALSE", "NA"),
        ("7", "1,00E+03", "WAHR", "FALSCH", "#N/A"),
        ("007", "16:40", "T", "F", "<NA>"),
    ],
)
def test_numbers_and_yes_or_no_mean_the_same_from_any_program(tmp_path, name, start, yes, no, blank):
    lines = [f"{word};{name};{start};1001;{flag}" for word, flag in (("fog", yes), ("rain", no), ("sun", blank))]
    (tmp_path / "t.csv").write_text("\n".join(["word;broadcast;start;end;subtitled", *lines]))
    truth = read_truth(tmp_path / "t.csv", ["fog", "rain", "sun"], {"007": 2000, "70": 2000}, [])
    assert truth.to_numpy().tolist() == [
        [word, "007", 1000, 1001, flag] for word, flag in (("fog", True), ("rain", False), ("sun", None))
    ]


@pytest.mark.parametrize(
    ("region", "blank"), [("c(0.05, 0, 1, 1)", "NA"), ("[0.05 0. 1. 1.]", "nan"), ("5e-02 0 1 1", "")]
)
def test_a_sample_sheet_from_r_or_pandas(tmp_path, region, blank):
    (tmp_path / "a.mp4").touch()
    (tmp_path / "s.csv").write_text(f'"",broadcast,video,pose,region\n1,a,a.mp4,{blank},"{region}"\n')
    broadcast = survey(tmp_path / "s.csv", "en").broadcasts["a"]
    assert (broadcast.pose, broadcast.region) == (None, [0.05, 0, 1, 1])
