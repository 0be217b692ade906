"""Turning a video that somebody brought into one that browsers play, with the least work."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import av
from av.container import InputContainer

from spitref.media.errors import VideoError
from spitref.media.frames.frame import Frame, Sound
from spitref.media.recording.atomic_write import written_whole
from spitref.media.recording.encoding import KEPT, Mp4Writer, SoundTrack, open_mp4
from spitref.media.sources.containers import main_sound, open_video, stated_duration_s
from spitref.media.sources.decoding import Mono
from spitref.media.sources.video_file import VideoFile

Progress = Callable[[float], None]
"""Told the share that is done, from 0 to 1. It may raise to cancel."""

_Packet: TypeAlias = "av.Packet[Any]"
_TIMED_FORMATS = ("mp4", "matroska")
"""These give every packet the time at which it is shown; AVI, for one, does not."""


def keep(
    source: Path, out: Path, progress: Progress, start: float = 0.0, end: float = math.inf
) -> float:
    """Write the picture and one sound track, and nothing else: no place, date or make.

    Gives the time in `source` of the first frame kept, which may lie a little before `start`.
    """
    with written_whole(out) as draft:
        with open_video(source) as (container, track):
            if _browsers_play(container, track):
                try:
                    return _copy(container, track, draft, progress, (start, end))
                except av.ArgumentError:
                    pass  # Timestamps out of order, which MP4 cannot hold; decoding mends them.
        return _encode(VideoFile(source), draft, progress, (start, end))


def _browsers_play(container: InputContainer, track: av.VideoStream) -> bool:
    codec = track.codec_context
    return (
        codec.name == "h264"
        and codec.pix_fmt in ("yuv420p", "yuvj420p")
        and any(name in container.format.name for name in _TIMED_FORMATS)
    )


def _copy(
    container: InputContainer,
    track: av.VideoStream,
    out: Path,
    progress: Progress,
    span: tuple[float, float],
) -> float:
    sound, mono = main_sound(container), Mono()
    whole_s = min(span[1], stated_duration_s(container, track) or math.inf)
    with open_mp4(out) as mp4:
        picture = mp4.add_stream_from_template(track)
        packets = _packets(container, [track, sound] if sound else [track])
        origin_s, first_s, lead_in = _find_start(packets, track, span[0])
        if sound and sound.codec_context.name != "aac":
            recoded, copied = SoundTrack(mp4, first_s), None
        else:
            recoded, copied = None, sound and mp4.add_stream_from_template(sound)
        for packet in (p for part in (lead_in, packets) for p in part):
            t = _seconds(packet) - origin_s
            if packet.stream is track and packet.is_keyframe and t > span[1]:
                break
            if packet.stream is sound and sound and recoded:
                pieces: list[Sound] = [p for part in sound.decode(packet) for p in mono(part)]
                for piece in pieces:
                    recoded.write(piece)
                continue
            shift = round(first_s / packet.time_base)
            packet.pts = (packet.pts or 0) - shift
            packet.dts = None if packet.dts is None else packet.dts - shift
            packet.stream = copied if packet.stream is sound and copied else picture
            mp4.mux(packet)
            progress(_share(t, span[0], whole_s))
        if recoded:
            recoded.flush()
    return first_s - origin_s


def _find_start(
    packets: Iterator[_Packet], track: av.VideoStream, start: float
) -> tuple[float, float, list[_Packet]]:
    """The times of the file's first frame and of the first to keep, and the packets up to there."""
    origin_s, lead_in, shown = math.inf, list[_Packet](), list[float]()
    for packet in packets:
        if packet.stream is track:
            t = _seconds(packet)
            if packet.is_keyframe and shown:
                if t - origin_s > start:
                    return origin_s, min(shown), [*lead_in, packet]
                lead_in, shown = [], []
            # A trimmed phone video begins with frames that are decoded but never shown.
            if not packet.is_discard:
                origin_s = min(origin_s, t)
                shown.append(t)
        lead_in.append(packet)
    if not shown:
        raise VideoError("the video holds no frames")
    return origin_s, min(shown), lead_in


def _packets(container: InputContainer, tracks: "list[av.stream.Stream]") -> Iterator[_Packet]:
    try:
        for packet in container.demux(tracks):
            if packet.size and packet.pts is not None and not packet.is_corrupt:
                yield packet
    except av.FFmpegError:
        return  # A file that was cut short is kept as far as it goes.


def _encode(video: VideoFile, out: Path, progress: Progress, span: tuple[float, float]) -> float:
    whole_s = min(span[1], video.duration_s or math.inf)
    writer, early = None, list[Sound]()
    try:
        for item in video:
            if isinstance(item, Frame) and item.t > span[1]:
                break
            if item.t < span[0] or not isinstance(item, Frame | Sound):
                continue
            if writer is None:
                if isinstance(item, Sound):
                    early.append(item)
                    continue
                writer = Mp4Writer(out, item, KEPT, sound=video.has_sound)
                for sound in early:
                    writer.write(sound)
            writer.write(item)
            progress(_share(item.t, span[0], whole_s))
    finally:
        if writer:
            writer.close()
    if writer is None:
        raise VideoError(f"{video.name} has no frames after {span[0]:.1f} s")
    return writer.start_t


def _seconds(packet: _Packet) -> float:
    return float((packet.pts or 0) * packet.time_base)


def _share(t: float, start: float, end: float) -> float:
    return min(1.0, max(0.0, (t - start) / (end - start))) if end > start else 1.0
