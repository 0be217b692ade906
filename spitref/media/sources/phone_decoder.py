"""Turns a phone's packets into pictures, and survives those that are damaged."""

import av
from av.video.codeccontext import VideoCodecContext

from spitref.media.sources.phone_packets import DamagedPacketError, Kind, Packet

MAX_PIXELS = 4096 * 2176
"""4K with its padding. A few bytes of header can claim far more."""


class Decoder:
    """After a loss it waits for a key frame: a smeared picture could be misread as a card."""

    def __init__(self) -> None:
        self._codec: VideoCodecContext | None = None
        self._kind: Kind | None = None
        self._times: dict[int, float] = {}

    @property
    def needs_key(self) -> bool:
        return self._codec is None

    def restart(self) -> None:
        self._codec = None
        self._times.clear()

    def decode(self, packet: Packet) -> list[tuple[float, av.VideoFrame]]:
        """The pictures that are complete now, each with its capture time."""
        if packet.kind is not self._kind:
            self.restart()
        if self._codec is None:
            if not packet.key:
                return []
            self._codec, self._kind = _open(packet.kind), packet.kind
        coded = av.Packet(packet.payload)
        coded.pts = packet.number
        self._times[packet.number] = packet.t
        try:
            pictures = self._codec.decode(coded)
        except av.FFmpegError as error:
            self.restart()
            raise DamagedPacketError("A frame cannot be decoded.") from error
        if any(picture.is_corrupt or picture.pts not in self._times for picture in pictures):
            self.restart()
            raise DamagedPacketError("A frame is damaged.")
        return [(self._times.pop(picture.pts or 0), picture) for picture in pictures]


def _open(kind: Kind) -> VideoCodecContext:
    codec = av.CodecContext.create(kind.name.lower(), "r")
    assert isinstance(codec, VideoCodecContext)
    codec.thread_count = 1
    codec.options = {"max_pixels": str(MAX_PIXELS), "err_detect": "explode"}
    return codec
