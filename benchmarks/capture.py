"""What capture, the frame buffer and the recorder cost, before any card is read.

`python benchmarks/capture.py VIDEO` plays the start of a video through them in three ways, and
prints the cores each would take live, and the peak memory. Linux and macOS.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Iterable
from itertools import islice, takewhile
from pathlib import Path

import click
import cv2

from spitref.media.frames.buffer import FrameBuffer
from spitref.media.frames.frame import Frame
from spitref.media.frames.jpeg import JpegFrame
from spitref.media.recording.encoding import LIVE, LIVE_ECONOMY, Mp4Writer, Quality
from spitref.media.sources.video_file import VideoFile


def run(name: str, frames: Iterable[Frame], quality: Quality, lag_frames: int = 0) -> None:
    spent = dict.fromkeys(("decode", "buffer", "look", "record"), 0.0)
    buffer, writer, mark = FrameBuffer(), None, time.process_time()

    def charge(stage: str) -> None:
        nonlocal mark
        spent[stage] += time.process_time() - mark
        mark = time.process_time()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.mp4")
        for frame in frames:
            charge("decode")
            buffer.put(frame)
            charge("buffer")
            if frame.number >= lag_frames and isinstance(read := buffer.take(), Frame):
                read.thumbnail(320)
                read.region((0, 0, 300, 300))
                read.region((301, 301, 601, 601))
            charge("look")
            writer = writer or Mp4Writer(path, frame, quality, sound=False, crash_safe=True)
            writer.write(frame)
            charge("record")
        assert writer
        writer.close()
        seconds, size = writer.duration_s, path.stat().st_size
    stages = ", ".join(f"{stage} {cost / seconds:.2f}" for stage, cost in spent.items())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    click.echo(
        f"{name}: {sum(spent.values()) / seconds:.2f} cores ({stages}); "
        f"{size / seconds * 60 / 1e6:.0f} MB a minute; "
        f"peak so far {peak >> (20 if sys.platform == 'darwin' else 10)} MB"
    )


@click.command(help=__doc__)
@click.argument("video", type=click.Path(path_type=Path))
@click.option("--seconds", default=12.0, show_default=True)
def main(video: Path, seconds: float) -> None:
    cv2.setNumThreads(1)

    def frames() -> Iterable[Frame]:
        return takewhile(lambda frame: frame.t < seconds, VideoFile(video).frames())

    run("file", frames(), LIVE)
    run("file, reader 5 s late, lowered quality", frames(), LIVE_ECONOMY, lag_frames=150)
    as_webcams_do = (cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422)
    jpegs = [
        (frame.number, frame.t, cv2.imencode(".jpg", frame.bgr(), as_webcams_do)[1].tobytes())
        for frame in islice(frames(), 150)
    ]
    run("MJPEG webcam", (JpegFrame(*sent) for sent in jpegs), LIVE)


if __name__ == "__main__":
    main()
