"""Infers what a player did within their own layout."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from spitref.referee.cards import Card, Suit
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Seat
from spitref.referee.spit.rules import LAYOUT_PILES
from spitref.tracking.spit.landings import Landing
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.row import NewPile, Row
from spitref.tracking.spit.shifts import SAME_PILE, UNSEEN, Shifts, last_place, rank_sure
from spitref.tracking.spit.trails import CARRY_S, CLEAR_WEIGHT

_LAIN_S = 0.25
_LIFTING_S = 0.5
_TOGETHER_S = 1.0
_EMPTY_S = 0.8
"""A layout that shows nothing for this long has been picked up, or played out."""


@dataclass(frozen=True)
class Layout:
    player: Seat
    row: Row
    rests: list[Rest]
    """Everything read on this player's side, in the order first seen."""
    everywhere: list[Rest]
    now: float

    @cached_property
    def lain(self) -> list[Rest]:
        """The cards that lay in the row, as against those carried over it or held."""
        return [
            rest
            for rest in self.rests
            if rest.released
            and rest.last_t - rest.first_t >= _LAIN_S
            and abs(rest.centre[1] - self.row.y) < 0.75
        ]

    def showing(self) -> list[Card]:
        """The top cards, from left to right."""
        tops: list[Rest] = []
        for rest in reversed(self.lain):
            clear = all(math.dist(rest.centre, top.centre) > SAME_PILE for top in tops)
            if rest.gone_t is None and clear and all(rest.card != top.card for top in tops):
                tops.append(rest)
        return [rest.card for rest in sorted(tops, key=lambda rest: rest.centre[0])]

    def places_before(self, t: float) -> int:
        """How many different places held a face-up card by then."""
        xs = sorted(rest.centre[0] for rest in self.lain if rest.first_t < t and rest.clear)
        return len(xs) and 1 + sum(right - left > SAME_PILE for left, right in pairwise(xs))

    @cached_property
    def emptied_t(self) -> float | None:
        """When the last pile left the table; None while one is, or may be, there."""
        lain = [rest for rest in self.lain if rest.weight >= CLEAR_WEIGHT]
        if not lain:
            return None
        last = {rest.card: rest for rest in sorted(lain, key=lambda rest: rest.last_t)}
        t = max(self.row.pile_seen_t, *(rest.last_t for rest in lain))
        recent = [rest for rest in last.values() if t - rest.last_t < CARRY_S]
        if self.now - t < _EMPTY_S or any(rest.gone_t is None for rest in recent):
            return None
        return t

    def picked_up(self, t: float) -> bool:
        """Whether the player's cards were in the hand, where the camera cannot read them."""
        if self.emptied_t is not None:
            return self.emptied_t - _LIFTING_S <= t
        return not any(rest.last_t >= t - 1 for rest in self.lain)

    def moves(self, landings: list[Landing]) -> list[Move]:
        """Turns, stacks and fills, given what landed on the centre piles."""
        lain = self.lain
        turns = [
            Move(
                t=rest.first_t,
                act=Act.TURN,
                player=self.player,
                card=rest.card,
                rank_sure=rank_sure(rest),
                suit_sure=False,
            )
            for at, rest in enumerate(lain)
            if last_place(rest, lain[:at]) is None
        ]
        shifts = Shifts(self.player, self.row, self.rests, self.everywhere, landings, self.now)
        # Until the first flip a new pile may still be part of the deal.
        fills = (self._fill(pile) for pile in self.row.new_piles if pile.t > landings[0].t)
        moved = shifts.moves()
        return turns + moved + [fill for fill in fills if fill and not _said(fill, moved)]

    def _fill(self, pile: NewPile) -> Move | None:
        """A space filled with a card that had not lain face up elsewhere."""
        lain = self.lain
        there = (
            rest
            for rest in lain
            if abs(rest.centre[0] - pile.x) < SAME_PILE and rest.first_t > pile.bare_t - _LAIN_S
        )
        rest = next(there, None)
        if rest is None or last_place(rest, lain[: lain.index(rest)]):
            return None
        # A card that lay face up only under the hand that moved it was never read there.
        glimpsed = any(r.card == rest.card and r.last_t <= pile.bare_t for r in self.everywhere)
        count = self.row.places.piles_at(pile.t, [pile.x])[0]
        # With as many just before, a pile was only missed for a moment.
        more = count > self.row.places.piles_at(pile.bare_t - 2 * _LAIN_S, [])[0]
        return Move(
            t=pile.t,
            act=Act.FILL,
            player=self.player,
            card=rest.card,
            count=count if more or count <= LAYOUT_PILES else None,
            face_up=None if glimpsed else False,
            doubt=None if rank_sure(rest) and not glimpsed else UNSEEN,
            suit_sure=False,
        )


def twinned_suits(layouts: Iterable[Layout]) -> set[Suit]:
    """Those of which one card lay whole in two places at once: another suit is read as them."""
    whole_t: dict[Card, float] = {}
    suits = set()
    for rest in sorted((r for each in layouts for r in each.lain), key=lambda rest: rest.first_t):
        earlier_t = whole_t.get(rest.card, -math.inf)
        if rest.first_t + _TOGETHER_S < min(earlier_t, rest.whole_t):
            suits.add(rest.card.suit)
        whole_t[rest.card] = max(earlier_t, rest.whole_t)
    return suits


def _said(move: Move, moves: list[Move]) -> bool:
    return any(m.card == move.card and abs(m.t - move.t) < CARRY_S / 2 for m in moves)
