"""The camera's estimates of what its moves leave out. People's own counts outrank them."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from spitref.referee.cards import DECK_SIZE
from spitref.referee.centre.counts import NONE, Count
from spitref.referee.centre.moves import Act, Move
from spitref.referee.centre.timeline import Note, Timeline
from spitref.referee.fields import FieldError
from spitref.referee.log import ESTIMATE
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.match import Match
from spitref.referee.spit.table import Phase

_Cards = Annotated[int, Field(ge=-DECK_SIZE, le=DECK_SIZE)]
_Range = tuple[_Cards, _Cards, _Cards]
"""The likeliest, the lowest and the highest."""


class Estimate(BaseModel, frozen=True):
    """Gains and not totals, so that a correction of an earlier move still tells."""

    left: dict[Seat, _Range] = {}
    reserve: dict[Seat, _Range] = {}
    piles: dict[Pile, _Range] = {}
    """What each gained unseen."""
    out: Seat | None = None
    """Who has no cards to play."""
    dealt: _Range | None = None
    """The top player's cards at this deal."""
    instead_of: _Cards | None = None
    """What the log then made them. If it says otherwise by now, `dealt` is out of date."""

    @model_validator(mode="after")
    def _deal_is_whole(self) -> Self:
        if (self.dealt is None) != (self.instead_of is None) or min(self.dealt or (1,)) < 1:
            raise ValueError("dealt")
        return self

    @classmethod
    def checked(cls, data: Mapping[str, Any]) -> "Estimate":
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            field = (*error.errors()[0]["loc"], "dealt")[0]
            raise FieldError(f"an estimate's {field} is not as spitref wrote it") from None

    def as_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


def explains_gap(timeline: Timeline) -> bool:
    """Whether the gap at the cursor is followed, before any move, by what it hid."""
    for step in timeline.later():
        if isinstance(step, Move) and step.act in (Act.FLIP, Act.PLAY, Act.SLAP, Act.DEAL):
            break
        if isinstance(step, Note) and step.type == ESTIMATE and "piles" in step.data:
            return True
    return False


def take_in(match: Match, note: Note) -> None:
    round_, estimate = match.round, Estimate.checked(note.data)
    if estimate.dealt:
        _deal(match, Count(*estimate.dealt), estimate.instead_of)
    for name, gains in (("left", estimate.left), ("reserve", estimate.reserve)):
        for seat, gain in gains.items():
            if (name, seat) not in round_.counted:
                side = round_.sides[seat]
                setattr(side, name, _gained(getattr(side, name), gain))
    for pile, gain in estimate.piles.items():
        if ("piles", pile) not in round_.counted:
            round_.piles[pile].size = _gained(round_.piles[pile].size, gain)
    if estimate.out:
        round_.sides[estimate.out].left = NONE
    round_.estimated |= bool(estimate.piles)


def _deal(match: Match, top: Count, instead_of: int | None) -> None:
    round_, deck_size = match.round, match.rules.deck_size
    current = round_.sides[Seat.TOP].start.best == instead_of and round_.number not in match.starts
    if current and round_.phase is Phase.DEALING:
        top = top.within(1, deck_size - 1)
        round_.deal_again({Seat.TOP: top, Seat.BOTTOM: top.rest_of(deck_size)})


def _gained(cards: Count, gain: _Range) -> Count:
    return (cards + Count(*gain)).within(0, DECK_SIZE)
