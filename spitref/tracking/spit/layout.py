"""Infers what a player did within their own layout."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from spitref.referee.cards import Card
from spitref.referee.seats import Seat
from spitref.referee.spit.moves import Act, Move
from spitref.tracking.spit.landings import Landing
from spitref.tracking.spit.rests import Rest, look_alike
from spitref.tracking.spit.row import NewPile, Row
from spitref.tracking.spit.trails import CARRY_S

_SAME_PILE = 0.45
"""Card lengths between the centres of two cards on one layout pile."""
_LAIN_S = 0.25
_SWAP_S = 0.35
_TURNS_UP_S = 1.5
_SURE_WEIGHT = 2.5
_EMPTY_S = 0.8
"""A layout that shows nothing for this long has been picked up, or played out."""
_UNSEEN = "the layout was partly hidden"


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
            clear = all(math.dist(rest.centre, top.centre) > _SAME_PILE for top in tops)
            if rest.gone_t is None and clear and all(rest.card != top.card for top in tops):
                tops.append(rest)
        return [rest.card for rest in sorted(tops, key=lambda rest: rest.centre[0])]

    def places_before(self, t: float) -> int:
        """How many different places held a face-up card by then."""
        xs = sorted(rest.centre[0] for rest in self.lain if rest.first_t < t and rest.clear)
        return len(xs) and 1 + sum(right - left > _SAME_PILE for left, right in pairwise(xs))

    def emptied_t(self) -> float | None:
        """When the last pile left the table; None while one is, or may be, there."""
        lain = self.lain
        if not lain:
            return None
        last = {rest.card: rest for rest in sorted(lain, key=lambda rest: rest.last_t)}
        t = max(self.row.pile_seen_t, *(rest.last_t for rest in lain))
        recent = [rest for rest in last.values() if t - rest.last_t < CARRY_S]
        if self.now - t < _EMPTY_S or any(rest.gone_t is None for rest in recent):
            return None
        return t

    def moves(self, landings: list[Landing]) -> list[Move]:
        """Turns, stacks and fills, given what landed on the centre piles."""
        lain, moves = self.lain, []
        for at, rest in enumerate(lain):
            before = _last_place(rest, lain[:at])
            if before is None:
                moves.append(
                    Move(
                        t=rest.first_t,
                        act=Act.TURN,
                        player=self.player,
                        card=rest.card,
                        rank_sure=_rank_sure(rest),
                        suit_sure=False,
                    )
                )
            if before is None or math.dist(before.centre, rest.centre) > _SAME_PILE:
                moves += self._stack(rest, before, lain[:at], landings)
        # Until the first flip a new pile may still be part of the deal.
        fills = (self._fill(pile, lain) for pile in self.row.new_piles if pile.t > landings[0].t)
        moves += [fill for fill in fills if fill]
        return moves + [fill for fill in self._quick_fills(landings) if not _said(fill, moves)]

    def _quick_fills(self, landings: list[Landing]) -> list[Move]:
        """A card moved into the place of one just played, before the bare table could show."""
        played = [(each.source, each.t) for each in landings if each.source and each.left_layout]
        fills = []
        for at, rest in enumerate(self.lain):
            before = _last_place(rest, self.lain[:at])
            if before is None or before.gone_t is None or not _rank_sure(rest):
                continue
            moved = math.dist(before.centre, rest.centre) > _SAME_PILE
            if (
                moved
                and rest.first_t - before.last_t < CARRY_S
                and any(
                    math.dist(source.centre, rest.centre) < _SAME_PILE and abs(rest.first_t - t) < 1
                    for source, t in played
                )
            ):
                under = any(
                    r.last_t > rest.first_t - _SWAP_S
                    and r.card.rank == rest.card.rank
                    and math.dist(r.centre, rest.centre) < _SAME_PILE
                    for r in self.lain[:at]
                )
                fill = Move(t=rest.first_t, act=Act.FILL, player=self.player, card=rest.card)
                fills += [] if under else [replace(fill, face_up=True, suit_sure=False)]
        return fills

    def _stack(
        self, rest: Rest, before: Rest | None, earlier: list[Rest], landings: list[Landing]
    ) -> list[Move]:
        there = [r for r in earlier if math.dist(r.centre, rest.centre) < _SAME_PILE and r.clear]
        onto = max(there, key=lambda r: (min(r.whole_t, rest.first_t), r.first_t), default=None)
        if onto is None or onto.card == rest.card or not rest.clear:
            return []
        if self._left(onto, rest.first_t, landings) or any(
            abs(pile.x - rest.centre[0]) < _SAME_PILE and onto.first_t < pile.bare_t < rest.first_t
            for pile in self.row.new_piles
        ):
            return []
        # No hand can take one card away and turn up the next in so short a time.
        at_once = rest.first_t - onto.last_t < _SWAP_S and rest.two_corners and onto.two_corners
        watched = before is not None and before.gone_t is not None and before.last_t <= onto.last_t
        equal = onto.card.rank == rest.card.rank
        # The lower card gets time to turn up elsewhere before anyone is accused.
        if not (at_once or watched) or (not equal and self.now - rest.first_t < _TURNS_UP_S):
            return []
        sure = _rank_sure(rest) and _rank_sure(onto) and (at_once or not _missed(onto, landings))
        # A card that was not seen elsewhere first may have been turned up after the other left.
        proven = before is not None and before.two_corners and onto.two_corners
        if not equal and not (sure and proven):
            return []
        return [
            Move(
                t=rest.first_t,
                act=Act.STACK,
                player=self.player,
                card=rest.card,
                onto=onto.card,
                doubt=None if sure else _UNSEEN,
                suit_sure=False,
            )
        ]

    def _left(self, rest: Rest, by_t: float, landings: list[Landing]) -> bool:
        """Whether the card turned up elsewhere so soon that it cannot have been buried."""
        times = [each.t for each in landings if _alike(each.card, rest.card)]
        times += [
            other.first_t
            for other in self.everywhere
            if look_alike(other.card, rest.card)
            and math.dist(other.centre, rest.centre) > _SAME_PILE
        ]
        return any(rest.last_t - CARRY_S / 2 <= t <= by_t + _TURNS_UP_S / 2 for t in times)

    def _fill(self, pile: NewPile, lain: list[Rest]) -> Move | None:
        there = (
            rest
            for rest in lain
            if abs(rest.centre[0] - pile.x) < _SAME_PILE and rest.first_t > pile.bare_t - _LAIN_S
        )
        rest = next(there, None)
        if rest is None:
            return None
        before = _last_place(rest, lain[: lain.index(rest)])
        if before and math.dist(before.centre, rest.centre) < _SAME_PILE:
            return None
        # A card that lay face up only under the hand that moved it was never read there.
        glimpsed = any(r.card == rest.card and r.last_t < pile.bare_t for r in self.rests)
        return Move(
            t=pile.t,
            act=Act.FILL,
            player=self.player,
            card=rest.card,
            count=pile.piles or None,
            face_up=before is not None if before or not glimpsed else None,
            doubt=None if _rank_sure(rest) and (not before or before.gone_t) else _UNSEEN,
            suit_sure=False,
        )


def _said(move: Move, moves: list[Move]) -> bool:
    return any(m.card == move.card and abs(m.t - move.t) < CARRY_S / 2 for m in moves)


def _last_place(rest: Rest, earlier: list[Rest]) -> Rest | None:
    same = (r for r in earlier if r.card == rest.card and r.last_t < rest.first_t + _LAIN_S)
    return max(same, key=lambda r: r.last_t, default=None)


def _missed(rest: Rest, landings: list[Landing]) -> bool:
    """Whether a play that nobody saw, or that does not fit, came as this card vanished."""
    unclear = (each for each in landings if each.card is None or each.doubt)
    return any(abs(each.t - rest.last_t) < CARRY_S for each in unclear)


def _alike(card: Card | None, other: Card) -> bool:
    return card is not None and look_alike(card, other)


def _rank_sure(rest: Rest) -> bool:
    return bool(rest.weight >= _SURE_WEIGHT and rest.rank_votes.max() >= 0.9 * rest.weight)
