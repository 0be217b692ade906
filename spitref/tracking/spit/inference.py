"""A round's piles and slaps, worked out afresh from all its evidence: later sights revise them."""

import math
from dataclasses import replace

from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import LAYOUT_PILES
from spitref.tracking.spit.candidates import landings_of
from spitref.tracking.spit.centre import PILE_REACH
from spitref.tracking.spit.counts import MOST_MISSED, Counts, Opening
from spitref.tracking.spit.disturbance import lies_as_before
from spitref.tracking.spit.evidence import RoundEvidence
from spitref.tracking.spit.flips import blame_the_reserve
from spitref.tracking.spit.landings import Evidence, Landing, seat_of
from spitref.tracking.spit.layout import Layout
from spitref.tracking.spit.piles import Piles, Told
from spitref.tracking.spit.slaps import Slap, SlapFinder
from spitref.tracking.spit.take_backs import lifted_of

_ALREADY_THERE_S = 0.25
"""A card that shows this soon after the table was found was lying there before."""


class Inference:
    def __init__(self, evidence: RoundEvidence, opening: Opening, told: Told) -> None:
        self.evidence, self.opening = evidence, opening
        self._rests = rests = evidence.rests()
        self.candidates = landings_of(rests, evidence.centre, evidence.now)
        self._in_rows = [rest for rest in rests if not evidence.centre.holds(rest.centre)]
        self._told = told
        self.layouts = {
            seat: Layout(
                seat, row, [r for r in self._in_rows if seat_of(r) is seat], rests, evidence.now
            )
            for seat, row in evidence.rows.items()
        }
        self.found = self._already_there()
        self.piles = self._piles(until_t=evidence.bare_since or math.inf)
        self.slaps = self._slaps()
        if ending := self.ending:
            self._close(ending)

    @property
    def ending(self) -> Slap | None:
        return next((slap for slap in self.slaps if slap.ends_round), None)

    @property
    def counts(self) -> Counts:
        return Counts(self.opening, self.piles, self.layouts, self.found)

    def suspicious(self) -> bool:
        """Whether the latest look shows a new card on a pile, which may prove not to fit."""
        return any(
            self.piles.would_jump(stay.card, self.evidence.centre.pile_at(stay.centre))
            for stay in self.evidence.newcomers()
        )

    def _already_there(self) -> list[Landing]:
        """Cards on the piles from the start, if they are more than one pair of flips."""
        by_t = self.evidence.start_t + _ALREADY_THERE_S
        there = [c for c in self.candidates if c.evidence is Evidence.SEEN and c.latest <= by_t]
        lone_flips = len({each.pile for each in there}) == len(there)
        full_rows = all(
            self.evidence.rows[seat].most_piles >= min(left, LAYOUT_PILES)
            for seat, left in self.opening.left.items()
        )
        return [] if self.opening.fresh_deal and lone_flips and full_rows else there

    def _piles(self, until_t: float) -> Piles:
        """What shows after `until_t` was uncovered by gathering, not played."""
        tops = [_top([c for c in self.found if c.pile is pile]) for pile in Pile]
        candidates = [
            replace(each, evidence=min(each.evidence, Evidence.GLIMPSED))
            if each.latest > until_t and each.rest and not each.left_layout
            else replace(each, rank_sure=each.rank_sure and each not in self.found)
            for each in self.candidates
            if each.earliest <= until_t and (each in tops or each not in self.found)
        ]
        centre = self.evidence.centre
        lain = [rest for rest in self._rests if centre.distance(rest.centre) < PILE_REACH]
        rests = {pile: [r for r in lain if centre.pile_at(r.centre) is pile] for pile in Pile}
        piles = Piles(candidates, rests, self.evidence.arms, self.opening.rules, self._holds_cards)
        lifted = lifted_of(piles.seen, self._in_rows, centre, self.opening.rules)
        # A card that vanishes as the round ends is under the slap, unless it never lay there.
        gone = [
            e for e in lifted if e.t < until_t - (0.5 if e.had_landed and e.landing.let_go else 0.2)
        ]
        piles.set_aside(gone, centre)
        piles.obey(self._told)
        piles.work_out(self.evidence.now, centre, joined=bool(self.found))
        return piles

    def _holds_cards(self, player: Seat, t: float) -> bool:
        return self.layouts[player].picked_up(t)

    def finder(self) -> SlapFinder:
        evidence = self.evidence
        return SlapFinder(
            evidence.arms, self.piles.landings, self._may_slap, self._unmoved, evidence.now
        )

    def _slaps(self) -> list[Slap]:
        landings = self.piles.landings
        if not landings:
            return []
        slaps = self.finder().find(after_t=landings[0].latest + 0.3)
        # By the count such a slap would end the round, yet play went on: the count is wrong.
        return [
            s for s in slaps if self.counts.left(s.player, s.t) > 0 or not self._play_went_on(s.t)
        ]

    def _may_slap(self, player: Seat, t: float) -> bool:
        return not self._play_went_on(t) and self.counts.may_slap(player, t)

    def _play_went_on(self, t: float) -> bool:
        gather_t = self.evidence.bare_since or math.inf
        later = (each for each in self.piles.landings if t + 0.5 < each.t < gather_t - 3)
        real = (
            each.left_layout or (each.flip and each.from_reserve)
            for each in later
            if each.rank_sure and not each.doubt
        )
        return sum(real) >= 2

    def _unmoved(self, pile: Pile, start_t: float, end_t: float) -> bool | None:
        """Whether the top card lay afterwards just as it had before; None if it was not seen."""
        tops = [each.rest for each in self.piles.chains[pile] if each.latest < start_t][-1:]
        if not tops or tops[0] is None:
            return True if pile not in self.evidence.centre.piles else None
        return lies_as_before(tops[0], self._rests, start_t, end_t)

    def _close(self, ending: Slap) -> None:
        self.piles = self._piles(until_t=ending.t + 0.1)
        for chain in self.piles.chains.values():
            for at, landing in enumerate(chain):
                if landing.player is ending.player:
                    landing.t = min(landing.t, ending.t - 0.002 * (len(chain) - at))
        for seat in Seat:
            if self.counts.trusted and self.counts.left(seat, ending.t) < 0:
                blame_the_reserve(self.counts.spent(seat, ending.t), self.evidence.arms)
        if self.counts.trusted and self.counts.looks_out(ending.player, ending.t):
            for _ in range(min(self.counts.left(ending.player, ending.t), MOST_MISSED)):
                self.piles.add_owed(ending.player, ending.t)


def _top(landings: list[Landing]) -> Landing | None:
    """Of cards found lying together, the one that no other hides a corner of."""
    rests = [(each, each.rest) for each in landings if each.rest]
    best = max(rests, key=lambda pair: (pair[1].two_corners, pair[1].weight), default=None)
    return best[0] if best else None
