"""Moves within a player's own layout."""

from spitref.referee.centre.counts import Count
from spitref.referee.centre.flags import Kind, name_of, rank_doubt
from spitref.referee.centre.moves import Move
from spitref.referee.centre.plays import check_duplicate
from spitref.referee.spit.match import Match
from spitref.referee.spit.table import Phase

HAND_SIZES = (4, 5)
LAYOUTS = {4: "four", 5: "five"}
"""The piles that a layout may have, by some house rule."""


def deal(match: Match, move: Move) -> None:
    round_ = match.round
    round_.begun = round_.cleared = True
    if move.player is None:
        return
    side = round_.sides[move.player]
    side.dealt = True
    if move.count is None:
        return
    due = side.start.within(0, round_.layout_piles)
    if not due.low <= move.count <= due.high:
        reason = f"The layout has {move.count} piles, but {side.start} make {due.best}"
        # Later on, the other number would rewrite rounds that were dealt as agreed.
        other_layout = round_.number == 1 and move.count in LAYOUTS and move.count < side.start.low
        allow = ("layout_piles", move.count) if other_layout else None
        match.flag(Kind.MISDEAL, move, reason, allow=allow)
        if move.count < round_.layout_piles and side.start.best <= round_.layout_size:
            side.left = side.left.widened(fewer=side.left.best - min(move.count, side.left.best))
    elif not due.exact and round_.phase is Phase.DEALING:
        # A short row can be counted: one card in each pile.
        most = move.count if move.count < round_.layout_piles else side.start.high
        cards = side.start.within(move.count, most)
        rest = cards.rest_of(match.rules.deck_size)
        round_.deal_again({move.player: cards, move.player.other: rest})


def turn(match: Match, move: Move) -> None:
    if move.player and move.card and not rank_doubt(move):
        check_duplicate(match, move)
        side = match.round.sides[move.player]
        side.lift(move.card)
        side.showing.append([move.card])


def stack(match: Match, move: Move) -> None:
    allowed, under_way = match.rules.stack_equal, match.round.phase is not Phase.DEALING
    if move.card and move.onto and move.card.rank != move.onto.rank:
        reason = f"{move.card.pretty} was stacked on {move.onto.pretty}, which is another rank"
        match.flag(Kind.ILLEGAL_STACK, move, reason, doubt=rank_doubt(move))
    elif allowed == "never" or (allowed == "setup" and under_way):
        when = "after the first flip" if allowed == "setup" else "though stacking is not allowed"
        allow = ("stack_equal", "always" if under_way else "setup")
        doubt = match.round.unseen if allowed == "setup" else None
        reason = f"{name_of(move)} was stacked {when}"
        match.flag(Kind.ILLEGAL_STACK, move, reason, doubt=doubt, allow=allow)
    if move.player:
        side = match.round.sides[move.player]
        side.lift(move.card if move.onto else None)
        if move.card and move.onto:
            below = next((s for s in side.showing if move.onto in s), [])
            side.showing = [s for s in side.showing if s is not below]
            side.showing.append([*(below or [move.onto]), move.card])


def fill(match: Match, move: Move) -> None:
    allowed = match.rules.fill_space
    lay = "face_up" if move.face_up else "face_down"
    most = match.round.layout_piles
    if move.count is not None and move.count > most:
        reason = f"The layout has {move.count} piles, and {LAYOUTS[most]} is the most"
        match.flag(Kind.TOO_MANY_PILES, move, reason)
    elif move.face_up is not None and allowed not in ("either", lay):
        reason = f"A {lay} card filled an empty place, where only a {allowed} one may"
        match.flag(
            Kind.ILLEGAL_FILL, move, reason.replace("_", "-"), allow=("fill_space", "either")
        )
    if move.player and (move.card or move.face_up is not False):
        side = match.round.sides[move.player]
        side.lift(move.card)
        if move.card and not rank_doubt(move):
            side.showing.append([move.card])


def pick_up(match: Match, move: Move) -> None:
    if move.player is None:
        return
    round_, limit = match.round, match.rules.hand_size
    side = round_.sides[move.player]
    side.picked_up = True
    left = side.left
    if left.best <= limit:
        return
    if limit and left.low <= limit:
        # Most likely the plays that might have been missed were indeed missed.
        side.left = Count(limit, left.low, left.high)
        return
    reason = f"The layout was picked up with {left} left, and {limit} is the most"
    doubt = round_.unseen if limit else None
    if limit == 0:
        reason = "The layout was picked up, which is not allowed"
    enough = next((size for size in HAND_SIZES if size >= left.best), None)
    allow = ("hand_size", enough) if enough else None
    match.flag(Kind.EARLY_PICKUP, move, reason, doubt=doubt, allow=allow)
