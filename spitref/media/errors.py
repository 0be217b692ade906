"""The ways in which a source or a recording can be wrong."""

from spitref.errors import SpitrefError


class VideoError(SpitrefError):
    """A file that is missing, is no video, or cannot be read or written."""


class SourceError(SpitrefError):
    """A camera, microphone or stream that cannot be opened."""
