"""Tells that a game is over: the piles are gathered, or a player is out whatever the count."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from statistics import median

import numpy as np

from spitref.referee.centre.position import Action
from spitref.referee.centre.timeline import COUNTS, PHOTO_FINISH_S
from spitref.referee.log import Draft
from spitref.referee.seats import Seat
from spitref.referee.speed.position import Position
from spitref.tracking.episodes import Episodes
from spitref.tracking.report import differences
from spitref.tracking.speed.account import SpeedAccount
from spitref.vision.observations import Look, Surface

STOPPED_S = 6.0
"""Players who are stuck flip sooner than this."""
_MOST_MISSED, _MOST_MISSED_IF_GATHERED = 3, 5
_LAST_CARDS_S = 2.0
"""The winner's last card is followed by no other for longer than this."""
_JUST_AFTER_S = 0.3
"""More than a move's time in the log is allowed to be out."""
_GATHERED_S = 8.0
"""With no face-up card on either pile. Nobody leans over the table for so long."""
_DEALT_AGAIN_S = 3.0
"""The same, if both piles are now face down."""
CLEARED_S = 1.5
"""The same, if the film ends there."""
_OWN_CARDS_FROM = 0.95
"""Card lengths from the middle line."""
_A_CARD_SHOWS = 0.45
"""Square card lengths. The mask takes less than this of a cuff or of clutter for a card."""
_KEPT_S = 30.0
_BEFORE_S, _AFTER_S = 8.0, (0.5, 2.0)


def is_gathered(episodes: Episodes, position: Position) -> bool:
    face_down = all(pile.face_down for pile in episodes.piles.values())
    if face_down and episodes.no_faces_s > _DEALT_AGAIN_S:
        return True
    remaking = position.cards_return and not position.over
    return episodes.no_faces_s > _GATHERED_S and not remaking


class Ending:
    """Puts the log's counts right where they name the wrong card as someone's last."""

    def __init__(self) -> None:
        self._own_cards, self._now = OwnCards(), -math.inf
        self._recounts: list[Draft] = []

    def see(self, look: Look) -> None:
        self._now = look.t
        self._own_cards.see(look)

    def finished(
        self, position: Position, account: SpeedAccount, *, final: bool, gathered: bool
    ) -> list[Seat]:
        """Those who seem to be out, once play has stopped for longer than it does for a flip.

        `final` says that nothing more will be seen.
        """
        dealt, quiet_s = position.rules.cards_each, self._now - position.last_t
        if dealt == "any" or quiet_s < (PHOTO_FINISH_S if final else STOPPED_S):
            return []
        missed = _MOST_MISSED_IF_GATHERED if gathered else _MOST_MISSED
        last = {
            seat: (played, play.t)
            for seat, played in zip(Seat, position.played, strict=True)
            if played >= dealt - missed and (play := account.latest_play(seat))
            if position.last_t - play.t < _LAST_CARDS_S
        }
        empty = [seat for seat, (_, t) in last.items() if self._own_cards.ran_out(seat, t)]
        if empty or not gathered or position.over:
            return empty
        return [seat for seat, (played, _) in last.items() if played >= dealt - 1]

    def recount(
        self, position: Position, account: SpeedAccount, finished: Sequence[Seat]
    ) -> list[Draft]:
        """Tells the log how many cards a player had after a play, where counting says otherwise."""
        left = dict.fromkeys(account.miscounts, 1)
        out = position.out
        if len(finished) == 1 and not (out and out.seat in finished):
            # Empty hands outrank a count, if whoever seemed out still shows cards.
            overruled = out and out.seat and self._own_cards.holds(out.seat, out.t)
            if (last := account.latest_play(*finished)) and (overruled or not out):
                left |= {last: 0} | ({out: 1} if out else {})
        elif len(finished) == len(Seat):
            # Both are out, so whoever laid their last card first has won.
            lasts = filter(None, map(account.latest_play, finished))
            if (first := min(lasts, key=lambda play: play.t)) != out:
                left[first] = 0
        return self._tell(left)

    def withdraw(self) -> list[Draft]:
        return self._tell({})

    def settle(self) -> None:
        """What the log has been told so far stays there."""
        self._recounts = []

    def _tell(self, left: Mapping[Action, int]) -> list[Draft]:
        notes = [
            Draft(
                move_id=f"left-{play.t:.3f}",
                type=COUNTS,
                t=round(play.t, 3) + _JUST_AFTER_S,
                data={"left": {str(play.seat): cards}},
            )
            for play, cards in left.items()
        ]
        logged, self._recounts = self._recounts, notes
        return differences(logged, notes)


class OwnCards:
    """How much of each player's cards is in view, in a hand or on the table."""

    def __init__(self) -> None:
        self._shown: deque[tuple[float, dict[Seat, float]]] = deque()

    def see(self, look: Look) -> None:
        cells, per_card = look.occlusion.cells, look.occlusion.cells_per_card
        edge = max(1, int(len(cells) / 2 - _OWN_CARDS_FROM * per_card))
        cards = (cells == Surface.FACE.value) | (cells == Surface.BACK.value)
        areas = (np.count_nonzero(side) / per_card**2 for side in (cards[:edge], cards[-edge:]))
        shown = {seat: float(area) for seat, area in zip(Seat, areas, strict=True)}
        self._shown.append((look.t, shown))
        while self._shown[0][0] < look.t - _KEPT_S:
            self._shown.popleft()

    def ran_out(self, seat: Seat, t: float) -> bool:
        """Whether they kept cards in view until `t`, and have shown none since."""
        before, after = self._area(seat, t - _BEFORE_S, t), self._after(seat, t)
        return before > _A_CARD_SHOWS and after < min(_A_CARD_SHOWS, before / 2)

    def holds(self, seat: Seat, t: float) -> bool:
        return self._after(seat, t) > _A_CARD_SHOWS

    def _after(self, seat: Seat, t: float) -> float:
        return self._area(seat, t + _AFTER_S[0], t + _AFTER_S[1])

    def _area(self, seat: Seat, start_t: float, end_t: float) -> float:
        """The median; NaN, which passes no comparison, if nothing was seen."""
        areas = [shown[seat] for t, shown in self._shown if start_t < t < end_t]
        return median(areas) if areas else math.nan
