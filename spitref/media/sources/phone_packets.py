"""What a phone sends: numbered, timestamped packets, several to a request."""

import math
import struct
from dataclasses import dataclass
from enum import IntEnum

from spitref.errors import SpitrefError

MAX_PACKET_BYTES = 2 * 1024 * 1024
"""A 1080p key frame at the best quality is under a quarter of this."""
MAX_BATCH_BYTES = 2 * MAX_PACKET_BYTES
MAX_BATCH_PACKETS = 1000
"""The phone's whole buffer, at 60 frames and 10 pieces of sound a second, is 700."""
_SOUND_RATES_HZ = range(8_000, 96_001)

HEAD = struct.Struct("<BBIdII")
"""Kind, key frame or not, number, seconds on the phone's clock, sample rate, bytes to follow."""


class DamagedPacketError(SpitrefError):
    """What the phone sent cannot be read."""


class OversizedPacketError(DamagedPacketError):
    """What the phone sent is larger than any camera's frame."""


class Kind(IntEnum):
    SOUND = 0
    """Mono, signed 16 bits, little-endian."""
    H264 = 1
    """Annex B."""
    VP8 = 2
    MJPEG = 3


@dataclass(frozen=True)
class Packet:
    kind: Kind
    key: bool
    number: int
    t: float
    rate_hz: int
    payload: bytes


def unpack(batch: bytes) -> list[Packet]:
    """All the packets of one request, or an error if any is malformed."""
    packets: list[Packet] = []
    at = 0
    while at < len(batch):
        if len(packets) == MAX_BATCH_PACKETS:
            raise OversizedPacketError(f"More than {MAX_BATCH_PACKETS} frames came at once.")
        packets.append(_packet_at(batch, at))
        at += HEAD.size + len(packets[-1].payload)
    return packets


def _packet_at(batch: bytes, at: int) -> Packet:
    try:
        code, key, number, t, rate_hz, size = HEAD.unpack_from(batch, at)
        kind = Kind(code)
    except (struct.error, ValueError):
        raise DamagedPacketError("A frame's header is damaged.") from None
    if size > MAX_PACKET_BYTES:
        raise OversizedPacketError(f"A frame is larger than {MAX_PACKET_BYTES >> 20} MiB.")
    payload = batch[at + HEAD.size : at + HEAD.size + size]
    if not size or len(payload) < size:
        raise DamagedPacketError("A frame is cut short.")
    if not math.isfinite(t):
        raise DamagedPacketError("A frame has no capture time.")
    if kind is Kind.SOUND and (size % 2 or rate_hz not in _SOUND_RATES_HZ):
        raise DamagedPacketError("A piece of sound is damaged.")
    return Packet(kind, bool(key), number, t, rate_hz, payload)
