"""Accounts for a card that the winner of a round must have played, and was not seen to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from spitref.referee.seats import Pile, Seat
from spitref.tracking.spit.arms import Arms, Visit
from spitref.tracking.spit.chain import Chain, Mender, timed
from spitref.tracking.spit.landings import Evidence, Landing, seat_of

_UNCOVERED_S = 1.0
"""The loser of a race, or a tidying hand, may hide a card for this long after it lands."""


@dataclass(frozen=True)
class Owed:
    """It changes `chains`, and takes what it uses out of `spares`."""

    chains: dict[Pile, Chain]
    menders: Mapping[Pile, Mender]
    spares: list[Landing]
    arms: Arms

    def add(self, player: Seat, before_t: float) -> None:
        """A missing card that fits, or one put down to the opponent, or else an unknown one."""
        spares = [s for s in self.spares if s.player is player and s.source]
        for spare in sorted(spares, key=lambda spare: (-spare.evidence, -spare.earliest)):
            if any(self._fit_in(spare, pile, before_t) for pile in Pile):
                self.spares[:] = [other for other in self.spares if other.card != spare.card]
                return
        visits = [
            (visit, pile)
            for pile in Pile
            for visit in self.arms.over(pile, -math.inf, before_t - 0.05)
            if visit.player is player and self.chains[pile]
        ]
        idle = [
            (visit, pile)
            for visit, pile in visits
            if not any(
                each.player is player and visit.overlaps(each.earliest, each.latest)
                for each in self.chains[pile]
            )
        ]
        if not visits or self._claim([each for each in idle if not self._has_room(*each)]):
            return
        visit, pile = max(idle or visits, key=lambda each: each[0].end_t)
        t = min(visit.end_t, before_t - 0.05)
        unknown = Landing.unknown(player, pile, t, t)
        self.chains[pile] = sorted([*self.chains[pile], unknown], key=lambda each: each.t)

    def _has_room(self, visit: Visit, pile: Pile) -> bool:
        """Whether an unseen card could have come then. Between two that fit there is none."""
        chain = self.chains[pile]
        around = (pair for pair in pairwise(chain) if pair[0].t <= visit.end_t < pair[1].t)
        return all(
            above.flip or not self.menders[pile].follows(below, above) for below, above in around
        )

    def _claim(self, idle: list[tuple[Visit, Pile]]) -> bool:
        """Give the hand that seemed to bring nothing the opponent's card that showed next."""
        claims = {
            each: each.latest - visit.end_t
            for visit, pile in idle
            for each in self.chains[pile]
            if visit.start_t < each.latest < visit.end_t + _UNCOVERED_S
            and each.player is visit.player.other
            and not (each.flip or each.evidence is Evidence.TOLD)
            and not (each.source and each.source.clear and seat_of(each.source) is each.player)
        }
        landing = min(claims, key=claims.__getitem__, default=None)
        if landing and landing.player:
            landing.player, landing.doubt = landing.player.other, "only the count says whose it was"
        return landing is not None

    def _fit_in(self, spare: Landing, pile: Pile, before_t: float) -> bool:
        chain, mender = self.chains[pile], self.menders[pile]
        for at in range(len(chain), 0, -1):
            below, above = chain[at - 1], chain[at : at + 1]
            window = below.t, min([before_t - 0.05, *(each.t for each in above)])
            if not mender.could_land(spare, *window) or not mender.follows(below, spare):
                continue
            if all(mender.follows(spare, each) for each in above):
                self.chains[pile] = timed([*chain[:at], mender.placed(spare, *window), *chain[at:]])
                return True
        return False
