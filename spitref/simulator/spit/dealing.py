"""Between rounds: gathering the cards, and dealing them again."""

from dataclasses import replace

from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act
from spitref.referee.seats import Pile, Seat
from spitref.simulator.script import CENTRE, HAND, RESERVE, STOCK, Gesture
from spitref.simulator.spit.seating import LAYOUT
from spitref.simulator.spit.tabletop import SpitTabletop

_DEALING_HASTE = 1.8


def deal(table: SpitTabletop, *, instantly: bool, misdealer: Seat | None) -> None:
    began = table.now
    for seat in Seat:
        table.now = began + table.rng.uniform(0.4, 1.0)
        stock = table.stacks[STOCK[seat]]
        slots = [slot for row in range(5) for slot in range(row, 5)][: len(stock)]
        misdealt = seat is misdealer and len(stock) > len(slots)
        if misdealt:
            slots = [max(slot, 1) for slot in slots]
        for n, slot in enumerate(slots):
            place, shown = LAYOUT[seat][slot], slot not in slots[n + 1 :]
            gesture = table.carry(
                seat, stock[-1:], STOCK[seat], place, face_up=shown, haste=_DEALING_HASTE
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
    table.now = began
    table.rest(1.5 if instantly else 0.5)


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
        for place in (CENTRE[takes[seat]], HAND[seat], RESERVE[seat], *LAYOUT[seat]):
            if cards := table.stacks[place]:
                gesture = table.make(
                    table.carry(seat, cards, place, STOCK[seat], face_up=False, haste=0.8)
                )
                if place == CENTRE[takes[seat]]:
                    table.log(Act.GATHER, seat, gesture.lift, pile=takes[seat])
        table.rng.shuffle(table.stacks[STOCK[seat]])
    table.started = False
    table.closed.clear()
    table.rest(1.0)
