"""Where the players of Spit keep their cards."""

from dataclasses import replace

from spitref.referee.seats import Seat
from spitref.simulator.habits import Habits
from spitref.simulator.lies import turned
from spitref.simulator.luck import Luck
from spitref.simulator.manner import Reserve
from spitref.simulator.script import HAND, RESERVE, SIDE, STOCK, Area, Place, Seating, Spot
from spitref.simulator.seating import by_eye, for_player, main_hand, middle_row

# The place after the last pile is used only by a player who makes too many.
LAYOUT = {seat: tuple(Place(Area.LAYOUT, seat, slot) for slot in range(6)) for seat in Seat}

# From the middle of a right-handed player's row.
_HELD, _IDLE_HOME, _MAIN_HOME = -1.3 + 1.1j, -1.3 + 0.93j, 1.3 + 0.73j


def seating(habits: Habits, seed: int, layout_piles: int) -> Seating:
    luck, distances = Luck(seed, "seating"), habits.distances
    spots, homes = middle_row(habits, luck), {}
    for seat in Seat:
        manner, side = habits.of(seat), SIDE[seat]
        slant = distances.row_slant_deg * luck.uniform(-1, 1)
        row = 1j * distances.row_y + luck.gauss(0, 2 * distances.untidiness)
        for place in LAYOUT[seat]:
            out = place.slot - (layout_piles - 1) / 2
            along = complex(out * distances.row_pitch, distances.row_bow * (out / 2) ** 2)
            spot = by_eye(habits, luck, side * (row + along * turned(slant)), slant)
            spots[place] = replace(spot, step=1j * side * distances.cascade * turned(slant))
        behind = 1j * (distances.row_y + 2 * distances.cascade)
        held = for_player(habits, seat, behind + _HELD)
        spots[STOCK[seat]], spots[HAND[seat]] = Spot(held), Spot(held, held=bool(manner.fan))
        if manner.reserve is Reserve.IN_HAND:
            spots[RESERVE[seat]] = Spot(held, held=True)
        elif manner.reserve is Reserve.BY_ROW:
            # Beyond the first pile, as the other end is where one too many would go.
            first = spots[LAYOUT[seat][0]]
            beside = first.xy - side * distances.row_pitch * luck.uniform(1, 1.2) * turned(slant)
            spots[RESERVE[seat]] = by_eye(habits, luck, beside, slant)
        hand = main_hand(habits, seat)
        homes[seat, hand] = for_player(habits, seat, behind + _MAIN_HOME)
        homes[seat, 1 - hand] = for_player(habits, seat, behind + _IDLE_HOME)
    return Seating(spots, homes, distances.row_y)
