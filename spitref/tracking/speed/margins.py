"""How sure a foul is: by how much the best history beats the best one without it."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from spitref.referee.centre.moves import Act
from spitref.referee.seats import Seat
from spitref.referee.speed.position import Action, Position
from spitref.tracking.scoring import Weights
from spitref.tracking.search import Beam, History, Search
from spitref.tracking.speed.steps import Step
from spitref.tracking.speed.weigh import lone_flip

SpeedSearch = Search[Position, Step]
SpeedBeam = Beam[Position, Step]
SpeedHistory = History[Position, Step]

_HINDSIGHT = 10
"""Episodes after a move that still bear on it."""
_FURTHEST_BACK = 16
_SAME_MOVE_S = 2.0
_PARTNER_SHOWS_S = 1.2
"""By then the other flip of a pair has shown, so until then a lone one is partly excused."""


class Excuses(NamedTuple):
    """Nats in favour of innocent steps that are too rare in any simulator to be fitted well."""

    unseen_card: float
    flip: float


def best(
    beam: SpeedBeam, weights: Weights, now: float, finished: Collection[Seat] = ()
) -> SpeedHistory:
    """The players in `finished` look as if they have no cards left."""

    def score(history: SpeedHistory) -> float:
        out = history.state.out
        agrees = out is not None and out.seat in finished
        return _score(history, weights, now) + weights.values["out_at_the_end"] * agrees

    return max(beam, key=score)


class Margins:
    def __init__(self, search: SpeedSearch, weights: Weights) -> None:
        self._search, self._weights = search, weights
        self._rivals: dict[tuple[object, ...], list[tuple[SpeedBeam, SpeedBeam]]] = {}
        """After each episode, the search's own beam and the rivals that went with it."""

    def of(
        self, action: Action, episodes: tuple[int, int], now: float, excuses: Excuses
    ) -> tuple[float, Step]:
        """The action's margin, and what the rival history did instead.

        `episodes` are those of the card below, from which the rival may differ, and of the action.
        """
        search, (since, at) = self._search, episodes
        until = min(at + _HINDSIGHT, len(search.episodes))
        since = max(since, at - _FURTHEST_BACK, 0)
        rivals = self._without(action, range(since, until), at, excuses)
        now = search.episodes[until].t if until < len(search.episodes) else now
        ahead, rival = (best(b, self._weights, now) for b in (search.beams[until], rivals))
        instead = [history.step or () for history in rival.back()][until - at - 1]
        return _score(ahead, self._weights, now) - _score(rival, self._weights, now), instead

    def _without(self, action: Action, span: range, at: int, excuses: Excuses) -> SpeedBeam:
        """Histories in which the card would fit are kept however poor, to be judged in full."""

        def innocent(position: Position) -> bool:
            return position.accepts(action.pile, action.card)

        search = self._search
        known = self._rivals.setdefault((action[:4], at, span.start, excuses), [])
        beam = search.beams[span.start]
        for done, number in enumerate(span):
            if done >= len(known) or known[done][0] is not search.beams[number + 1]:
                reserve, episode = innocent if number < at else None, search.episodes[number]
                rivals = search.advance(
                    beam, episode, bias=_forbidding(action, excuses), reserve=reserve
                )
                known[done:] = [(search.beams[number + 1], rivals)]
            beam = known[done][1]
        return beam


def _forbidding(action: Action, excuses: Excuses) -> Callable[[Position, Step], float]:
    """The same act in a neighbouring episode is no rival, unless the card fits there."""

    def bias(position: Position, step: Step) -> float:
        for other in step:
            same = (
                other.act is action.act
                and other[1:3] == action[1:3]
                and abs(other.t - action.t) < _SAME_MOVE_S
            )
            if same and other.card and action.card and other.card.rank == action.card.rank:
                fits = len(step) > 1 or position.accepts(other.pile, other.card)
                if not (action.act is Act.PLAY and fits and not position.unanswered):
                    return -math.inf
        if not step or step[-1].card != action.card or action.act is not Act.PLAY:
            return 0.0
        if any(other.act is Act.FLIP for other in step):
            return excuses.flip
        return excuses.unseen_card if len(step) > 1 and step[0].act is Act.PLAY else 0.0

    return bias


def _score(history: SpeedHistory, weights: Weights, now: float) -> float:
    if (flip := history.state.unanswered) is None:
        return history.score
    waited = min(1.0, (now - flip.t) / _PARTNER_SHOWS_S)
    return history.score + waited * weights.score(lone_flip(history.state))
