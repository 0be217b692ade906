"""How a game of Speed ends: a last card, the piles gathered, or the players' word."""

import math
from collections.abc import Iterator

from spitref.referee.centre.counts import Count
from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act, Move
from spitref.referee.centre.plays import TAKE_BACK_S
from spitref.referee.centre.shouts import missing_shout
from spitref.referee.centre.timeline import COUNTS, PHOTO_FINISH_S, Note, Step
from spitref.referee.log import RESULT
from spitref.referee.seats import Seat
from spitref.referee.speed.match import Match

MOST_MISCOUNTED = 3
"""How many cards a player may still hold who seemed out and played on."""


def last_card(match: Match, play: Move, seat: Seat, *, raced: bool) -> None:
    """`raced` says that the card does not fit the one that had only just beaten it to the pile."""
    if _plays_on(match, play, seat):
        match.round.left[seat], match.round.doubted = Count(1, 1, MOST_MISCOUNTED), True
        return
    match.stopped_at = play.t + (TAKE_BACK_S if raced else PHOTO_FINISH_S)
    gathered = next(match.timeline.ahead(Act.GATHER), None)
    if raced and match.timeline.known_until < match.stopped_at and not gathered:
        return
    if _dead_heat(match, play, seat):
        end(match, play, None, "The last cards were too close to call.")
        return
    if reason := missing_shout(play.shout, match.rules.shout, "Speed"):
        match.flag(Kind.NO_SHOUT, play, reason, allow=("shout", "optional"))
    end(match, play, seat, "Played their last card.")


def end(match: Match, cause: Step, winner: Seat | None, reason: str) -> None:
    """With no winner the players are asked. Their word holds, whenever they gave it."""
    said = [s for s in match.timeline.steps if isinstance(s, Note) and s.type == RESULT]
    if said:
        named = said[-1].data.get("winner")
        winner, reason = (Seat(named) if named else None), "The players said so."
    match.winner = winner
    match.stopped_at = match.stopped_at or math.inf
    match.end = {
        "t": cause.t,
        "type": "game_end",
        "winner": winner and str(winner),
        "undecided": winner is None and not said,
        "reason": reason,
        "id": "game",
        "move": cause.id,
    }
    match.say(match.end)


def _until_gathered(match: Match) -> Iterator[Step]:
    for step in match.timeline.later():
        if isinstance(step, Move) and step.act is Act.GATHER:
            return
        yield step


def _plays_on(match: Match, play: Move, seat: Seat) -> bool:
    """Whether what follows shows that `seat` was not out after all."""
    again = answered = False
    for step in _until_gathered(match):
        if isinstance(step, Note):
            if step.type == COUNTS and seat in step.data["left"]:
                return bool(step.data["left"][seat])
        elif step.act in (Act.PLAY, Act.FLIP) and id(step) not in match.taken_back:
            again |= step.player is seat
            answered |= step.player is seat.other and step.t - play.t > PHOTO_FINISH_S
            if again and (answered or match.round.doubted or step.doubt):
                return True
    return False


def _dead_heat(match: Match, play: Move, seat: Seat) -> bool:
    timeline = match.timeline
    return match.round.left[seat.other].best == 1 and any(
        rival.player is seat.other
        and id(rival) not in match.taken_back
        and (timeline.too_close(rival) and timeline.too_close(play))
        for rival in timeline.ahead(Act.PLAY, within_s=PHOTO_FINISH_S)
    )
