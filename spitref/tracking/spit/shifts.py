"""Face-up cards moved from one place of a layout to another: stacked, or filling a space."""

import math
from dataclasses import dataclass

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Seat
from spitref.referee.spit.rules import LAYOUT_PILES
from spitref.tracking.spit.corners import look_alike
from spitref.tracking.spit.landings import Landing
from spitref.tracking.spit.places import BARE
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.row import Row
from spitref.tracking.spit.trails import CARRY_S, CLEAR_WEIGHT

SAME_PILE = 0.45
"""Card lengths between the centres of two cards on one layout pile."""
UNSEEN = "the layout was partly hidden"
_IN_LINE = 0.2
"""A card that is held over a pile is seldom this near to its middle, and still."""
_STILL_S = 0.18
_SWAP_S = 0.35
"""No hand can take one card away and put down the next in so short a time."""
_TURNS_UP_S = 1.5
"""A card that seems to be buried gets this long to turn up elsewhere."""
_SURE_WEIGHT = 2.5
_PLAIN_SUIT = 0.9


def rank_sure(rest: Rest) -> bool:
    often = rest.weight >= _SURE_WEIGHT and rest.rank_votes.max() >= 0.85 * rest.weight
    return bool(often) or rest.unmistakable


@dataclass(frozen=True)
class Shifts:
    player: Seat
    row: Row
    rests: list[Rest]
    """Everything read on this player's side, in the order first seen."""
    everywhere: list[Rest]
    landings: list[Landing]
    now: float

    def moves(self) -> list[Move]:
        moves: list[Move | None] = []
        lying: list[Rest] = []
        beneath: dict[Rest, Rest | None] = {}
        in_row = [
            rest
            for rest in self.rests
            if rest.weight >= CLEAR_WEIGHT and _kept_still(rest)
            if abs(rest.centre[1] - self.row.y) < 0.75
        ]
        for rest in in_row:
            # A card may be put down and picked up again with the hand never leaving it.
            lay = rest.released or any(_in_line(rest, other) for other in lying)
            if not (lay and (rest.clear or rest.unmistakable)):
                continue
            there = [r for r in lying if math.dist(r.centre, rest.centre) < SAME_PILE]
            top = max(there, key=lambda r: (min(r.last_t, rest.first_t), r.first_t), default=None)
            before = last_place(rest, [r for r in in_row if r.first_t < rest.first_t])
            if any(each.source is before and each.t < rest.first_t for each in self.landings):
                before = None  # That card was played, so this one only looks like it.
            lying.append(rest)
            # A card that was lifted and put back has not moved.
            back = (r for r in there if r is top or rest.first_t - r.last_t < CARRY_S)
            if own := next((r for r in back if r.card == rest.card), None):
                beneath[rest] = beneath.get(own)
                continue
            vacated_t = top.last_t if top else -math.inf
            # Where a card of its rank lay last, it may have been stacked, as is allowed.
            plainly = top is not None and top.card.rank != rest.card.rank
            while top and (left := self._left(top, rest)) is not False:
                top, plainly = beneath.get(top), plainly and bool(left)
            if before and math.dist(before.centre, rest.centre) > SAME_PILE:
                beneath[rest] = top
                if top:
                    moves.append(self._stack(rest, before, top))
                else:
                    moves.append(self._fill(rest, before, vacated_t, plainly))
            elif top and not before and _swapped_at_once(top, rest):
                beneath[rest] = top
                moves.append(self._stack(rest, None, top))
        return [move for move in moves if move]

    def _left(self, top: Rest, rest: Rest) -> bool | None:
        """Whether `top` had gone from its place by the time `rest` came; None if it may have."""
        if top.last_t > rest.first_t + _SWAP_S / 2:
            return any(
                each.source is top or (each.card == top.card and each.t > top.whole_t > -math.inf)
                for each in self.landings
                if each.t < rest.first_t + _SWAP_S / 2
            )
        if top.gone_t is not None and top.gone_t < rest.first_t - _SWAP_S:
            return True
        if self.row.places.was_bare(top.centre[0], top.last_t, rest.first_t):
            return True
        # Once the new card has gone again, the old one is free to leave.
        until_t = min(rest.first_t + _TURNS_UP_S / 2, max(rest.last_t, rest.first_t + _SWAP_S))
        since_t = max(top.first_t, top.last_t - CARRY_S / 2, top.whole_t - _SWAP_S / 2)
        if any(
            since_t < each.t <= until_t and (each.source is top or each.card == top.card)
            for each in self.landings
        ):
            return True
        elsewhere = [
            other
            for other in self.everywhere
            if since_t < other.first_t <= until_t and other.card != rest.card
            if _may_be(other, top) and math.dist(other.centre, top.centre) > SAME_PILE
        ]
        proof = (o for o in elsewhere if o.two_corners or not _swapped_at_once(top, rest))
        if any(other.card == top.card and other.clear and not other.buried for other in proof):
            return True
        # A card that vanished just as the next came was covered by it, whatever was glimpsed.
        return None if elsewhere and rest.first_t - top.last_t >= _SWAP_S else False

    def _stack(self, rest: Rest, before: Rest | None, onto: Rest) -> Move | None:
        sure = rank_sure(rest) and rank_sure(onto)
        sure &= _swapped_at_once(onto, rest) or not self._missed(onto)
        if onto.card.rank != rest.card.rank:
            # A card that was not seen elsewhere first may have been turned up after the other left.
            proven = before is not None and (before.clear or before.plain) and onto.two_corners
            if not (sure and proven and _watched(before, rest)):
                return None
            if self.now - rest.first_t < _TURNS_UP_S:
                return None
        return self._move(Act.STACK, rest, None if sure else UNSEEN, onto=onto.card)

    def _fill(self, rest: Rest, before: Rest, vacated_t: float, plainly: bool) -> Move | None:
        """`plainly` says whether the card that had lain there was seen to go."""
        places, t = self.row.places, rest.first_t
        # With no bare table seen, the card may have gone on a face-down one.
        new = places.was_bare(rest.centre[0], max(vacated_t, t - CARRY_S), t)
        direct = _watched(before, rest) or (new and 0 < t - before.last_t < CARRY_S / 2)
        # Until the first flip a new pile may still be part of the deal.
        if t < self.landings[0].t or not direct or abs(rest.centre[1] - self.row.y) > 0.5:
            return None
        if places.next_seen(before.centre[0], t) == BARE:
            return None  # The whole pile has only been moved along.
        faint = (r for r in self.rests if r.rested and vacated_t < r.last_t and r.first_t < t)
        if not new and any(r.card != rest.card and _in_line(rest, r) for r in faint):
            return None  # It may have been stacked on a card that was read badly.
        piles = (rest, *(r for r in self.rests if r.clear and self._marks_a_pile(r, t)))
        xs = [r.centre[0] for r in piles if abs(r.centre[1] - self.row.y) < 0.5]
        # Of two cards put down together, the one in a new place makes the extra pile.
        extra = self._new_piles_at(t) if vacated_t > -math.inf else 0
        fewest, most = (piles - extra for piles in places.piles_at(t, xs))
        # A poor reading of its first place may be a misreading of some other card.
        seen = (new or plainly) and rank_sure(rest) and (before.clear or before.plain)
        unsure = fewest <= LAYOUT_PILES < most or not seen
        count = fewest if new or fewest <= LAYOUT_PILES else None
        return self._move(Act.FILL, rest, UNSEEN if unsure else None, count=count)

    def _new_piles_at(self, t: float) -> int:
        """How many cards came at that moment to places where none had lain."""
        lain = [r for r in self.rests if r.clear and r.released]
        return sum(
            not any(r.first_t < rest.first_t and _in_line(rest, r) for r in lain)
            for rest in lain
            if 0 <= rest.first_t - t < _STILL_S / 2 and abs(rest.centre[1] - self.row.y) < 0.5
        )

    def _marks_a_pile(self, rest: Rest, t: float) -> bool:
        """Whether the card lay there at `t`, or was turned up on a pile that did."""
        if rest.first_t <= t:
            return rest.released and t <= rest.last_t
        earlier = [r for r in self.rests if r.first_t < rest.first_t]
        if before := last_place(rest, [r for r in earlier if r.released and r.clear]):
            # It was in the air, and has come back.
            away = before.last_t < t < rest.first_t < before.last_t + CARRY_S / 2
            return away and _in_line(rest, before)
        return (
            rest.first_t < t + _TURNS_UP_S / 2
            and rest.last_t - rest.first_t >= _STILL_S
            and any(r.released and r.first_t < t and _in_line(rest, r) for r in earlier)
            and not self.row.places.was_bare(rest.centre[0], t - _SWAP_S, rest.first_t)
        )

    def _missed(self, rest: Rest) -> bool:
        """Whether a play that nobody saw, or that does not fit, came as this card vanished."""
        unclear = (each for each in self.landings if each.card is None or each.doubt)
        return any(abs(each.t - rest.last_t) < CARRY_S for each in unclear)

    def _move(
        self,
        act: Act,
        rest: Rest,
        doubt: str | None,
        onto: Card | None = None,
        count: int | None = None,
    ) -> Move:
        return Move(
            t=rest.first_t,
            act=act,
            player=self.player,
            card=rest.card,
            onto=onto,
            count=count,
            face_up=True if act is Act.FILL else None,
            doubt=doubt,
            suit_sure=False,
        )


