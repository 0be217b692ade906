"""Hands that may be claiming a pile, each with what the cards say of it."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.position import Position
from spitref.tracking.claims import Claim, Claims
from spitref.tracking.evidence import Episode
from spitref.tracking.places import REACH
from spitref.tracking.spit.layouts import Layouts
from spitref.vision.observations import Detection, Look, Point

_WITH_ITS_CARD_S = 0.35
"""A hand that stays on the card that it lays is on the pile this long before the card shows."""
_CLEAR_S = 0.3
"""A hand is clear of what it touched by then."""
_BEFORE_S, _AFTER_S, _KEPT_S = 0.8, 0.5, 8.0
_PLAINLY_READ = 0.8
_UNMOVED = 0.025
"""Card lengths. An index that is only read again is placed more exactly than this."""


@dataclass(frozen=True)
class Grab:
    """A hand on a pile, which may be claiming it."""

    t: float
    claim: Claim
    cards: tuple[tuple[Card, float], ...]
    """Those that turned up at the pile meanwhile, each with how plainly, from 0 to 1."""
    cards_lying: frozenset[Seat]
    """Those whose layouts were seen to have cards afterwards."""
    unmoved: bool
    """The top card lay just as before once the hand had gone, so the pile was not tidied."""

    @property
    def brief(self) -> bool:
        """Shorter than any hand stays that thinks it has won a pile, unless it takes that."""
        return self.claim.end_t - self.claim.t < _WITH_ITS_CARD_S and not self.claim.dragged

    def carried(self, position: Position, *, but_for_a_play: bool = False) -> float:
        """How plainly the hand brought a card, which one that claims a pile does not."""
        stack = position.stack(self.claim.pile)
        new = stack and stack[0].action.t > self.claim.t - _WITH_ITS_CARD_S and not but_for_a_play
        played = stack[0].action.card if new else None
        brought = (p for card, p in self.cards if card == played or card not in position.down)
        return max(brought, default=0.0)


class Grabs:
    def __init__(self, layouts: Layouts) -> None:
        self._layouts, self._claims = layouts, Claims()
        self._known: dict[Claim, Grab] = {}
        self._read: deque[tuple[float, Sequence[Detection]]] = deque()
        self._spots: Mapping[Pile, Point] = {}

    @property
    def changed_t(self) -> float:
        return max((claim.end_t for claim in self._claims.found[-4:]), default=-math.inf)

    def see(self, look: Look, spots: Mapping[Pile, Point]) -> None:
        self._claims.see(look, spots)
        self._spots = spots
        self._read.append((look.t, look.detections))
        while self._read[0][0] < look.t - _KEPT_S:
            self._read.popleft()

    def since(self, t: float, stale_t: float, episodes: Sequence[Episode]) -> list[Grab]:
        """Nothing more can be learnt of those that ended before `stale_t`."""
        known, self._known = self._known, {}
        for claim in (each for each in self._claims.found if each.t >= t):
            grab = known.get(claim)
            if grab is None or claim.end_t > stale_t:
                fresh = self._grab(claim, episodes)
                grab = grab if fresh == grab else fresh
            self._known[claim] = grab
        return list(self._known.values())

    def taker(self) -> tuple[Seat | None, Pile | None]:
        """Who took which pile, if each that was seen to go went to a different player."""
        takers = {claim.pile: claim.player for claim in self._claims.found if claim.dragged}
        if not takers or len(set(takers.values())) < len(takers):
            return None, None
        pile, player = next(iter(takers.items()))
        return player, pile

    def _grab(self, claim: Claim, episodes: Sequence[Episode]) -> Grab:
        here = [each for each in episodes if each.pile is claim.pile and each.card]
        with_it = [e.t for e in episodes if 0 <= e.t - claim.t < _WITH_ITS_CARD_S and not e.stale]
        carried = {
            each.card.likeliest: each.card.legible * min(1.0, each.card.seen + 0.3)
            for each in here
            if each.card and claim.t - _WITH_ITS_CARD_S < each.shown_t < claim.end_t + _CLEAR_S
            if not each.stale and each.in_place < 0.9
        }
        lying = (lie for seat in Seat for lie in self._layouts.lain(seat))
        return Grab(
            t=max([claim.t, *with_it]) + 0.01,
            claim=claim,
            unmoved=self._is_unmoved(claim),
            cards=tuple((card, round(plainly, 1)) for card, plainly in carried.items()),
            cards_lying=frozenset(
                lie.seat for lie in lying if lie.first_t < claim.t < lie.last_t - _CLEAR_S
            ),
        )

    def _is_unmoved(self, claim: Claim) -> bool:
        before = self._on_top(claim.pile, claim.t - _BEFORE_S, claim.t)
        after = self._on_top(claim.pile, claim.end_t, claim.end_t + _AFTER_S)
        gaps = (math.dist(one.xy, other.xy) for one in before for other in after)
        return min(gaps, default=math.inf) < _UNMOVED

    def _on_top(self, pile: Pile, start_t: float, end_t: float) -> list[Detection]:
        """The top card's indices, in the last look between these times that shows any."""
        for t, read in reversed(self._read):
            plain = (each for each in read if min(each.presence, each.on_top + 0.3) > _PLAINLY_READ)
            here = [each for each in plain if math.dist(each.centre, self._spots[pile]) < REACH / 2]
            if here and start_t < t < end_t:
                return here
        return []
