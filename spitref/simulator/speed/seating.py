"""Where the players of Speed keep their cards."""

from spitref.referee.seats import Seat
from spitref.simulator.habits import Habits
from spitref.simulator.luck import Luck
from spitref.simulator.manner import Fan
from spitref.simulator.script import HAND, STOCK, Area, Place, Seating, Spot
from spitref.simulator.seating import by_eye, for_player, main_hand, middle_row

DRAW = {seat: Place(Area.DRAW, seat) for seat in Seat}

_READ_WITHIN_Y = 1.3
_FINGERTIPS = 0.2j
"""From the middle of a fan."""
_NEAREST_DRAW_Y = 1.3


def seating(habits: Habits, seed: int) -> Seating:
    luck, homes, rows = Luck(seed, "seating"), {}, []
    spots = middle_row(habits, luck)
    for seat in Seat:
        manner, hand = habits.of(seat), main_hand(habits, seat)
        fan = manner.fan or Fan()
        held = complex(-fan.x, fan.y)
        # Most draw with the hand that plays, and so keep the pile on that side.
        beside = habits.distances.draw_gap * (1 if luck.happens(0.8) else -1)
        draw = complex(beside - fan.x, max(_NEAREST_DRAW_Y, fan.y + luck.uniform(-0.5, 0.3)))
        spots[HAND[seat]] = Spot(for_player(habits, seat, held), fan.angle_deg, held=True)
        spots[DRAW[seat]] = by_eye(habits, luck, for_player(habits, seat, draw), luck.gauss(0, 10))
        spots[STOCK[seat]] = Spot(spots[HAND[seat]].xy, held=True)
        ready = held + complex(luck.uniform(0.4, 1.5), luck.uniform(-0.7, 0.3))
        homes[seat, hand] = for_player(habits, seat, ready)
        homes[seat, 1 - hand] = for_player(habits, seat, held + _FINGERTIPS)
        rows.append(fan.y)
    return Seating(spots, homes, sum(rows) / 2, _READ_WITHIN_Y)
