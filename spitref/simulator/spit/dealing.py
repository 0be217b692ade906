"""Between rounds: gathering the cards, and dealing them again."""

from dataclasses import replace

from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act
from spitref.referee.seats import Pile, Seat
from spitref.simulator.handling import Marker
from spitref.simulator.script import CENTRE, HAND, JOKER, RESERVE, SIDE, STOCK, Gesture
from spitref.simulator.spit.seating import LAYOUT
from spitref.simulator.spit.shuffling import shuffle
from spitref.simulator.spit.tabletop import SpitTabletop

_DEALING_HASTE = 1.8
_ASIDE = 4.8 + 2.2j
"""Where the bottom player keeps a spare card."""


def deal(table: SpitTabletop, *, instantly: bool, misdealer: Seat | None) -> None:
    began, piles, habit = table.now, table.rules.layout_piles, table.habits.shuffling
    for seat in Seat:
        table.now = began + table.rng.uniform(0.4, 1.0)
        if not instantly:
            shuffle(table, seat)
        stock = table.stacks[STOCK[seat]]
        slots = [slot for row in range(piles) for slot in range(row, piles)][: len(stock)]
        misdealt = seat is misdealer and len(stock) > len(slots)
        if misdealt:
            slots = [max(slot, 1) for slot in slots]
        for n, slot in enumerate(slots):
            place, shown = LAYOUT[seat][slot], slot not in slots[n + 1 :]
            slowly = shown and seat is habit.slow_dealer and not instantly
            at = table.now + habit.pause_s * table.handling.uniform(0.4, 1) * slowly
            gesture = table.carry(
                seat, stock[-1:], STOCK[seat], place, at=at, face_up=shown, haste=_DEALING_HASTE
            )
            table.make(gesture, instantly=instantly)
        if stock:
            rest = table.carry(seat, stock, STOCK[seat], RESERVE[seat], face_up=False)
            table.make(rest, instantly=instantly)
        t = 0.0 if instantly else table.now
        dealt = table.log(Act.DEAL, seat, t, count=len(set(slots)))
        if misdealt:
            table.foul(Kind.MISDEAL, dealt)
        for card, _ in table.playable(seat):
            table.log(Act.TURN, seat, t, card=card)
        if table.habits.marker and not table.stacks[RESERVE[seat]]:
            _mark_the_empty_spot(table, seat, instantly=instantly)
    table.now = began
    table.rest(1.5 if instantly else 0.5)


def _mark_the_empty_spot(table: SpitTabletop, seat: Seat, *, instantly: bool) -> None:
    luck, script = table.handling, table.script
    if not script.spares:
        script.spares[JOKER] = table.loose(seat, SIDE[seat] * _ASIDE, 0)
        table.stacks[script.spares[JOKER]].append(JOKER)
    spot = script.seating.spots[CENTRE[table.own_pile[seat]]]
    place = table.loose(seat, spot.xy + luck.offset(0.06), luck.gauss(spot.angle_deg, 8))
    shown, at = table.habits.marker is Marker.JOKER, table.now + luck.uniform(0.5, 1.5)
    marking = table.carry(seat, [JOKER], script.spares[JOKER], place, at=at, face_up=shown)
    table.marking = table.make(marking, instantly=instantly)


def sweep(table: SpitTabletop, claim: Gesture) -> None:
    """The hand that has claimed a pile drags it home without lifting, and then turns it over."""
    seat, home = claim.seat, STOCK[claim.seat]
    if not (cards := tuple(table.stacks[claim.target])):
        return
    t = claim.until + table.luck.uniform(0.3, 0.7)
    drag = replace(claim, cards=cards, target=home, start=claim.until, lift=claim.until)
    table.make(replace(drag, t=t, until=t))
    table.log(Act.GATHER, seat, drag.lift, pile=Pile(claim.target.of))
    table.make(table.carry(seat, cards, home, home, at=t + 1, face_up=False))


def gather(table: SpitTabletop, takes: dict[Seat, Pile]) -> None:
    began = table.rest(1.0)
    for seat in Seat:
        table.now = began + table.rng.uniform(0.3, 0.6)
        fallen = [table.dropped.pop(seat)[0].target] if seat in table.dropped else []
        for place in (CENTRE[takes[seat]], *fallen, HAND[seat], RESERVE[seat], *LAYOUT[seat]):
            if cards := table.stacks[place]:
                gesture = table.make(
                    table.carry(seat, cards, place, STOCK[seat], face_up=False, haste=0.8)
                )
                if place == CENTRE[takes[seat]]:
                    table.log(Act.GATHER, seat, gesture.lift, pile=takes[seat])
        table.rng.shuffle(table.stacks[STOCK[seat]])
    if put := table.marking:
        table.make(table.carry(put.seat, put.cards, put.target, put.source, face_up=False))
    table.started, table.marking = False, None
    table.closed.clear()
    table.rest(1.0)
