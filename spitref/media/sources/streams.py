"""Network cameras, and phones that run a camera app."""

import errno
import time
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from spitref.media.errors import SourceError, VideoError
from spitref.media.frames.frame import Frame
from spitref.media.frames.jpeg import JpegFrame
from spitref.media.frames.planes import shifted
from spitref.media.sources.containers import ANY_TAGS, main_picture
from spitref.media.sources.decoding import Decoder
from spitref.media.sources.live import Connection, LiveSource

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "tcp", "udp")
TIMEOUT_S = 5.0
"""A stream that is silent for this long is dropped and opened again."""

_OPTIONS = {
    # No playlists and no files: the address that the user named is the only thing opened.
    "format_whitelist": "mpjpeg,mjpeg,jpeg_pipe,rtsp,mpegts,flv,live_flv,matroska,mov,h264,hevc",
    "protocol_whitelist": "http,https,tls,tcp,udp,rtp,rtmp,rtmps",
    "http_proxy": "none",
    # Over UDP a lost packet smears the picture until the next key frame.
    "rtsp_transport": "tcp",
    "analyzeduration": "500000",
    "fpsprobesize": "0",
}
_UNTIMED_FORMATS = ("mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc")
"""FFmpeg makes up 25 frames a second for these, so their frames are timed as they arrive."""


class Stream(LiveSource):
    def __init__(self, url: str, timeout_s: float = TIMEOUT_S) -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            raise SourceError("that is not a stream's address") from None
        if parts.scheme not in SCHEMES or not parts.hostname:
            raise SourceError(f"a stream's address starts with {', '.join(SCHEMES)}, then ://HOST")
        self._url = parts.scheme + url[len(parts.scheme) :]
        self._timeout_s = timeout_s
        # The name is shown and saved, so it leaves out any password or key.
        super().__init__(
            f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}", "stream"
        )

    def _connect(self) -> Connection:
        try:
            with av.open(
                self._url, "r", container_options=_OPTIONS, timeout=self._timeout_s, **ANY_TAGS
            ) as container:
                track = main_picture(container, self.name)
                if container.format.name == "mpjpeg":
                    yield from self._jpegs(container, track)
                else:
                    yield from self._decoded(container, track)
        except (av.FFmpegError, OSError, VideoError) as error:
            raise SourceError(f"the stream {self.name} cannot be opened: {_cause(error)}") from None

    def _jpegs(self, container: InputContainer, track: av.VideoStream) -> Connection:
        for packet in container.demux(track):
            try:
                yield JpegFrame(0, time.monotonic(), bytes(packet))
            except VideoError:
                continue

    def _decoded(self, container: InputContainer, track: av.VideoStream) -> Connection:
        if container.duration and container.duration > 0:
            # A file behind an address: it is played at its own speed, once.
            self.duration_s = container.duration / av.time_base
        track.codec_context.thread_count = 1
        started = None
        for item in Decoder(container, track, sound=True):
            now = time.monotonic()
            if started is None or container.format.name in _UNTIMED_FORMATS:
                started = now - item.t
            if self.duration_s and isinstance(item, Frame):
                self._closed.wait(started + item.t - now)
            yield shifted(item, started)

    def _no_picture(self) -> str:
        return f"the stream {self.name} sends no picture"


def _cause(error: Exception) -> str:
    if isinstance(error, av.ExitError | TimeoutError):
        return "it does not answer"
    if isinstance(error, av.InvalidDataError | av.ArgumentError | av.EOFError | VideoError):
        return "it is not video. Use the address of the stream itself, not of a page that shows it"
    if getattr(error, "errno", None) == errno.EIO:
        # FFmpeg's one word for a host that is not found, and for a page of no stated length.
        return "it gave no video. Check that this is the stream's own address, not a page's"
    return str(getattr(error, "strerror", None) or error)
