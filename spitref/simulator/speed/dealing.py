"""Dealing a game of Speed, making new side piles, and gathering the cards afterwards."""

from dataclasses import replace

from spitref.referee.centre.moves import Act
from spitref.referee.seats import Seat
from spitref.simulator.script import CENTRE, HAND, RESERVE, STOCK, Area, Place
from spitref.simulator.speed.seating import DRAW
from spitref.simulator.tabletop import Tabletop

HAND_SIZE = 5
_DECK_SIZE = 52
_SET_ASIDE = 1.0
"""How far a top card is moved, by those who do not slide the rest out from under it."""


def deal(table: Tabletop, dealer: Seat, cards_each: int, *, instantly: bool) -> None:
    stock, side_pile = table.stacks[STOCK[dealer]], _DECK_SIZE // 2 - 1 - cards_each
    packet = table.rng.choice((1, 5)) if not instantly else _DECK_SIZE
    haste = table.pace.carry_s / table.rng.uniform(0.12, 0.22)
    table.rest(0 if instantly else 1)
    for seat in Seat:
        shares = (CENTRE[table.own_pile[seat]], 1), (RESERVE[seat], side_pile)
        for place, count in (*shares, (DRAW[seat], cards_each)):
            while owed := count - len(table.stacks[place]):
                cards = stock[::-1][: min(owed, packet)]
                given = table.carry(dealer, cards, STOCK[dealer], place, face_up=False, haste=haste)
                table.make(given, instantly=instantly)
    for seat in Seat:
        cards = table.stacks[DRAW[seat]][-HAND_SIZE:]
        taken = table.carry(seat, cards, DRAW[seat], HAND[seat], face_up=False, haste=0.6)
        table.make(taken, instantly=instantly)
    table.rest(table.rng.uniform(0.5, 2.5))


def remake_side_piles(table: Tabletop) -> None:
    """From the cards under the two top cards."""
    began = table.rest(table.pace.pause_s / 2)
    for seat, pile in table.own_pile.items():
        *under, top = table.stacks[CENTRE[pile]]
        if not under:
            continue
        table.now, aside, lifts = began, Place(Area.AIR, pile), table.rng.random() < 0.5
        at = began + table.rng.uniform(0.7, 1.5)
        if lifts:
            lifted = table.carry(seat, [top], CENTRE[pile], aside, at=at)
            table.make(replace(lifted, short=_SET_ASIDE))
        table.rng.shuffle(under)
        table.make(
            table.carry(seat, under, CENTRE[pile], RESERVE[seat], at=at, face_up=False, haste=0.5)
        )
        if lifts:
            table.make(table.carry(seat, [top], aside, CENTRE[pile]))
    table.rest(table.pace.pause_s)


def gather(table: Tabletop, dealer: Seat) -> None:
    table.rest(table.rng.uniform(1.5, 5))
    at, stock = table.now + 1, STOCK[dealer]
    for place in (*CENTRE.values(), *RESERVE.values(), *HAND.values(), *DRAW.values()):
        if cards := table.stacks[place]:
            seat = Seat(place.of) if place.area is Area.HAND else dealer
            sweep = table.carry(seat, cards, place, stock, at=at, face_up=False, haste=0.7)
            table.make(sweep)
            if place == next(iter(CENTRE.values())):
                table.log(Act.GATHER, dealer, sweep.lift)
    table.rng.shuffle(table.stacks[stock])
    table.started = False
    table.rest(table.rng.uniform(1, 4))
