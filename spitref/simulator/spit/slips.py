"""Cards that miss their pile: dropped on the way, or put on the wrong spot and slid across.

Neither is a move or a foul. The one play is logged when the card reaches its pile.
"""

from dataclasses import replace
from functools import partial

from spitref.referee.centre.moves import Act, Origin
from spitref.referee.seats import Pile, Seat
from spitref.simulator.script import CENTRE, SIDE, Area, Gesture
from spitref.simulator.spit.tabletop import SpitTabletop
from spitref.simulator.tabletop import Intent

_SHORTEST_DROP_S = 0.3
_CLEAR_OF_A_PILE = 0.75
"""In card lengths: no card that was played on a pile lies this far from it."""
_SHORTEST_WAIT_S = 0.12
_BACK_ON_IT_S = 0.08
"""The least that a hand needs to take hold of a card again."""
_SLIDE_S = (0.12, 0.35)


def slipped(table: SpitTabletop, play: Gesture) -> bool:
    """Whether the card missed its pile, in which case `play` must not be made."""
    if table.handling.happens(table.habits.dropping.chance):
        _drop(table, play)
    elif table.handling.happens(table.habits.wrong_spot.chance):
        _slide_across(table, play)
    else:
        return False
    return True


def recovery(table: SpitTabletop, seat: Seat) -> Intent:
    """Playing the card that this player dropped, or putting it back."""
    drop, lift_t, put_back = table.dropped[seat]
    carry = partial(table.carry, seat, drop.cards, drop.target, hand=drop.hand)
    at = lift_t + table.pace.carry_s
    piles = [p for p in table.open_piles(seat) if table.goes_on(drop.cards[0], table.top(p))]
    if piles and not put_back:
        gesture = carry(CENTRE[piles[0]], at=at)
    else:
        gesture = carry(drop.source, at=at, face_up=drop.source.area is not Area.HAND)

    def recover() -> None:
        del table.dropped[seat]
        if gesture.target == drop.source:
            table.make(gesture)
        else:
            table.land(gesture, origin=Origin(drop.source.area))

    # Not `Act.PLAY`: a player who is picking a card up does not race with it.
    return Intent(gesture, Act.TIDY, recover)


def _drop(table: SpitTabletop, play: Gesture) -> None:
    luck, habit, seating = table.handling, table.habits.dropping, table.script.seating
    pile_x, side = seating.spots[play.target].xy.real, SIDE[play.seat]
    if luck.happens(habit.beside):
        x = pile_x + luck.uniform(_CLEAR_OF_A_PILE, 1.1) * (1 if pile_x > 0 else -1)
        y = luck.uniform(0, 0.7)
    else:
        x = pile_x + (seating.spots[play.source].xy.real - pile_x) * luck.uniform(0, 0.8)
        y = luck.uniform(_CLEAR_OF_A_PILE, max(_CLEAR_OF_A_PILE, seating.row_y - 0.6))
    place = table.loose(play.seat, complex(x, side * y), luck.gauss(0, 30))
    drop = table.make(replace(play, target=place))
    lift_t = drop.t + luck.uniform(_SHORTEST_DROP_S, habit.longest_s)
    table.dropped[play.seat] = drop, lift_t, luck.happens(habit.put_back)


def _slide_across(table: SpitTabletop, play: Gesture) -> None:
    luck, habit, other = table.handling, table.habits.wrong_spot, Pile(play.target.of).other
    right, wrong = (table.script.seating.spots[p] for p in (play.target, CENTRE[other]))
    # On a pile where it fits as well, it would have been played.
    fits = table.stacks[CENTRE[other]] and table.goes_on(play.cards[0], table.top(other))
    part = luck.uniform(0.4, 0.6) if luck.happens(habit.between) or fits else 1.0
    manner = table.habits.of(play.seat)
    xy = right.xy + (wrong.xy - right.xy) * part + luck.offset(manner.slip)
    place = table.loose(play.seat, xy, luck.gauss(wrong.angle_deg, manner.twist_deg))
    lift = play.t + luck.uniform(_SHORTEST_WAIT_S, habit.longest_s)
    start, t = lift - _BACK_ON_IT_S, lift + luck.uniform(*_SLIDE_S)
    until = min(play.until, start) if luck.happens(habit.lets_go) else start
    table.make(replace(play, target=place, until=until))
    slide = replace(play, source=place, start=start, lift=lift, t=t, until=t + play.until - play.t)
    table.land(slide, origin=Origin(play.source.area))
