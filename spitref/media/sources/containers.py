"""Opening a video file so that it can do nothing but be decoded."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from spitref.media.errors import VideoError
from spitref.media.frames.frame import MAX_PIXELS

ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
)
"""av 18 refuses a video whose tags are not UTF-8 unless told this. Later ones need no telling."""

# Playlists (HLS, DASH, concat, SDP) name other files and addresses, so only self-contained
# formats are let in; and with no protocol allowed, those cannot open anything either.
_CONFINED = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,yuv4mpegpipe",
    "protocol_whitelist": "none",
}


@contextmanager
def open_video(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """The file and its main picture track."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or pipe"
            raise VideoError(f"{path} is {kind}, not a video file")
        if status.st_size == 0:
            raise VideoError(f"{path} is empty")
        # Opened here, since FFmpeg takes a colon in a name for a protocol.
        file = path.open("rb")
    except FileNotFoundError:
        raise VideoError(f"{path} does not exist") from None
    except OSError as error:
        raise VideoError(f"{path} cannot be read: {error.strerror}") from None
    with file:
        try:
            container = av.open(file, "r", container_options=_CONFINED, **ANY_TAGS)
        except (av.FFmpegError, OSError):
            file.seek(4)
            if file.read(4) == b"ftyp" and file.read(3) not in (b"hei", b"mif", b"avi"):
                raise VideoError(
                    f"{path} is damaged or was cut short, and its index is missing: copy it again"
                ) from None
            raise VideoError(f"{path} is not a video (MP4, MOV, MKV, WebM or AVI)") from None
        with container:
            yield container, main_picture(container, str(path))


def main_picture(container: InputContainer, name: str) -> av.VideoStream:
    """The largest picture track, leaving out cover art."""
    tracks = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not tracks:
        raise VideoError(f"{name} is not a video: it has no moving picture")
    known = [track for track in tracks if track.codec_context]
    if not known:
        raise VideoError(f"{name} uses a video codec that cannot be decoded")
    track = max(
        known, key=lambda s: (s.frames != 1, s.codec_context.width * s.codec_context.height)
    )
    codec = track.codec_context
    if codec.width * codec.height > MAX_PIXELS:
        raise VideoError(f"{name} is {codec.width}×{codec.height}, above the limit of 8K")
    codec.options = {"max_pixels": str(MAX_PIXELS)}
    return track


def main_sound(container: InputContainer) -> av.AudioStream | None:
    """The first sound track that can be decoded; phones add spatial ones that cannot."""
    return next((track for track in container.streams.audio if track.codec_context), None)


def stated_duration_s(container: InputContainer, track: av.VideoStream) -> float | None:
    """What the header claims, which a file that was cut short does not live up to."""
    if track.duration and track.time_base:
        return float(track.duration * track.time_base)
    return container.duration / av.time_base if container.duration else None
