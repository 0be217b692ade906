"""What a photo finish decides, and the evidence to show for it."""

from dataclasses import dataclass
from typing import Any

from spitref.referee.seats import Pile, Seat

TOO_CLOSE = "too_close"

Outline = tuple[tuple[float, float], ...]
"""Corners as fractions of the frame's width and height."""


@dataclass(frozen=True)
class Contact:
    """A hand, or the card it carried, landing. `frame` is the first that shows it down."""

    player: Seat
    t: float
    uncertainty_ms: float
    frame: int
    frame_t: float
    pile: Pile
    outline: Outline
    with_card: bool = False

    def as_json(self) -> dict[str, Any]:
        return {
            "player": self.player.value,
            "t": round(self.t, 4),
            "uncertainty_ms": round(self.uncertainty_ms, 1),
            "frame": self.frame,
            "frame_t": round(self.frame_t, 4),
            "pile": self.pile.value,
            "outline": [[round(x, 4), round(y, 4)] for x, y in self.outline],
            "with_card": self.with_card,
        }


@dataclass(frozen=True)
class Waveform:
    """The loudest sample of each step from `t`, scaled to at most 1, and the impacts heard."""

    t: float
    step_s: float
    peaks: tuple[float, ...]
    impacts: tuple[float, ...]

    def as_json(self) -> dict[str, Any]:
        return {
            "t": round(self.t, 4),
            "step_s": self.step_s,
            "peaks": [round(peak, 2) for peak in self.peaks],
            "impacts": [round(t, 4) for t in self.impacts],
        }


@dataclass(frozen=True)
class Verdict:
    """`first` is None when it is too close to call; a lone contact has no margin.

    The true margin is meant to lie within `uncertainty_ms` of `margin_ms` 19 times in 20.
    `contacts` are in time order. `zoom` is left, top, right and bottom as fractions of the frame.
    """

    first: Seat | None
    margin_ms: float | None
    uncertainty_ms: float | None
    reason: str
    contacts: tuple[Contact, ...]
    zoom: tuple[float, float, float, float]
    waveform: Waveform | None = None

    @property
    def kind(self) -> str:
        """`slaps`, `card_and_slap` or `cards`."""
        cards = {contact.with_card for contact in self.contacts}
        return "card_and_slap" if len(cards) == 2 else "cards" if True in cards else "slaps"

    def headline(self) -> str:
        if self.first is None:
            return "Too close to call"
        if self.margin_ms is None:
            return f"Only {self.first} reached a pile"
        return f"{self.first.title()} was first by {self.margin_ms:g} ± {self.uncertainty_ms:g} ms"

    def as_json(self) -> dict[str, Any]:
        return {
            "first": self.first.value if self.first else TOO_CLOSE,
            "margin_ms": self.margin_ms,
            "uncertainty_ms": self.uncertainty_ms,
            "reason": self.reason,
            "kind": self.kind,
            "pile": self.contacts[0].pile.value,
            "contacts": [contact.as_json() for contact in self.contacts],
            "zoom": [round(edge, 4) for edge in self.zoom],
            "waveform": self.waveform.as_json() if self.waveform else None,
        }
