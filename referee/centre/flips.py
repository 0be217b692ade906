"""Whether both players waited for each other to flip."""

from enum import Enum, auto

from spitref.referee.centre.flags import Kind
from spitref.referee.centre.match import CentreMatch
from spitref.referee.centre.moves import Act, Move
from spitref.referee.centre.table import CentreRound
from spitref.referee.seats import Seat

FLIP_GRACE_S = 0.3
"""A play this long before the opponent's flip lands is still in time."""
TOGETHER_S = 1.0
"""Two flips this close were made on one count of three."""
LATE_FLIP_S = 3.0
"""A flip that lands later than this may belong to the next pair, its own having been missed."""
LATEST_ANSWER_S = 6.0
"""A flip later than this after a play is no evidence against it."""


class Turn(Enum):
    """A flip's place in its pair."""

    FIRST = auto()
    ANSWER = auto()
    AGAIN = auto()
    """The first of a new pair, though the last was never completed."""


def pair(match: CentreMatch, move: Move, seat: Seat, spent: str | None) -> Turn:
    """`spent` says why the opponent may have no card to flip, if they may not."""
    round_ = match.round
    waiting = round_.unanswered_flip
    following = next(match.timeline.ahead(Act.FLIP, within_s=LATE_FLIP_S), None)
    answer = following if following and following.player is not seat else None
    together = answer is not None and answer.t - move.t <= TOGETHER_S
    called, round_.unanswered_flip, round_.early_flip_called = round_.early_flip_called, None, False
    if waiting and waiting.player is not seat:
        if not (together and move.t - waiting.t > LATE_FLIP_S):
            return Turn.ANSWER
    elif waiting:
        round_.flips_owed[seat.other] += 1
        if not called:
            flipped_twice(match, move, waiting, spent)
    elif round_.flips_owed[seat] and not together:
        round_.flips_owed[seat] -= 1
        return Turn.ANSWER
    if answer or not (spent or just_back(round_, move)):
        round_.unanswered_flip = move
    return Turn.AGAIN if waiting else Turn.FIRST


def just_back(round_: CentreRound, flip: Move) -> bool:
    """Whether the other flip of this pair may have landed while the camera saw nothing."""
    return round_.unseen_until is not None and flip.t - round_.unseen_until <= LATE_FLIP_S


def flipped_twice(match: CentreMatch, move: Move, first: Move, doubt: str | None) -> None:
    last_play_t = match.round.last_play_t
    if doubt is None and last_play_t is not None and last_play_t > first.t:
        doubt = "the camera may have missed the opponent's flip"
    reason = "Flipped twice to the opponent's once"
    match.flag(Kind.EARLY_FLIP, move, reason, doubt=doubt or first.doubt, since=first)


def check_waited(match: CentreMatch, play: Move) -> None:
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


def _starts_pair(match: CentreMatch, answer: Move) -> bool:
    """Whether a late flip is, or may yet prove to be, one of the next two."""
    if match.timeline.known_until < answer.t + TOGETHER_S:
        return True
    flips = match.timeline.ahead(Act.FLIP, within_s=LATEST_ANSWER_S + TOGETHER_S)
    return any(f.player is not answer.player and f.t - answer.t <= TOGETHER_S for f in flips)
