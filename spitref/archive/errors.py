"""The ways in which the library, or what is asked of it, can be wrong."""

from spitref.errors import SpitrefError


class LibraryError(SpitrefError):
    """The library cannot be opened or written, or refuses a value."""


class NoSuchGameError(LibraryError):
    """No game has this id."""


class GameInUseError(LibraryError):
    """The game is being refereed just now."""


class BadExportError(SpitrefError):
    """A file that is not a sound export of a game."""
