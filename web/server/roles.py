"""The roles that a request can have."""

from dataclasses import dataclass
from enum import StrEnum

from spitref.web.server.visitors import Visitor


class Role(StrEnum):
    HOST = "host"
    """At this computer, or promoted there."""
    GUEST = "guest"
    """Came by the Share link."""
    SEAT = "seat"
    """A guest who has claimed a seat."""
    CAMERA = "camera"
    """Came by the phone camera's link."""


@dataclass(frozen=True)
class Caller:
    """Who is asking."""

    role: Role
    visitor: Visitor | None = None
    """None at this computer."""
    seat: str | None = None
    """A promoted guest keeps theirs."""

    @property
    def local(self) -> bool:
        return self.visitor is None
