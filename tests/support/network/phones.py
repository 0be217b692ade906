"""A phone without a browser: the packets that its page would send."""

from fractions import Fraction

import av
import numpy as np

from spitref.media.sources.phone_packets import HEAD, Kind

_ENCODERS = {
    Kind.H264: ("libx264", "yuv420p", {"tune": "zerolatency", "preset": "ultrafast"}),
    Kind.VP8: ("libvpx", "yuv420p", {"deadline": "realtime", "lag-in-frames": "0"}),
    Kind.MJPEG: ("mjpeg", "yuvj420p", {}),
}


def packet(number, t, payload, kind=Kind.H264, key=True, rate_hz=0):
    return HEAD.pack(kind, key, number, t, rate_hz, len(payload)) + payload


def filmed(count, *, start=100.0, first=0, fps=30, kind=Kind.H264, size_wh=(160, 96), key_every=10):
    """Packets of plain frames, each one shade lighter than the last."""
    name, pixels, options = _ENCODERS[kind]
    codec = av.CodecContext.create(name, "w")
    codec.width, codec.height, codec.pix_fmt = *size_wh, pixels
    codec.time_base, codec.gop_size, codec.options = Fraction(1, fps), key_every, options
    packets = []
    for n in range(count):
        image = np.full((size_wh[1], size_wh[0], 3), 40 + n % 180, np.uint8)
        picture = av.VideoFrame.from_ndarray(image, "bgr24").reformat(format=pixels)
        picture.pts = n
        (coded,) = codec.encode(picture)
        packets.append(packet(first + n, start + n / fps, bytes(coded), kind, coded.is_keyframe))
    return packets


def fake_camera(film):
    """Chromium's arguments to take the Y4M or MJPEG file `film` for its camera, unasked."""
    return [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
    ]
