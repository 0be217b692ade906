"""Small videos in any container and codec, whose frames say which they are."""

from fractions import Fraction

import av
import cv2
import numpy as np

from spitref.media.frames.frame import ArrayFrame, Frame, Sound

RATE_HZ = 48_000
_BITS = 10
_FAST = {
    "libx264": {"preset": "superfast", "crf": "16", "g": "12"},
    "libx265": {"preset": "ultrafast", "crf": "16", "x265-params": "log-level=none:keyint=12"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "18", "b": "0", "g": "12"},
    "mjpeg": {"qmin": "2", "qmax": "3"},
}


def picture(number, size_wh=(160, 96)):
    """Four colours that show which way is up, under the number in black and white bars."""
    cells = np.zeros((3, _BITS, 3), np.uint8)
    cells[0] = [[235 if number >> bit & 1 else 20] for bit in range(_BITS)]
    cells[1, :5], cells[1, 5:] = (40, 40, 200), (60, 160, 50)
    cells[2, :5], cells[2, 5:] = (190, 80, 40), (220, 220, 220)
    return cv2.resize(cells, size_wh, interpolation=cv2.INTER_NEAREST)


def number_of(frame):
    bars = cv2.resize(frame.bgr(), (_BITS, 3), interpolation=cv2.INTER_AREA)[0, :, 1]
    return sum(1 << bit for bit in range(_BITS) if bars[bit] > 128)


def numbered(count, fps=30, first=0, start_t=0.0, size_wh=(160, 96)):
    return [
        ArrayFrame(first + n, start_t + n / fps, picture(first + n, size_wh)) for n in range(count)
    ]


def click_track(duration_s, click_t, rate_hz=RATE_HZ):
    samples = np.zeros(round(duration_s * rate_hz), np.float32)
    at, length = round(click_t * rate_hz), rate_hz // 200
    samples[at : at + length] = 0.8 * np.sin(np.arange(length) * 2 * np.pi * 2000 / rate_hz)
    return samples


def click_time(sound):
    return sound.t + np.argmax(np.abs(sound.samples) > 0.3) / sound.rate_hz


def with_sound(frames, samples, rate_hz=RATE_HZ):
    """Frames and 20 ms pieces of sound, in the order in which a camera would give them."""
    step = rate_hz // 50
    pieces = [
        Sound(frames[0].t + at / rate_hz, samples[at : at + step], rate_hz)
        for at in range(0, len(samples), step)
    ]
    return sorted([*frames, *pieces], key=lambda item: item.t + 0.02 * isinstance(item, Sound))


def frames_of(items):
    return [item for item in items if isinstance(item, Frame)]


def write_video(
    path,
    frames,
    codec="libx264",
    pixels="yuv420p",
    *,
    matrix="ITU709",
    full_range=False,
    hlg=False,
    rotation=0,
    mirror_flag=False,
    sound=None,
    sound_codec="aac",
    extra_tracks=False,
    container_options=None,
    fps=30,
):
    """`rotation` and `mirror_flag` store the pixels otherwise, and say so in the metadata."""
    with av.open(f"file:{path}", "w", container_options=container_options or {}) as out:
        track = None
        for frame in frames:
            image = frame.bgr()[:, ::-1] if mirror_flag else frame.bgr()
            image = np.ascontiguousarray(np.rot90(image, -rotation // 90))
            stored = av.VideoFrame.from_ndarray(image, format="bgr24").reformat(
                format=pixels,
                dst_colorspace="BT2020" if hlg else matrix,
                dst_color_range="JPEG" if full_range else "MPEG",
                threads=1,
            )
            if track is None:
                extras = _add_extras(out) if extra_tracks else []
                track = _add_track(out, codec, stored, hlg, fps)
                if rotation or mirror_flag:
                    track.set_display_rotation(rotation, hflip=mirror_flag)
                if sound is not None:
                    _write_sound(out, sound_codec, sound)
                for extra in extras:
                    for n in range(2):
                        small = av.VideoFrame.from_ndarray(picture(999, (32, 16)), format="bgr24")
                        small.pts = n
                        out.mux(extra.encode(small))
                    out.mux(extra.encode(None))
            stored.time_base = track.codec_context.time_base
            stored.pts = round(frame.t / stored.time_base)
            out.mux(track.encode(stored))
        out.mux(track.encode(None))
    return path


def _add_track(out, codec, stored, hlg, fps):
    track = out.add_stream(codec, rate=fps, width=stored.width, height=stored.height)
    context = track.codec_context
    context.pix_fmt, context.options, context.thread_count = stored.format.name, _FAST[codec], 1
    context.colorspace, context.color_range = stored.colorspace, stored.color_range
    if hlg:
        context.color_trc, context.color_primaries = 18, 9
    context.time_base = Fraction(1, fps if out.format.name == "avi" else 90_000)
    return track


def _add_extras(out):
    """A small second picture, listed first, and a time code, as cameras add."""
    out.metadata.update(timecode="01:00:00:00", location="+48.8577+002.2950/")
    return [out.add_stream("mpeg4", rate=30, width=32, height=16)]


def _write_sound(out, codec, samples):
    track = out.add_stream(codec, rate=RATE_HZ, layout="stereo")
    audio = av.AudioFrame.from_ndarray(np.stack([samples] * 2), format="fltp", layout="stereo")
    audio.sample_rate, audio.pts = RATE_HZ, 0
    out.mux([*track.encode(audio), *track.encode(None)])


SAVED_AS = {
    "plain.mp4": {},
    "quicktime.mov": {},
    "matroska.mkv": {},
    "vp9.webm": {"codec": "libvpx-vp9", "sound_codec": "libopus"},
    "mjpeg.avi": {
        "codec": "mjpeg",
        "pixels": "yuvj422p",
        "matrix": "ITU601",
        "full_range": True,
        "sound_codec": "pcm_s16le",
    },
    "ten-bit.mov": {"codec": "libx265", "pixels": "yuv420p10le"},
    "ten-bit-hlg.mov": {"codec": "libx265", "pixels": "yuv420p10le", "hlg": True},
    "full-range-601.mp4": {"matrix": "ITU601", "full_range": True},
    "rotated-90.mov": {"rotation": 90},
    "rotated-180.mp4": {"rotation": 180},
    "rotated-270.mp4": {"rotation": 270},
    "mirror-flag.mp4": {"mirror_flag": True},
    "rotated-and-mirror-flag.mov": {"rotation": 90, "mirror_flag": True},
    "extra-tracks.mov": {"extra_tracks": True},
    "Zoë's café, round 2.MP4": {},
}
"""The ways in which people's videos come, as arguments of `write_video`."""
