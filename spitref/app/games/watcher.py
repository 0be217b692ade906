"""What the app asks of a game's watcher: frames in, log entries out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol

from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.referee.log import Draft, Entry, Header
from spitref.vision.observations import Observation

if TYPE_CHECKING:
    from spitref.vision.cards.reader import CardReader

Outline = tuple[tuple[float, float], ...]
"""Corners as fractions of the frame's width and height."""


class ViewStatus(StrEnum):
    SEARCHING = "searching"
    """No table yet, or between rounds."""
    WATCHING = "watching"
    POOR = "poor"
    """Too little can be seen, so nothing is ruled."""


@dataclass(frozen=True)
class Mark:
    """Something recognised, to be drawn over the picture."""

    label: str
    outline: Outline


@dataclass(frozen=True, kw_only=True)
class View:
    """What the watcher sees just now."""

    sight: ViewStatus = ViewStatus.SEARCHING
    message: str = ""
    zones: Mapping[str, Outline] = field(default_factory=dict)
    marks: Sequence[Mark] = ()
    card_length_px: float | None = None
    cards_seen: bool = False
    """Whether any card has been read so far."""
    face_up: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    """By seat, the cards that show, from left to right; None is a face-down or unread one."""
    other_game: str | None = None
    """The game that the table plainly shows, if it is not the one being refereed."""


class Watcher(Protocol):
    """Follows one game. All methods are called from one thread."""

    def watch(self, seen: Frame | Sound | Gap) -> list[Draft]:
        """New, revised and retracted moves. The caller logs a gap itself."""

    def finish(self) -> list[Draft]:
        """The source has ended: settle whatever was waiting for more evidence."""

    def take_observations(self) -> Sequence[Observation]:
        """What its tracker has been told since the last call, to be stored with the game."""

    def view(self) -> View: ...

    def corrected(self, header: Header, entries: Sequence[Entry]) -> None:
        """A person changed the log or the rules, or an interrupted game goes on."""

    def move_zones(self, zones: Mapping[str, Outline]) -> None:
        """A person dragged these zones; with none, find the table afresh."""

    def economise(self, on: bool) -> None:
        """The machine is behind: look at everything but the centre less often."""


Recall = Callable[[float, float], Sequence[Frame]]
"""The buffered frames between two times; at least the last three seconds are kept."""

MakeWatcher = Callable[[Header, "CardReader", Recall], Watcher]
