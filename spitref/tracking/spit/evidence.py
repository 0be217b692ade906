"""All that has been seen of one round."""

from statistics import fmean

from spitref.referee.seats import Pile, Seat
from spitref.tracking.spit.arms import Arms
from spitref.tracking.spit.centre import PILE_REACH, Centre
from spitref.tracking.spit.rests import Rest, Rests
from spitref.tracking.spit.row import Row
from spitref.tracking.spit.stays import Stay, Stays
from spitref.vision.observations import Look

_GATHERED_S = 0.7
_GATHERING_S = 2.0
_RESERVES_EVERY_S = 0.25
_NEW_S = 1.0
"""A hand has left the card that it brought by then."""


class RoundEvidence:
    def __init__(self, row_y: float, start_t: float) -> None:
        self.start_t = self.now = start_t
        self._reserves_t = start_t - _RESERVES_EVERY_S
        self.centre = Centre(row_y)
        self.stays, self._rests = Stays(self.centre.holds), Rests()
        self.arms = Arms(self.centre)
        self.rows = {Seat.TOP: Row(-row_y), Seat.BOTTOM: Row(row_y)}
        self.dealt_piles = dict.fromkeys(Seat, 0)
        """The most piles that each layout showed before the first flip."""
        self.deal_seen = dict.fromkeys(Seat, False)
        """Whether that was with no arm in the way."""
        self.bare_since: float | None = None
        """Since when the centre piles have been gone."""

    @property
    def gathered(self) -> bool:
        return self.bare_since is not None and self.now - self.bare_since >= _GATHERED_S

    def see(self, look: Look) -> bool:
        """Whether something has happened in the centre that may need a ruling."""
        self.now = look.t
        news = self.stays.see(look)
        if look.t - self._reserves_t >= _RESERVES_EVERY_S:
            self._reserves_t = look.t
            self.centre.place_reserves(look)
        self.arms.see(look)
        for seat, row in self.rows.items():
            row.see(look)
            if not self.centre.piles:
                self.dealt_piles[seat], self.deal_seen[seat] = row.most_piles, row.wholly_seen
        if not (self.centre.piles and self.centre.is_bare(look)):
            self.bare_since = None
        elif self.bare_since is None:
            self.bare_since = look.t
        slapping = any(0.2 <= p.held_s < 0.4 and p.end_t == look.t for p in self.arms.presses[-4:])
        # The look after an arm has left a pile is the one that shows what it did there.
        left = any(0 < look.t - v.end_t < 0.2 for pile in Pile for v in self.arms.visits[pile][-2:])
        return slapping or left or any(self.centre.holds(stay.centre) for stay in news)

    def newcomers(self) -> list[Stay]:
        """The indices that lie on a pile in the latest look, and have only just come there."""
        return [
            stay
            for stay in self.stays.showing
            if self.now - stay.first_t < _NEW_S
            and stay.rested
            and not stay.buried
            and self.centre.distance(stay.centre) < PILE_REACH
        ]

    def rests(self) -> list[Rest]:
        """Every card's places so far, which also show where the piles are."""
        rests = self._rests.of(self.stays.all)
        if not self.centre.piles:
            self.centre.middle_x = self._middle_x(rests)
        self.centre.place_piles(rests)
        return rests

    def taker(self, gather_t: float) -> tuple[Seat | None, Pile | None]:
        """Who took which pile, if each pile was last held by a different player."""
        takers = {
            pile: max(visits, key=lambda visit: visit.depth).player
            for pile in self.centre.piles
            if (visits := self.arms.over(pile, gather_t - _GATHERING_S, gather_t))
        }
        if not takers or len(set(takers.values())) < len(takers):
            return None, None
        pile, player = next(iter(takers.items()))
        return player, pile

    def _middle_x(self, rests: list[Rest]) -> float:
        rows = [
            [r.centre[0] for r in rests if r.released and abs(r.centre[1] - row.y) < 0.6]
            for row in self.rows.values()
        ]
        spans = [(max(xs) - min(xs), (max(xs) + min(xs)) / 2) for xs in rows if xs]
        # A short row may lie anywhere along the table.
        widest = max((width for width, _ in spans), default=0.0)
        return fmean([x for width, x in spans if width > widest - 0.5] or [0.0])
