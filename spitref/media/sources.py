"""From what a user typed to a source of frames."""

from spitref.media.frames import Source
from spitref.media.video import VideoFile


def open_source(text: str, paced: bool = False) -> Source:
    """A video file; if `paced`, played at its own speed."""
    return VideoFile(text, paced=paced)
