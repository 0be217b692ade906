"""What a photo finish decides, and the evidence to show for it."""

from dataclasses import dataclass, replace
from typing import Any

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.vision.slaps import wording
from spitref.vision.slaps.weighing import Evidence, Ground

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
    ring: Outline = ()
    """Round the pile."""
    with_card: bool = False
    card: Card | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "player": self.player.value,
            "t": round(self.t, 4),
            "uncertainty_ms": round(self.uncertainty_ms, 1),
            "frame": self.frame,
            "frame_t": round(self.frame_t, 4),
            "pile": self.pile.value,
            "outline": [[round(x, 4), round(y, 4)] for x, y in self.outline],
            "ring": [[round(x, 4), round(y, 4)] for x, y in self.ring],
            "with_card": self.with_card,
            "card": str(self.card) if self.card else None,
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


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """`first` is None when it is too close to call; a lone contact has no margin.

    The true margin, in real time, lies within `uncertainty_ms` of `margin_ms` 19 times in 20.
    `contacts` are in time order, on the video's own clock. `zoom` is left, top, right and bottom
    as fractions of the frame.
    """

    first: Seat | None
    chance: float
    """That the first of the `contacts` was truly first."""
    margin_ms: float | None
    uncertainty_ms: float | None
    grounds: tuple[Ground, ...]
    contacts: tuple[Contact, ...]
    zoom: tuple[float, float, float, float]
    evidence: Evidence
    waveform: Waveform | None = None
    slowed_by: float = 1.0
    """How many times slower than life the video is at the contacts."""
    speed_known: bool = True
    """If not, `slowed_by` is only a guess from the hands, and there is no margin."""
    shout: bool | None = None
    """Whether the call was made, in a clip."""

    @property
    def kind(self) -> str:
        """`slaps`, `card_and_slap` or `cards`."""
        cards = {contact.with_card for contact in self.contacts}
        return "card_and_slap" if len(cards) == 2 else "cards" if True in cards else "slaps"

    def slowed(self, by: float, *, known: bool) -> "Verdict":
        """For a video that many times slower than the frames that were judged."""
        contacts = tuple(
            replace(c, t=c.t * by, frame_t=c.frame_t * by, uncertainty_ms=c.uncertainty_ms * by)
            for c in self.contacts
        )
        slowed = replace(self, contacts=contacts, slowed_by=by, speed_known=known)
        return slowed if known else replace(slowed, margin_ms=None, uncertainty_ms=None)

    def as_json(self) -> dict[str, Any]:
        record = {
            "first": self.first.value if self.first else TOO_CLOSE,
            "margin_ms": self.margin_ms,
            "uncertainty_ms": self.uncertainty_ms,
            "shout": self.shout,
            "chance": round(min(self.chance, 0.999), 3),
            "grounds": [ground.value for ground in self.grounds],
            "slowed_by": round(self.slowed_by, 2),
            "speed_known": self.speed_known,
            "kind": self.kind,
            "pile": self.contacts[0].pile.value,
            "card": str(card) if self.first and (card := self.contacts[0].card) else None,
            "contacts": [contact.as_json() for contact in self.contacts],
            "zoom": [round(edge, 4) for edge in self.zoom],
            "waveform": self.waveform.as_json() if self.waveform else None,
        }
        return record | {"reason": wording.reason(record, {})}
