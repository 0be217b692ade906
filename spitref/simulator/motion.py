"""Where each card, hand and head is at any moment."""

from dataclasses import replace

from spitref.referee.seats import Seat
from spitref.simulator.arms import Arm, Flight, Reach, Sway
from spitref.simulator.heads import Heads
from spitref.simulator.lies import Lie, Lies
from spitref.simulator.luck import Luck
from spitref.simulator.script import HAND, LEFT_HAND, RIGHT_HAND, Script

Hand = tuple[Seat, int]


class Motion:
    def __init__(self, script: Script) -> None:
        self._lies, self._habits, end_t = Lies(script), script.habits, script.end_t
        self.heads = Heads(script).at
        self._sways, self._arms = dict[Seat, Sway](), dict[Hand, Arm]()
        for seat in Seat:
            luck, spot = Luck(script.plan.seed, f"{seat} fan"), script.seating.spots[HAND[seat]]
            self._sways[seat] = Sway(script.habits.of(seat).fan, spot.xy.imag, luck, end_t)
            for hand in (LEFT_HAND, RIGHT_HAND):
                self._arms[seat, hand] = Arm(script, seat, hand, self._sways[seat])
        for gesture, trips in zip(script.gestures, self._lies.trips, strict=True):
            trips = [(self._at(a, gesture.lift), self._at(b, gesture.t)) for a, b in trips]
            ends = (self._lies.spot_of(p, gesture).xy for p in (gesture.source, gesture.target))
            self._arms[gesture.seat, gesture.hand].add(gesture, trips, *ends)
        for arm in self._arms.values():
            arm.finish(end_t)

    def resting(self, t: float) -> list[Lie]:
        """The cards that no hand carries, from the bottom up; the same list until one moves."""
        return self._lies.at(t)[0]

    def reaches(self, t: float) -> dict[Hand, Reach]:
        """From the bottom up."""
        reaches, held = {}, self._lies.at(t)[1]
        for (seat, hand), arm in self._arms.items():
            reach = arm.at(t)
            if arm.holds:
                sway, fan = self._sways[seat].at(t), self._habits.of(seat).fan
                cards = [
                    Flight(lie.card, lie.xy + sway, lie.angle_deg, lie.face_up, scale=lie.scale)
                    for lie in held
                    if lie.place.of is seat
                ]
                if fan and fan.over_fingers:
                    reach = Reach(reach.key, reach.shoulder, reach.layer, reach.cards, cards)
                else:
                    reach = Reach(reach.key, reach.shoulder, reach.layer, [*cards, *reach.cards])
            reaches[seat, hand] = reach
        return dict(sorted(reaches.items(), key=lambda item: item[1].layer))

    def fingertips(self, hand: Hand, t: float) -> complex:
        return self._arms[hand].pose(t)[0].xy

    def _at(self, lie: Lie, t: float) -> Lie:
        if not self._lies.is_held(lie.place):
            return lie
        return replace(lie, xy=lie.xy + self._sways[Seat(lie.place.of)].at(t))
