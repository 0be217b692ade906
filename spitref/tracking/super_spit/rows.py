"""The cards in front of one player, and what their coming and going means."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from spitref.referee.cards import Card
from spitref.referee.super_spit.moves import Act, Face, Move
from spitref.referee.super_spit.rankings import HAND_SIZE
from spitref.referee.super_spit.rules import UP_CARDS
from spitref.tracking.super_spit.looks import Look, Point, Resting

UNCLEAR = "the card was hard to read"

_REACH = 1.4
"""A player's down cards lie within this distance of their up cards."""
_ANOTHER_BACK = 0.2
"""In square card lengths: the least that one more down card adds, or one turned over takes."""
_ITS_PLACE = 0.3
"""A card this close to where another lay has taken its place."""
_HALF_A_CARD = 0.5
_TURNED_TOGETHER_S = 3.0
"""Two cards that appear within this time are down cards turned over."""
_EXCHANGE_S = 2.5
"""Time allowed between giving a card and getting one, in either order."""
_SWAP_S = 4.0
"""An up card must be gone this long, as taking it can uncover a down card."""
_LONE_TURN_S = 8.0
"""A down card that lies turned this long, before the showdown, was swapped for an up card."""


@dataclass
class Placed:
    """A card that is followed. `id` names its move."""

    id: str
    card: Card
    xy: Point
    t: float
    doubt: str | None
    shows: bool = True
    gone_since: float | None = None
    """Since when its place has been in plain view without it."""
    backs: float = 0.0
    """The area of down cards around it when it was last there."""

    def gone_for(self, now: float) -> float:
        return -math.inf if self.gone_since is None else now - self.gone_since


@dataclass
class Exchange:
    """A replacement; a side that is None is a down card."""

    t: float
    gave: Placed | None
    got: Placed | None


@dataclass
class Row:
    id: str
    first: Resting
    seat: str = ""
    up: list[Placed] = field(default_factory=list)
    late: list[Placed] = field(default_factory=list)
    """Cards that appeared after the third up card and are not yet explained."""
    shown: list[Placed] = field(default_factory=list)
    exchange: Exchange | None = None
    folded_at: float | None = None
    last_down_at: float | None = None
    _backs: float = 0.0
    _most_backs: float = 0.0
    _early_backs: float = 0.0
    """The most that showed before the last down card could have come."""

    @property
    def cards(self) -> list[Placed]:
        got = [self.exchange.got] if self.exchange and self.exchange.got else []
        return self.up + got + self.late + self.shown

    @property
    def places(self) -> list[Point]:
        return [placed.xy for placed in self.cards] or [self.first.seen.xy]

    def measure_backs(self, look: Look, has_up_cards: bool) -> None:
        places = [placed.xy for placed in self.up]
        if any(look.is_hidden(xy, _REACH) for xy in places):
            return
        self._backs = look.back_area(places, _REACH)
        self._most_backs = max(self._most_backs, self._backs)
        if not has_up_cards:
            self._early_backs = self._most_backs
        elif self.last_down_at is None and self._backs > self._early_backs + _ANOTHER_BACK:
            self.last_down_at = look.t

    def explain(self, look: Look, showdown: bool) -> None:
        """Decide what the late cards are: a replacement, down cards turned, or one too many."""
        if self.exchange and self.exchange.gave and self.exchange.gave.shows:
            # It was only covered.
            self.late += filter(None, [self.exchange.got])
            self.exchange = None
        if len(self.late) > 1 and self.late[-1].t - self.late[-2].t >= _TURNED_TOGETHER_S:
            self._explain_one(self.late[0], look.t, showdown)
        if len(self.late) > 1 or (self.late and (self.shown or self._hidden_cards() == 1)):
            self.shown += self.late
            self.late = []
        elif self.late:
            self._explain_one(self.late[0], look.t, showdown)
        elif self.exchange is None:
            self._look_for_swap(look)

    def moves(self, move: Callable[..., Move]) -> Iterator[Move]:
        """`move(id, act, t, **fields)` makes one of this hand's moves."""
        seat, key = self.seat, self.id
        for placed in self.up:
            yield move(
                placed.id, Act.UP, placed.t, player=seat, card=placed.card, doubt=placed.doubt
            )
        if exchange := self.exchange:
            gave, got = exchange.gave, exchange.got
            yield move(
                f"{key}-replace",
                Act.REPLACE,
                exchange.t,
                player=seat,
                gave=Face.UP if gave else Face.DOWN,
                old=gave and gave.card,
                got=Face.UP if got else Face.DOWN,
                card=got and got.card,
                doubt=got and got.doubt,
            )
        if self.shown:
            cards = tuple(placed.card for placed in self.shown)
            doubt = next((placed.doubt for placed in self.shown if placed.doubt), None)
            yield move(
                f"{key}-show", Act.SHOW, self.shown[-1].t, player=seat, cards=cards, doubt=doubt
            )
        if self.folded_at is not None:
            yield move(f"{key}-fold", Act.FOLD, self.folded_at, player=seat)

    def _hidden_cards(self) -> int:
        swapped_in = self.exchange is not None and self.exchange.gave is None
        return HAND_SIZE - max(len(self.up), UP_CARDS) - swapped_in

    def _explain_one(self, card: Placed, now: float, showdown: bool) -> None:
        if now - card.t < _EXCHANGE_S:
            return
        gone = (placed for placed in self.up if placed.gone_since is not None)
        given = min(gone, key=lambda placed: math.dist(placed.xy, card.xy), default=None)
        turned = self._backs < self._most_backs - _ANOTHER_BACK
        in_its_place = given is not None and math.dist(given.xy, card.xy) < _ITS_PLACE
        if self.exchange and self.exchange.got is None and in_its_place:
            # The replacement was dealt face down and then turned.
            self.exchange.got = card
        elif self.exchange or showdown:
            return
        elif given and (in_its_place or not turned):
            self.exchange = Exchange(card.t, given, card)
        elif turned and now - card.t >= _LONE_TURN_S:
            self.exchange = Exchange(card.t, None, card)
        elif not turned and self._most_backs and all(placed.shows for placed in self.up):
            self.up.append(card)
        else:
            return
        self.late.remove(card)

    def _look_for_swap(self, look: Look) -> None:
        """An up card has gone since the last down card came, and there is a down card too many."""
        if self.last_down_at is None or not any(placed.shows for placed in self.up):
            return
        until = self.shown[0].t if self.shown else look.t
        for placed in self.up:
            backs = look.back_area([placed.xy], _HALF_A_CARD)
            since = placed.gone_since
            if since is None:
                placed.backs = backs
            elif self.last_down_at < since <= until - _SWAP_S:
                too_many = len(self.shown) > self._hidden_cards()
                if too_many or (not self.shown and backs > placed.backs + _ANOTHER_BACK):
                    self.exchange = Exchange(since, placed, None)
