"""Open a media file, and nothing but that file."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from signmine.errors import InputError

# FFmpeg goes by a file's content, and playlists such as HLS or concat would have it open other files or URLs.
FORMATS = "mov,matroska,mpegts,mpeg,mxf,avi"
STILLS = {"png", "mjpeg", "bmp", "gif"}
LONGEST = 12 * 3600  # seconds


@contextmanager
def open_media(path: Path, part: tuple[int, int] | None = None) -> Iterator[InputContainer]:
    """`part` is a range of bytes. Faults that FFmpeg can't get past become messages."""
    url = f"file:{path.absolute()}"
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "file,subfile"}
    try:
        url = f"subfile,,start,{part[0]},end,{part[1]},,:{url}" if part else url
        with av.open(url, container_options=options) as container:
            yield container
    except av.FFmpegError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # of a clip that is being cut from it
            raise
        raise InputError(path, f"can't be read as a video ({error.strerror}). Is it whole?") from error


def main_picture(path: Path, container: InputContainer) -> av.VideoStream:
    """The programme, and not a cover image."""
    if not (streams := pictures_in(container)):
        raise InputError(path, "holds no video")
    return max(streams, key=lambda stream: stream.cctx.width * stream.cctx.height)


def pictures_in(container: InputContainer) -> list[av.VideoStream]:
    """Stills count only where there is nothing else."""
    streams = [s for s in container.streams.video if s.codec_context and not s.disposition & Disposition.attached_pic]
    return [stream for stream in streams if stream.cctx.name not in STILLS] or streams


def read_tag(owner: InputContainer | av.stream.Stream, name: str) -> str:
    """Empty if there is none. Bytes that are not UTF-8 are left out: PyAV gives surrogates, which can't be stored."""
    tags = {key.lower(): text for key, text in owner.metadata.items()}  # Matroska's are in capitals
    return tags.get(name, "").encode(errors="ignore").decode()


def packets(container: InputContainer, stream: av.stream.Stream) -> Iterator[av.Packet]:
    """One at a time, so that an abandoned iterator holds none back. The last is empty, unless the file breaks off."""
    faults = 0
    while faults < 100:
        try:
            packet = next(container.demux(stream), None)
        except av.InvalidDataError:
            faults += 1
            continue
        if packet is None:
            return
        faults = 0
        yield packet
        if not packet.size and packet.dts is None:
            return


def check_length(path: Path, seconds: float) -> float:
    if seconds > LONGEST:
        raise InputError(path, f"is {seconds / 3600:.1f} hours long, and the limit is {LONGEST // 3600}. Split it.")
    return seconds
