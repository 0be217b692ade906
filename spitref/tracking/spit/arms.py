"""When each player's arm was over a pile or a reserve, and where their palms came to rest."""

import math
from dataclasses import dataclass, field

from spitref.referee.seats import Pile, Seat
from spitref.tracking.spit.centre import Centre
from spitref.vision.observations import ARM, Look, Point

_PILE_REACH = 0.5
_OVER_PILE = 0.03
"""The share of a pile that fingertips hide."""
_RESERVE_REACH = 0.5
_ON_RESERVE = 0.04
_PALM_REACH = 0.7
"""Card lengths from a pile's middle. The palm of a hand that lays a card stays farther out."""
_PALM_STILL = 0.16
PALM_LOST_S = 0.3
"""A palm may go unfound for this long, under another hand, and still be the same press."""
_APPROACH_S = 0.25


@dataclass(eq=False)
class Visit:
    player: Seat
    start_t: float
    end_t: float
    depth: float
    """The most of the place that it hid."""

    def overlaps(self, start_t: float, end_t: float) -> bool:
        return self.start_t <= end_t and self.end_t >= start_t


@dataclass(eq=False)
class Press:
    """A palm that kept its place over a pile, or over the empty spot."""

    player: Seat
    pile: Pile
    start_t: float
    end_t: float
    xy: Point
    off_centre: float
    approach: float
    """Card lengths that the palm travelled in the quarter second before."""
    path: list[Point] = field(default_factory=list)

    @property
    def held_s(self) -> float:
        return self.end_t - self.start_t


class Arms:
    def __init__(self, centre: Centre) -> None:
        self.visits: dict[Pile, list[Visit]] = {pile: [] for pile in Pile}
        self.reserve_visits: list[Visit] = []
        self.presses: list[Press] = []
        self._centre = centre
        self._open: dict[tuple[str, Pile, Seat], Visit] = {}
        self._recent: list[Look] = []

    def see(self, look: Look) -> None:
        for pile in Pile:
            shares = look.occlusion.shares(self._centre.spot(pile), _PILE_REACH)
            for seat in Seat:
                depth = shares[ARM[seat]]
                self._note(("pile", pile, seat), look.t, depth * (depth >= _OVER_PILE))
            reserve = self._centre.reserves.get(pile)
            for seat in Seat:
                depth = look.occlusion.shares(reserve, _RESERVE_REACH)[ARM[seat]] if reserve else 0
                self._note(("reserve", pile, seat), look.t, depth * (depth >= _ON_RESERVE))
        self._recent = [past for past in self._recent if look.t - past.t <= _APPROACH_S]
        for seat, palms in look.palms.items():
            for palm in palms:
                self._note_palm(seat, palm, look.t)
        self._recent.append(look)

    def over(self, pile: Pile, start_t: float, end_t: float) -> list[Visit]:
        return [visit for visit in self.visits[pile] if visit.overlaps(start_t, end_t)]

    def came_from_reserve(self, t: float) -> bool:
        """Whether any hand had been at a reserve just before `t`."""
        return any(visit.overlaps(t - 1, t) for visit in self.reserve_visits)

    def busy_since(self, pile: Pile, t: float) -> float:
        """When the pile was last free of arms, before the arm that was there at `t` came."""
        since = t
        for visit in sorted(self.visits[pile], key=lambda visit: -visit.end_t):
            # The card is read a moment after the arm has gone, and needs two looks to show.
            if visit.start_t <= t and visit.end_t >= since - (0.3 if since == t else 0.15):
                since = min(since, visit.start_t)
        return since

    def _note(self, key: tuple[str, Pile, Seat], t: float, depth: float) -> None:
        place, pile, seat = key
        if not depth:
            self._open.pop(key, None)
        elif visit := self._open.get(key):
            visit.end_t, visit.depth = t, max(visit.depth, depth)
        else:
            self._open[key] = Visit(seat, t, t, depth)
            (self.visits[pile] if place == "pile" else self.reserve_visits).append(self._open[key])

    def _note_palm(self, seat: Seat, palm: Point, t: float) -> None:
        pile, off_centre = self._centre.nearest(palm)
        if off_centre > _PALM_REACH:
            return
        for press in reversed(self.presses[-8:]):
            same_hand = press.player is seat and t - press.end_t <= PALM_LOST_S
            if same_hand and math.dist(press.xy, palm) <= _PALM_STILL:
                press.end_t, press.off_centre = t, min(press.off_centre, off_centre)
                press.path.append(palm)
                return
        before = self._recent[0].palms[seat] if self._recent else ()
        # A palm that was out of the picture a moment ago has come a long way.
        approach = min((math.dist(palm, xy) for xy in before), default=math.inf)
        # A palm that is found a little off after the strike belongs to the same strike.
        strikes = (p for p in self.presses[-3:] if p.player is seat and t - p.start_t < PALM_LOST_S)
        approach = max([approach, *(press.approach for press in strikes if press.pile is pile)])
        self.presses.append(Press(seat, pile, t, t, palm, off_centre, approach, [palm]))
