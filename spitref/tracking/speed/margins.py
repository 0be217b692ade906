"""How sure a foul is: by how much the best history beats the best one without it."""

import math
from collections.abc import Callable

from spitref.referee.centre.moves import Act
from spitref.referee.speed.position import Action, Position
from spitref.tracking.scoring import Weights
from spitref.tracking.search import Beam, History, Search
from spitref.tracking.speed.steps import Step

SpeedSearch = Search[Position, Step]
SpeedHistory = History[Position, Step]

_HINDSIGHT = 10
"""Episodes after a move that still bear on it."""
_FURTHEST_BACK = 16
_SAME_MOVE_S = 2.0
_PARTNER_SHOWS_S = 1.2
"""By then the other flip of a pair has shown, so until then a lone one is partly excused."""


def best(
    beam: Beam[Position, Step], weights: Weights, now: float, ended: bool = False
) -> SpeedHistory:
    """`ended` says that the cards have been gathered, which players do once someone is out."""
    bonus = weights.values["out_at_the_end"] * ended
    return max(beam, key=lambda each: _score(each, weights, now) + bonus * each.state.over)


class Margins:
    def __init__(self, search: SpeedSearch, weights: Weights) -> None:
        self._search, self._weights = search, weights
        self._known: dict[tuple[Action, int, int], tuple[object, Beam[Position, Step]]] = {}

    def of(self, action: Action, at: int, since: int, now: float) -> tuple[float, Step]:
        """The margin of the action in episode `at`, and what the rival history did instead.

        The rival may differ from episode `since` on, which is where the card below landed.
        """
        search = self._search
        until = min(at + _HINDSIGHT, len(search.episodes))
        since = max(since, at - _FURTHEST_BACK, 0)
        basis, rivals = self._known.get((action, at, since), (None, []))
        if basis is not search.beams[until]:
            rivals = self._without(action, at, since, until)
            self._known[action, at, since] = search.beams[until], rivals
        now = search.episodes[until].t if until < len(search.episodes) else now
        ahead, rival = (best(b, self._weights, now) for b in (search.beams[until], rivals))
        instead = [history.step or () for history in rival.back()][until - at - 1]
        return _score(ahead, self._weights, now) - _score(rival, self._weights, now), instead

    def _without(self, action: Action, at: int, since: int, until: int) -> Beam[Position, Step]:
        """Histories in which the card would fit are kept however poor, to be judged in full."""

        def innocent(position: Position) -> bool:
            return position.accepts(action.pile, action.card)

        search = self._search
        beam = search.beams[since]
        for number in range(since, until):
            reserve = innocent if number < at else None
            episode = search.episodes[number]
            beam = search.advance(beam, episode, bias=_forbidding(action), reserve=reserve)
        return beam


def _forbidding(action: Action) -> Callable[[Position, Step], float]:
    """The same act in a neighbouring episode is no rival, unless the card fits there."""

    def bias(position: Position, step: Step) -> float:
        for other in step:
            same = other[:3] == action[:3] and abs(other.t - action.t) < _SAME_MOVE_S
            if same and other.card and action.card and other.card.rank == action.card.rank:
                fits = len(step) > 1 or position.accepts(other.pile, other.card)
                if not (action.act is Act.PLAY and fits and not position.unanswered):
                    return -math.inf
        return 0.0

    return bias


def _score(history: SpeedHistory, weights: Weights, now: float) -> float:
    if (flip := history.state.unanswered) is None:
        return history.score
    waited = min(1.0, (now - flip.t) / _PARTNER_SHOWS_S)
    return history.score + waited * weights.values["flip_alone"]
