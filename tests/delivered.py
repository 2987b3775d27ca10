"""Files as broadcasters deliver them, made on the spot."""

from fractions import Fraction

import av
import numpy as np
from av.stream import Disposition

FASTEST = {"libx264": {"preset": "ultrafast"}, "libvpx": {"deadline": "realtime", "cpu-used": "8"}}


def encode(path, pictures, rate=25, codec="libx264", *, times=None, first=0, pixels="yuv420p", **more):
    """`more` may hold `aspect`, `rotation`, `mirrored`, `interlaced`, `cover`, `tags`, `options` and `settings`."""
    with av.open(str(path), "w", container_options=more.get("settings", {})) as container:
        container.metadata.update(more.get("tags", {}))
        if more.get("cover"):
            cover = container.add_stream("mjpeg", rate=1, width=640, height=640, pix_fmt="yuvj420p")
            cover.disposition = Disposition.attached_pic if path.suffix == ".mp4" else Disposition(0)
        options = {"g": "12", "bf": "2", "b": "4M"} | FASTEST.get(codec, {})
        options |= {"flags": "+ildct+ilme"} if more.get("interlaced") else {}
        stream = container.add_stream(codec, rate=Fraction(rate), options=options | more.get("options", {}))
        stream.cctx.pix_fmt = pixels
        stream.codec_context.sample_aspect_ratio = more.get("aspect", Fraction(1))
        if "rotation" in more:
            stream.set_display_rotation(more["rotation"], hflip=more.get("mirrored", False))
        for number, picture in enumerate(pictures):
            if not number:
                stream.cctx.height, stream.cctx.width = picture.shape[:2]
                if more.get("cover"):
                    container.mux(cover.encode(av.VideoFrame(640, 640, "yuvj420p")) + cover.encode())
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
            frame.pts = round((first + (times[number] if times else number / rate)) * rate)
            frame.time_base = 1 / Fraction(rate)
            for woven in _as_fields(frame) if more.get("interlaced") else [frame]:
                container.mux(stream.encode(woven))
        container.mux(stream.encode())
    return path


def _as_fields(frame):
    graph = av.filter.Graph()
    source = graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=frame.time_base)
    graph.link_nodes(source, graph.add("setfield", "tff"), graph.add("buffersink")).configure()
    graph.vpush(frame)
    yield graph.vpull()


def add_tracks(source, path, tracks):
    """Copy a video, with a subtitle track for each (subtitle file, language)."""
    with av.open(str(source)) as video, av.open(str(path), "w") as container:
        inputs = [(video, "und"), *((av.open(str(file)), language) for file, language in tracks)]
        streams = [container.add_stream_from_template(own.streams[0]) for own, _ in inputs]
        for (_, language), stream in zip(inputs, streams, strict=True):
            stream.metadata["language"] = language
        for (own, _), stream in zip(inputs, streams, strict=True):
            for packet in own.demux(own.streams[0]):
                if packet.size:
                    packet.stream = stream
                    container.mux(packet)
    return path


def add_raw_track(source, path, codec, payload):
    """Copy a video, with a track that holds one packet from 1 to 3 s."""
    with av.open(str(source)) as video, av.open(str(path), "w") as container:
        copy, track = container.add_stream_from_template(video.streams[0]), container.add_mux_stream(codec)
        packet = av.Packet(payload)
        packet.pts, packet.dts, packet.duration, packet.time_base, packet.stream = 1, 1, 2, Fraction(1), track
        container.mux(packet)
        for packet in video.demux(video.streams[0]):
            if packet.size:
                packet.stream = copy
                container.mux(packet)
    return path


def write_stl(path, cues, programme_start="00000000"):
    """EBU Tech 3264, at 25 frames a second. Text is bytes of ISO 6937."""

    def timecode(seconds):
        frames = round(seconds * 25)
        return bytes([frames // 90_000, frames // 1500 % 60, frames // 25 % 60, frames % 25])

    blocks = []
    for number, (start, end, text) in enumerate(cues):
        for part, first in enumerate(range(0, len(text), 112)):
            place = number.to_bytes(2, "little") + bytes([part if first + 112 < len(text) else 255, 0])
            times = timecode(start) + timecode(end)
            blocks.append(b"\0" + place + times + b"\x14\2\0" + text[first : first + 112].ljust(112, b"\x8f"))
    header = bytearray(b" " * 1024)
    header[:16], header[238:256] = b"850STL25.0110009", b"%05d%05d00140231" % (len(blocks), len(cues))
    header[256:264] = programme_start.encode()
    path.write_bytes(bytes(header) + b"".join(blocks))
    return path
