"""Follows the cards of one hand, and says at any time what its moves have been."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from spitref.referee.cards import Card
from spitref.referee.super_spit.moves import Act, Move
from spitref.referee.super_spit.rules import MAX_PLAYERS, UP_CARDS
from spitref.tracking.super_spit.looks import Look, Point, Resting
from spitref.tracking.super_spit.rows import UNCLEAR, Placed, Row
from spitref.tracking.super_spit.seating import COMMON, has_down_card

_NUDGE = 1.5
"""A card that turns up this near to where it lay was nudged, or the camera was."""
_STRAY = 2.2
"""A card this far from every row belongs to none."""
_REREAD = 0.12
"""Another card exactly where one lay is that card, read differently."""
_FOLD_S = 1.5
"""Up cards that are gone this long were folded, and not just squared up."""
_CLEARED_S = 1.0
_ROUND_S = 4.0
"""Up cards that come this long after somebody's last down card are not of the third street."""
_PHANTOM_S = 3.0
"""A doubtful card that has lain longer than this may be replaced like any other."""
_IN_ORDER_S = 0.001
_JOINED = "the hand was under way when the camera found it"


class FollowedHand:
    """Nothing is final: a card that shows again takes back the fold or swap made of its going."""

    def __init__(self, number: int, deal: Sequence[Sequence[Resting]]) -> None:
        self.number = number
        self.common: list[Placed] = []
        self.rows = [Row(f"r{n}", cards[0]) for n, cards in enumerate(deal[1:])]
        self.tapped: Mapping[str, Sequence[Card]] = {}
        """By seat, and for the middle, the cards that a person entered."""
        self.struck: Collection[str] = ()
        """The ids of moves that a person removed."""
        self._count = 0
        self._all_dealt = False
        joined = sum(len(cards) > 1 and cards[0].since == cards[1].since for cards in deal) > 1
        piles = [self.common, *(row.up for row in self.rows)]
        for pile, cards in zip(piles, deal, strict=True):
            for street, resting in enumerate(cards):
                placed = self._place(resting)
                placed.t += _IN_ORDER_S * (2 * street + (pile is self.common) * (1 + 2 * street))
                placed.doubt = _JOINED if joined else placed.doubt
                pile.append(placed)
        self._began = min(placed.t for placed in self.cards)

    @property
    def cards(self) -> list[Placed]:
        return self.common + [placed for row in self.rows for placed in row.cards]

    def is_cleared(self, now: float) -> bool:
        gone = all(placed.gone_for(now) >= _CLEARED_S for placed in self.common)
        return gone and sum(placed.shows for placed in self.cards) <= 1

    def is_back(self, cards: Sequence[Resting]) -> bool:
        """Whether these are its cards where they lay, as when a lamp is switched on again."""
        return sum(self._known(resting) is not None for resting in cards) > UP_CARDS - 1

    def follow(self, look: Look, cards: Sequence[Resting]) -> None:
        downs = [row.last_down_at for row in self.rows if row.last_down_at is not None]
        self._all_dealt = bool(downs) and look.t - min(downs) > _ROUND_S
        newcomers = self._find_again(look, cards)
        for resting in newcomers:
            self._take(resting, look)
        for pile in (self.common, *(p for row in self.rows for p in (row.up, row.late, row.shown))):
            _drop_phantoms(pile, look.t, self._all_dealt)
        showdown = any(row.shown for row in self.rows)
        for row in self.rows:
            self._notice_fold(row, look.t, showdown)
            if row.folded_at is None:
                row.measure_backs(look, self._has_up_cards(row))
                row.explain(look, showdown)

    def moves(self) -> list[Move]:
        def move(name: str, act: Act, t: float, **fields: Any) -> Move:
            return Move(id=f"h{self.number}-{name}", act=act, hand=self.number, t=t, **fields)

        seats = tuple(sorted(row.seat for row in self.rows))
        moves = [move("deal", Act.DEAL, max(0.0, self._began - _IN_ORDER_S), players=seats)]
        for row in self.rows:
            moves += row.moves(move)
        moves += [
            move(placed.id, Act.COMMON, placed.t, card=placed.card, doubt=placed.doubt)
            for placed in self.common
        ]
        # One player's down cards can seem to grow when they are peeped at and put back.
        downs = [(row, row.last_down_at) for row in self.rows if row.last_down_at is not None]
        if len(downs) > 1:
            moves += [move(f"{r.id}-down", Act.DOWN, t, player=r.seat) for r, t in downs]
        return [
            m
            for m in moves
            if m.act not in (Act.UP, Act.COMMON)
            or m.card not in self.tapped.get(m.player or COMMON, ())
        ]

    def _place(self, resting: Resting) -> Placed:
        self._count += 1
        seen = resting.seen
        doubt = None if seen.sure else UNCLEAR
        return Placed(f"c{self._count}", seen.card, seen.xy, resting.since, doubt)

    def _known(self, resting: Resting) -> Placed | None:
        seen = resting.seen
        same = (p for p in self.cards if p.card == seen.card)
        return next((p for p in same if math.dist(p.xy, seen.xy) < _NUDGE), None)

    def _find_again(self, look: Look, cards: Sequence[Resting]) -> list[Resting]:
        """Note which of the hand's cards show, and give the cards that are not among them."""
        newcomers = []
        for placed in self.cards:
            placed.shows = False
        for resting in cards:
            if (known := self._known(resting)) is None:
                newcomers.append(resting)
                continue
            known.shows, known.gone_since, known.xy = True, None, resting.seen.xy
            if resting.seen.sure and known.doubt == UNCLEAR:
                known.doubt = None
        for placed in self.cards:
            # A card that was nudged is seen at once, but takes a moment to count as steady.
            near = (seen.card for seen in look.cards if math.dist(seen.xy, placed.xy) < _NUDGE)
            missing = placed.gone_since is None and placed.card not in near
            if missing and not look.is_hidden(placed.xy):
                placed.gone_since = look.t
        return newcomers

    def _take(self, resting: Resting, look: Look) -> None:
        seen = resting.seen
        if resting.since < self._began or self._reread(resting):
            return
        row = min(self.rows, key=lambda row: _gap(seen.xy, row.places))
        to_row, to_middle = _gap(seen.xy, row.places), _gap(seen.xy, [p.xy for p in self.common])
        at_a_seat = to_row < min(to_middle, _STRAY)
        if self._is_moved(seen.card, row if at_a_seat else None):
            return
        if at_a_seat and row.folded_at is None:
            (row.late if self._has_up_cards(row) else row.up).append(self._place(resting))
        elif to_middle < min(to_row, _STRAY):
            # Hands are pushed to the middle to be compared.
            if not any(other.shown for other in self.rows):
                placed = self._place(resting)
                placed.t += _IN_ORDER_S
                self.common.append(placed)
        elif not at_a_seat and self._is_new_player(resting, look):
            self.rows.append(Row(f"r{len(self.rows)}", resting, up=[self._place(resting)]))

    def _is_new_player(self, resting: Resting, look: Look) -> bool:
        """One whose first up card was read late. After that street it takes a down card to tell."""
        street = max(len(row.up) for row in self.rows)
        if len(self.rows) == MAX_PLAYERS or street >= UP_CARDS:
            return False
        stays = resting.seen.sure and look.t - resting.since >= _FOLD_S
        return has_down_card(look, resting.seen.xy) or (street == 1 and stays)

    def _reread(self, resting: Resting) -> bool:
        seen = resting.seen
        for placed in self.cards:
            at_once = placed.gone_since is None or placed.gone_since >= resting.since
            unsure = placed.doubt is not None or not seen.sure
            alike = at_once + unsure + (placed.card.rank == seen.card.rank) >= 2
            if alike and not placed.shows and math.dist(placed.xy, seen.xy) < _REREAD:
                if seen.sure and placed.doubt:
                    placed.card = seen.card
                placed.shows, placed.gone_since = True, None
                return True
        return False

    def _is_moved(self, card: Card, to: Row | None) -> bool:
        """A card of this hand that lies elsewhere now was moved; if it shows twice, it was not.

        Only a replacement or a down card can have come back from the muck.
        """
        if not (same := [placed for placed in self.cards if placed.card == card]):
            return False
        if any(placed.shows for placed in same):
            return False
        mucked = [p for r in self.rows if r is not to and r.folded_at is not None for p in r.cards]
        mucked += [
            r.exchange.gave for r in self.rows if r is not to and r.exchange and r.exchange.gave
        ]
        return not (to and self._has_up_cards(to) and all(placed in mucked for placed in same))

    def _has_up_cards(self, row: Row) -> bool:
        """Or has had all that it will get, for a player can be skipped."""
        if self._all_dealt:
            return True
        seen = {p.card for p in row.up if f"h{self.number}-{p.id}" not in self.struck}
        return len(seen | set(self.tapped.get(row.seat, ()))) >= UP_CARDS

    def _notice_fold(self, row: Row, now: float, showdown: bool) -> None:
        if any(placed.shows for placed in row.cards):
            row.folded_at = None
            return
        others_in = any(p.shows for other in self.rows if other is not row for p in other.cards)
        watching = others_in and not showdown and any(placed.shows for placed in self.common)
        if watching and row.folded_at is None:
            gone_s = min(placed.gone_for(now) for placed in row.cards)
            if gone_s >= _FOLD_S:
                row.folded_at = now - gone_s


def _drop_phantoms(pile: list[Placed], now: float, replacing: bool) -> None:
    """A reading that was never sure, and vanished from among cards that stay, was no card."""

    def is_phantom(placed: Placed) -> bool:
        if placed.doubt != UNCLEAR or placed.gone_since is None:
            return False
        brief = placed.gone_since - placed.t < _PHANTOM_S
        return brief or (not replacing and placed.gone_for(now) >= _FOLD_S)

    if any(placed.shows for placed in pile):
        pile[:] = [placed for placed in pile if not is_phantom(placed)]


def _gap(xy: Point, places: Sequence[Point]) -> float:
    return min(math.dist(xy, place) for place in places)