def last_place(rest: Rest, earlier: list[Rest]) -> Rest | None:
    # The next card to show in its old place may be taken for it at first.
    same = (
        r
        for r in earlier
        if r.card == rest.card
        if r.last_t < rest.first_t + 0.25
        or (rest.two_corners and r.last_t - _SWAP_S < rest.first_t < r.whole_t + _SWAP_S < r.last_t)
    )
    return max(same, key=lambda r: r.last_t, default=None)


def _kept_still(rest: Rest) -> bool:
    """As against passing one spot twice, on the way to a pile and back."""
    longest_s = max(stay.last_t - stay.first_t for stay in rest.stays)
    return rest.last_t - rest.first_t >= _STILL_S and (rest.two_corners or longest_s >= _STILL_S)


def _in_line(rest: Rest, other: Rest) -> bool:
    return math.dist(other.centre, rest.centre) < _IN_LINE


def _watched(before: Rest | None, rest: Rest) -> bool:
    """Whether the card went straight from one place to the other, and so is not its twin."""
    return before is not None and bool(before.gone_t) and rest.first_t - before.last_t < CARRY_S


def _swapped_at_once(top: Rest, rest: Rest) -> bool:
    return rest.first_t - top.last_t < _SWAP_S and rest.two_corners and top.two_corners


def _may_be(other: Rest, rest: Rest) -> bool:
    """Whether the two may be one card. Look-alikes are two if each suit was plainly read."""
    if other.card == rest.card or not look_alike(other.card, rest.card):
        return other.card == rest.card
    return not all(
        each.two_corners and each.suit_votes.max() >= max(_PLAIN_SUIT * each.weight, CLEAR_WEIGHT)
        for each in (other, rest)
    )
