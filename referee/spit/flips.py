"""Flips: whose pile is whose, and whether both players waited for each other."""

from dataclasses import replace

from spitref.referee.centre.counts import NONE
from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.layout import check_duplicate
from spitref.referee.spit.match import Match
from spitref.referee.spit.table import Phase, Round

FLIP_GRACE_S = 0.3
"""A play this long before the opponent's flip lands is still in time."""
TOGETHER_S = 1.0
"""Two flips this close were made on one count of three."""
LATE_FLIP_S = 3.0
"""A flip that lands later than this may belong to the next pair, its own having been missed."""
LATEST_ANSWER_S = 6.0
"""A flip later than this after a play is no evidence against it."""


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


def check_waited(match: Match, play: Move) -> None:
    """A player who has flipped may not play until the opponent's flip lands."""
    round_, timeline = match.round, match.timeline
    own = round_.unanswered_flip
    if own is None or own.player is not play.player or round_.early_flip_called:
        return
    answer = next(timeline.ahead(Act.FLIP, within_s=LATEST_ANSWER_S), None)
    if answer is None or answer.player is play.player:
        answer, doubt = None, "the camera may have missed that flip"
    elif answer.t - play.t <= FLIP_GRACE_S + 1e-6:
        return
    elif timeline.gap_before(answer.t) or _starts_pair(match, answer):
        doubt = "the camera may have missed that flip"
    else:
        doubt = own.doubt or answer.doubt or ""
    round_.early_flip_called = True
    reason = "Played before the opponent's flip had landed"
    match.flag(Kind.EARLY_FLIP, play, reason, doubt=doubt or None, since=answer or own)


def _starts_pair(match: Match, answer: Move) -> bool:
    """Whether a late flip is, or may yet prove to be, one of the next two."""
    if match.timeline.known_until < answer.t + TOGETHER_S:
        return True
    flips = match.timeline.ahead(Act.FLIP, within_s=LATEST_ANSWER_S + TOGETHER_S)
    return any(f.player is not answer.player and f.t - answer.t <= TOGETHER_S for f in flips)


def _placed(round_: Round, move: Move) -> tuple[Seat | None, Pile | None]:
    """Either of a flip's player and pile tells the other, once the piles have owners."""
    seat = move.player or (round_.owner(move.pile) if move.pile else None)
    return seat, move.pile or (round_.sides[seat].pile if seat else None)


def _pair(match: Match, move: Move, seat: Seat) -> None:
    round_ = match.round
    side, other = round_.sides[seat], round_.sides[seat.other]
    waiting = round_.unanswered_flip
    following = next(match.timeline.ahead(Act.FLIP, within_s=LATE_FLIP_S), None)
    answer = following if following and following.player is not seat else None
    together = answer is not None and answer.t - move.t <= TOGETHER_S
    called, round_.unanswered_flip, round_.early_flip_called = round_.early_flip_called, None, False
    if waiting and waiting.player is not seat:
        if not (together and move.t - waiting.t > LATE_FLIP_S):
            return
    elif waiting:
        other.flips_owed += 1
        if not called:
            _flipped_twice(match, move, waiting, seat)
    elif side.flips_owed and not together:
        side.flips_owed -= 1
        return
    else:
        _note_missed_plays(match, move)
    just_back = round_.unseen_until is not None and move.t - round_.unseen_until <= LATE_FLIP_S
    if answer or (other.reserve.low > 0 and not just_back):
        round_.unanswered_flip = move
    elif other.reserve.low == 0 and (other.reserve.best == 0 or not just_back):
        other.closed_since = other.closed_since or (
            move if other.reserve.exact else replace(move, doubt="their reserve may not be empty")
        )
        other.reserve = NONE


def _flipped_twice(match: Match, move: Move, first: Move, seat: Seat) -> None:
    round_ = match.round
    doubt = first.doubt
    if round_.sides[seat.other].reserve.low == 0:
        doubt = "the opponent may have no reserve left"
    elif round_.last_play_t is not None and round_.last_play_t > first.t:
        doubt = "the camera may have missed the opponent's flip"
    match.flag(
        Kind.EARLY_FLIP, move, "Flipped twice to the opponent's once", doubt=doubt, since=first
    )


def _note_missed_plays(match: Match, move: Move) -> None:
    for seat in Seat:
        if play := match.round.possible_play(seat, match.rules):
            match.round.missed.append((move.t, seat, *play))
