"""Shuffling in view of the camera."""

from spitref.referee.seats import Seat
from spitref.simulator.script import SIDE, STOCK
from spitref.simulator.spit.tabletop import SpitTabletop

_FEWEST_CARDS = 4
_FURTHEST_Y = 1.4


def shuffle(table: SpitTabletop, seat: Seat) -> None:
    """Move the cards from one heap to another in packets, some of which show their faces."""
    luck, habit, home = table.handling, table.habits.shuffling, STOCK[seat]
    cards = list(table.stacks[home])
    if not habit.packets or len(cards) < _FEWEST_CARDS:
        return
    y = min(luck.uniform(habit.nearest_y, _FURTHEST_Y) for _ in range(2))
    middle, apart = complex(luck.gauss(0, 0.6), SIDE[seat] * y), luck.uniform(0.2, 0.7)
    source, target = (
        table.loose(seat, middle + x + luck.offset(0.1), luck.gauss(0, 25)) for x in (-apart, apart)
    )
    table.make(table.carry(seat, cards, home, source, face_up=luck.happens(habit.flashes)))
    packets, hand = min(len(cards), luck.randint(3, habit.packets)), table.main_hand[seat]
    cuts = sorted(luck.sample(range(1, len(cards)), packets - 1), reverse=True)
    for cut in (*cuts, 0):
        hand = 1 - hand if luck.happens(0.5) else hand
        shown, at = luck.happens(habit.flashes), table.now + luck.uniform(0.15, 0.7)
        packet = table.stacks[source][cut:]
        table.make(
            table.carry(seat, packet, source, target, at=at, face_up=shown, hand=hand, haste=1.6)
        )
    # They were put in a new order when they were gathered, so the habit changes no deal.
    at = table.now + luck.uniform(0.3, 1.0)
    table.make(table.carry(seat, cards, target, home, at=at, face_up=False))
