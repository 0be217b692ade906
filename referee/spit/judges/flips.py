"""Flips: whose pile is whose, and who has had to flip alone."""

from dataclasses import replace

from spitref.referee.centre.counts import NONE
from spitref.referee.centre.flips import Turn, just_back, pair
from spitref.referee.centre.moves import Move
from spitref.referee.centre.plays import check_duplicate
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.match import Match
from spitref.referee.spit.table import Phase, Round


def flip(match: Match, move: Move) -> None:
    round_ = match.round
    seat, pile = _placed(round_, move)
    round_.begun, round_.phase, round_.early_slap = True, Phase.PLAYING, None
    if seat is None or pile is None:
        round_.unsettle(plays=0, flips=1)
        for spot in [pile] if pile else Pile:
            round_.piles[spot].lose_sight(move.t)
        return
    side, centre = round_.sides[seat], round_.piles[pile]
    if side.pile is None:
        side.pile, round_.sides[seat.other].pile = pile, pile.other
    elif side.pile is not pile:
        match.impossible(move, "A card was flipped onto the opponent's pile")
    if side.reserve.high == 0:
        match.impossible(move, "A card was flipped with no reserve left")
        round_.unsettle(plays=1, flips=1)
        side.reserve, side.closed_since = side.reserve.widened(more=1), None
    _pair(match, move if move.player else replace(move, player=seat, doubt="an unseen arm"), seat)
    check_duplicate(match, move)
    side.flips += 1
    side.reserve = side.reserve.plus(-1).widened(more=bool(move.doubt))
    centre.size = centre.size.plus(1).widened(fewer=bool(move.doubt))
    centre.moves.append(move)


def _placed(round_: Round, move: Move) -> tuple[Seat | None, Pile | None]:
    """Either of a flip's player and pile tells the other, once the piles have owners."""
    seat = move.player or (round_.owner(move.pile) if move.pile else None)
    return seat, move.pile or (round_.sides[seat].pile if seat else None)


def _pair(match: Match, move: Move, seat: Seat) -> None:
    round_ = match.round
    other = round_.sides[seat.other]
    spent = "the opponent may have no reserve left" if other.reserve.low == 0 else None
    turn = pair(match, move, seat, spent)
    if turn is Turn.FIRST:
        _note_missed_plays(match, move)
    if turn is Turn.ANSWER or round_.unanswered_flip:
        return
    if spent and (other.reserve.best == 0 or not just_back(round_, move)):
        other.closed_since = other.closed_since or (
            move if other.reserve.exact else replace(move, doubt="their reserve may not be empty")
        )
        other.reserve = NONE


def _note_missed_plays(match: Match, move: Move) -> None:
    for seat in Seat:
        if play := match.round.possible_play(seat, match.rules):
            match.round.missed.append((move.t, seat, *play))
