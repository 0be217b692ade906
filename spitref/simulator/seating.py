"""What lies in the middle of the table in both games, and which hand is which."""

from spitref.referee.seats import Pile, Seat
from spitref.simulator.habits import Habits
from spitref.simulator.luck import Luck
from spitref.simulator.script import CENTRE, LEFT_HAND, RESERVE, RIGHT_HAND, SIDE, Place, Spot

_DEG_PER_LENGTH = 60


def own_pile(habits: Habits, seat: Seat) -> Pile:
    """The one that this seat flips on."""
    pile = habits.distances.bottom_pile
    return pile if seat is Seat.BOTTOM else pile.other


def main_hand(habits: Habits, seat: Seat) -> int:
    return LEFT_HAND if habits.of(seat).left_handed else RIGHT_HAND


def for_player(habits: Habits, seat: Seat, xy: complex) -> complex:
    """Where this player has what a right-handed bottom player has at `xy`."""
    return SIDE[seat] * (-xy.conjugate() if habits.of(seat).left_handed else xy)


def by_eye(habits: Habits, luck: Luck, xy: complex, angle_deg: float = 0.0) -> Spot:
    """A spot as a person would choose it, near `xy`."""
    error = habits.distances.untidiness
    miss = complex(luck.uniform(-error, error) / 2, luck.gauss(0, error))
    return Spot(xy + miss, angle_deg + luck.gauss(0, _DEG_PER_LENGTH * error))


def middle_row(habits: Habits, luck: Luck) -> dict[Place, Spot]:
    """The centre piles, and beyond each the cards that are flipped on it."""
    distances, spots = habits.distances, {}
    for seat in Seat:
        pile = own_pile(habits, seat)
        outwards = 1 if pile is Pile.RIGHT else -1
        x = outwards * distances.pile_gap / 2
        spots[CENTRE[pile]] = Spot(x, by_eye(habits, luck, x, distances.turn_deg).angle_deg)
        beyond = x + outwards * distances.side_gap
        spots[RESERVE[seat]] = by_eye(habits, luck, beyond, distances.turn_deg)
    return spots
