"""Fouls that a player commits in the run of play. Each gives None if the table offers no chance."""

from collections.abc import Callable
from dataclasses import replace

from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Pile
from spitref.simulator.script import CENTRE, RESERVE
from spitref.simulator.spit.players import Player
from spitref.simulator.spit.seating import LAYOUT

_NO_RACE_S = 1.1
"""A wrong card that lands sooner after the last one might pass for a lost race."""


def _wrong_rank(player: Player) -> Move | None:
    table, seat = player.table, player.seat
    wrong = [
        (card, place, pile)
        for card, place in table.playable(seat)
        for pile in table.open_piles(seat)
        if not table.goes_on(card, table.top(pile))
    ]
    if not wrong or table.left(seat) < 2:
        return None
    card, place, pile = table.rng.choice(wrong)
    at = table.changed[CENTRE[pile]] + max(_NO_RACE_S, table.pace.reaction_s)
    return table.land_wrong(table.carry(seat, [card], place, CENTRE[pile], at=at))


def _closed_pile(player: Player) -> Move | None:
    table, seat = player.table, player.seat
    pile = table.own_pile[seat]
    if seat in table.closed and table.stacks[CENTRE[pile]]:
        for card, place in table.playable(seat):
            if table.goes_on(card, table.top(pile)):
                at = table.now + table.pace.reaction_s
                return table.land(table.carry(seat, [card], place, CENTRE[pile], at=at))
    return None


def _early_slap(player: Player) -> Move | None:
    table, seat = player.table, player.seat
    if min(table.left(seat), table.left(seat.other)) < 2:
        return None
    pile = table.rng.choice(list(Pile))
    table.make(table.slap(seat, pile, table.now + table.pace.reaction_s))
    move = table.log(Act.SLAP, seat, pile=pile)
    table.rest(table.pace.pause_s / 2)
    return move


def _illegal_stack(player: Player) -> Move | None:
    table = player.table
    tops = [(c, place) for c, place in table.playable(player.seat) if place in LAYOUT[player.seat]]
    equal_allowed = table.rules.stack_equal == "always"
    for card, place in tops:
        for other, target in tops:
            if target != place and not (equal_allowed and card.rank == other.rank):
                at = table.now + table.pace.reaction_s
                return player.stack(table.carry(player.seat, [card], place, target, at=at))
    return None


def _illegal_fill(player: Player) -> Move | None:
    lay = {"face_up": "face_down", "face_down": "face_up"}.get(player.table.rules.fill_space)
    space = player.space()
    gesture = player.filler(lay, space) if lay and space else None
    return player.fill(gesture) if gesture else None


def _too_many_piles(player: Player) -> Move | None:
    table, most = player.table, player.table.rules.layout_piles
    extra = LAYOUT[player.seat][most]
    if len(table.piles_of(player.seat)) != most or table.stacks[extra]:
        return None
    if (gesture := player.filler("face_up", extra)) is None:
        return None
    move = player.fill(gesture)
    # With another pile's last card already in the air, they would never lie there together.
    for place in table.piles_of(player.seat):
        table.changed[place] = max(table.changed[place], gesture.until)
    return move


def _early_pickup(player: Player) -> Move | None:
    table = player.table
    too_many = table.left(player.seat) - table.rules.hand_size
    return player.pick_up() if 0 < too_many <= 4 and table.piles_of(player.seat) else None


def _reserve_play(player: Player) -> Move | None:
    table, seat = player.table, player.seat
    for card in table.stacks[RESERVE[seat]][-1:]:
        for pile in table.open_piles(seat):
            if table.goes_on(card, table.top(pile)):
                at = table.now + table.pace.reaction_s
                return table.land(table.carry(seat, [card], RESERVE[seat], CENTRE[pile], at=at))
    return None


def _duplicate_card(player: Player) -> Move | None:
    """The camera's fault, not the player's: a legal play is logged with a suit already down."""
    table, intent = player.table, player.intent()
    if intent is None or intent.act is not Act.PLAY:
        return None
    (card,) = intent.gesture.cards
    twins = [c for pile in Pile for c in table.stacks[CENTRE[pile]] if c.rank == card.rank]
    if not twins:
        return None
    table.script.moves[-1] = replace(table.land(intent.gesture), card=twins[0])
    return table.script.moves[-1]


IN_PLAY: dict[Kind, Callable[[Player], Move | None]] = {
    Kind.WRONG_RANK: _wrong_rank,
    Kind.CLOSED_PILE: _closed_pile,
    Kind.EARLY_SLAP: _early_slap,
    Kind.ILLEGAL_STACK: _illegal_stack,
    Kind.ILLEGAL_FILL: _illegal_fill,
    Kind.TOO_MANY_PILES: _too_many_piles,
    Kind.EARLY_PICKUP: _early_pickup,
    Kind.RESERVE_PLAY: _reserve_play,
    Kind.DUPLICATE_CARD: _duplicate_card,
}
