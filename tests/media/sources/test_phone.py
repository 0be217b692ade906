import threading
from itertools import islice

import numpy as np
import pytest

from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.sources.phone import TAKEOVER_S, PhoneBusyError, PhoneLink, Sender
from spitref.media.sources.phone_packets import (
    HEAD,
    MAX_PACKET_BYTES,
    DamagedPacketError,
    Kind,
    OversizedPacketError,
)
from support.network.phones import filmed, packet


class Wifi:
    """A link and an open source, on a clock that the test turns."""

    def __init__(self):
        self.now = 5000.0
        self.link = PhoneLink(lambda: self.now)
        self.source = self.link.open()
        self._seen = iter(self.source)

    def send(self, packets, *, after=0.0, phone="ann", page="first", phone_now=None):
        self.now += after
        phone_now = phone_now or HEAD.unpack_from(packets[-1])[3]
        return self.link.receive(Sender(phone, page, phone_now), b"".join(packets))

    def read(self, count):
        return list(islice(self._seen, count))


@pytest.fixture
def wifi():
    return Wifi()


@pytest.mark.parametrize("kind", [Kind.H264, Kind.VP8, Kind.MJPEG])
def test_every_codec_gives_its_pictures_in_order(wifi, kind):
    wifi.send(filmed(12, kind=kind))
    frames = wifi.read(12)
    assert [frame.number for frame in frames] == list(range(12))
    assert [frame.bgr().mean() for frame in frames] == pytest.approx(range(40, 52), abs=4)


def test_jitter_an_outage_and_resending_move_no_frame(wifi):
    packets, delays = filmed(150), np.random.default_rng(1)
    for at in range(0, 30, 3):
        wifi.send(packets[at : at + 3], after=delays.uniform(0, 0.2))
    wifi.send(packets[27:], after=3)
    assert [frame.t for frame in wifi.read(150)] == pytest.approx([n / 30 for n in range(150)])


def test_what_the_phone_could_not_keep_is_a_gap_up_to_the_next_key_frame(wifi):
    packets = filmed(70)
    wifi.send(packets[:5])
    wifi.send(packets[53:], after=2)
    *_, gap, frame = wifi.read(7)
    assert (gap.t, gap.until, frame.t) == pytest.approx((4 / 30, 2, 2))


def test_a_reloaded_page_carries_on_at_the_right_time_and_the_first_size(wifi):
    wifi.send(filmed(3))
    wifi.send(filmed(3, start=7.0, size_wh=(80, 48)), page="second", after=4)
    *_, gap, frame = wifi.read(5)
    assert isinstance(gap, Gap)
    assert (frame.number, frame.t, frame.bgr().shape) == (3, pytest.approx(4), (96, 160, 3))
    with pytest.raises(PhoneBusyError):
        wifi.send(filmed(3, first=3, start=101), page="first")


def test_a_second_phone_is_refused_until_the_first_has_long_been_silent(wifi):
    packets = filmed(6)
    wifi.send(packets[:3])
    with pytest.raises(PhoneBusyError):
        wifi.send(filmed(3), phone="bob", page="other", after=3)
    wifi.send(packets[3:])
    assert all(isinstance(seen, Frame) for seen in wifi.read(6))
    assert wifi.send(filmed(3), phone="bob", page="other", after=TAKEOVER_S).wanted


def test_sound_is_on_the_frames_clock(wifi):
    samples = np.array([0, 16384, -32768], "<i2").tobytes()
    wifi.send([*filmed(1), packet(1, 100.25, samples, Kind.SOUND, rate_hz=48_000)])
    _, sound = wifi.read(2)
    assert isinstance(sound, Sound)
    assert (sound.t, sound.rate_hz, list(sound.samples)) == (0.25, 48_000, [0, 0.5, -1])


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        (b"\x01\x01\x00", DamagedPacketError),
        (packet(3, 100.1, b"12345")[:-1], DamagedPacketError),
        (packet(3, 100.1, b"1", kind=9), DamagedPacketError),
        (packet(3, float("nan"), b"1"), DamagedPacketError),
        (packet(3, 1e9, b"1"), DamagedPacketError),
        (packet(3, 100.1, b"12", Kind.SOUND, rate_hz=0), DamagedPacketError),
        (HEAD.pack(Kind.H264, True, 3, 100.1, 0, MAX_PACKET_BYTES + 1), OversizedPacketError),
        (packet(3, 100.1, b"1") * 1001, OversizedPacketError),
    ],
    ids=["header", "cut", "kind", "nan", "future", "rate", "huge", "many"],
)
def test_a_malformed_request_changes_nothing(wifi, bad, error):
    packets = filmed(6)
    wifi.send(packets[:3])
    with pytest.raises(error):
        wifi.send([bad], phone_now=100.1)
    wifi.send(packets[3:])
    assert [frame.t for frame in wifi.read(6)] == pytest.approx([n / 30 for n in range(6)])


def test_a_frame_that_does_not_decode_is_skipped_until_the_next_key_frame(wifi):
    packets = filmed(12)
    packets[5] = packet(5, 100 + 5 / 30, np.random.default_rng(1).bytes(300), key=False)
    wifi.send(packets)
    assert [round(frame.t * 30) for frame in wifi.read(7)] == [0, 1, 2, 3, 4, 10, 11]
    assert wifi.send([], phone_now=101).damaged == 1


def test_a_small_file_that_claims_a_huge_picture_is_not_decoded(wifi):
    (jpeg,) = filmed(1, kind=Kind.MJPEG)
    size_at = jpeg.index(b"\xff\xc0") + 5
    huge = jpeg[:size_at] + b"\x3e\x80\x3e\x80" + jpeg[size_at + 4 :]
    wifi.send([huge, *filmed(1, kind=Kind.MJPEG, first=1, start=100.1)])
    assert wifi.read(1)[0].size_wh == (160, 96)
    assert wifi.source.damaged == 1


def test_the_warning_says_what_is_missing(wifi):
    assert "Start camera" in wifi.source.warning
    wifi.send(filmed(1))
    assert wifi.source.warning is None
    wifi.now += 3
    assert "out of reach" in wifi.source.warning
    wifi.send([], phone_now=103)
    assert "camera has stopped" in wifi.source.warning


def test_closing_ends_a_reader_that_is_waiting(wifi):
    reader = threading.Thread(target=wifi.read, args=[1])
    reader.start()
    wifi.source.close()
    reader.join(30)
    assert not reader.is_alive()
    assert not wifi.send(filmed(1)).wanted
