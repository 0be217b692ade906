"""The camera's estimates of what its moves leave out. People's own counts outrank them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import SchemaValidator, to_jsonable_python
from pydantic_core import core_schema as schema

from spitref.referee.cards import DECK_SIZE
from spitref.referee.centre.counts import NONE, Count
from spitref.referee.centre.moves import Act, Move
from spitref.referee.centre.timeline import Note, Timeline
from spitref.referee.log import ESTIMATE
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.match import Match
from spitref.referee.spit.table import Phase
from spitref.validation import FieldError, checked

_Range = tuple[int, int, int]
"""The likeliest, the lowest and the highest."""


def _validator() -> SchemaValidator:
    cards = schema.int_schema(ge=-DECK_SIZE, le=DECK_SIZE)
    three = schema.tuple_schema([cards] * 3)
    seat, pile = (schema.enum_schema(kind, list(kind)) for kind in (Seat, Pile))
    fields: dict[str, schema.CoreSchema] = {
        "left": schema.dict_schema(seat, three),
        "reserve": schema.dict_schema(seat, three),
        "piles": schema.dict_schema(pile, three),
        "out": schema.nullable_schema(seat),
        "claims": schema.nullable_schema(seat),
        "dealt": schema.nullable_schema(three),
        "instead_of": schema.nullable_schema(cards),
    }
    optional = {name: schema.typed_dict_field(kind) for name, kind in fields.items()}
    return SchemaValidator(schema.typed_dict_schema(optional, total=False))


_FIELDS = _validator()


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Gains and not totals, so that a correction of an earlier move still tells."""

    left: Mapping[Seat, _Range] = field(default_factory=dict)
    reserve: Mapping[Seat, _Range] = field(default_factory=dict)
    piles: Mapping[Pile, _Range] = field(default_factory=dict)
    """What each gained unseen."""
    out: Seat | None = None
    """Who has no cards to play."""
    claims: Seat | None = None
    """Whose slap, just after this, ended the round for all that the camera saw."""
    dealt: _Range | None = None
    """The top player's cards at this deal."""
    instead_of: int | None = None
    """What the log then made them. If it says otherwise by now, `dealt` is out of date."""

    @classmethod
    def checked(cls, data: Mapping[str, Any]) -> "Estimate":
        try:
            estimate = cls(**checked(_FIELDS, data))
        except FieldError as error:
            raise FieldError(f"an estimate's {error}") from None
        dealt = estimate.dealt
        if (dealt is None) != (estimate.instead_of is None) or min(dealt or (1,)) < 1:
            raise FieldError("an estimate's dealt is not as spitref wrote it")
        return estimate

    def as_data(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value not in (None, {})}
        return dict(to_jsonable_python(checked(_FIELDS, given)))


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
    round_.claimant = estimate.claims or round_.claimant
    round_.estimated |= bool(estimate.piles)


def _deal(match: Match, top: Count, instead_of: int | None) -> None:
    round_, deck_size = match.round, match.rules.deck_size
    current = round_.sides[Seat.TOP].start.best == instead_of and round_.number not in match.starts
    if current and round_.phase is Phase.DEALING:
        top = top.within(1, deck_size - 1)
        round_.deal_again({Seat.TOP: top, Seat.BOTTOM: top.rest_of(deck_size)})


def _gained(cards: Count, gain: _Range) -> Count:
    return (cards + Count(*gain)).within(0, DECK_SIZE)
