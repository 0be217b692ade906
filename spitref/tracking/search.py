"""A beam search over whole histories, episode by episode. Knows no game."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Generic, Protocol, TypeVar

from spitref.tracking.scoring import Terms, Weights

State = TypeVar("State", bound=Hashable)
Step = TypeVar("Step")
Episode = TypeVar("Episode")
Seen = TypeVar("Seen", contravariant=True)

_DEPTH = 14.0
"""Nats behind the best at which a history is given up."""
_MOST_ALIKE = 3
"""Histories that differ only in their counts never merge, and would crowd out the rest."""
_EPISODES_REMEMBERED = 60
_RESERVED = 4
"""Places in the beam for histories that a caller wants kept, however far behind."""


class Game(Protocol[State, Step, Seen]):
    width: int
    """How many histories are kept."""

    def steps(self, state: State, episode: Seen) -> Iterable[tuple[Step, Terms]]:
        """All that may have happened, each with the evidence for it."""

    def situation(self, state: State, episode: Seen) -> Hashable:
        """All of the state that `steps` depends on. Most of a beam's histories share one."""

    def layout(self, state: State) -> Hashable:
        """The state without its counts."""

    def after(self, state: State, step: Step, episode: Seen) -> State:
        """Equal states have the same future, so only the better history to each is kept."""


@dataclass(slots=True, eq=False)
class History(Generic[State, Step]):
    score: float
    state: State
    step: Step | None = None
    earlier: "History[State, Step] | None" = None

    def back(self) -> Iterator["History[State, Step]"]:
        """This and each shorter history, as far as the one of a single step."""
        history = self
        while history.earlier:
            yield history
            history = history.earlier


Beam = list[History[State, Step]]
"""The best first."""
Edge = tuple[History[State, Step], Step, Terms, History[State, Step]]


class Search(Generic[State, Step, Episode]):
    """Keeps the beam after every episode, so that news costs only the episodes since it."""

    def __init__(self, game: Game[State, Step, Episode], weights: Weights, start: State) -> None:
        self.game, self._weights = game, weights
        self._scored: dict[Episode, dict[Hashable, list[tuple[float, Step, Terms]]]] = {}
        self.episodes: list[Episode] = []
        self.beams: list[Beam[State, Step]] = [[History(0.0, start)]]

    def follow(self, episodes: Sequence[Episode]) -> int:
        """Take in these episodes; says how many of the first were as before."""
        same = 0
        for known, episode in zip(self.episodes, episodes, strict=False):
            if known is not episode:
                break
            same += 1
        del self.beams[same + 1 :]
        self.episodes = list(episodes)
        for episode in episodes[same:]:
            self.beams.append(self.advance(self.beams[-1], episode))
        return same

    def advance(
        self,
        beam: Beam[State, Step],
        episode: Episode,
        *,
        bias: Callable[[State, Step], float] | None = None,
        reserve: Callable[[State], bool] | None = None,
        edges: list[Edge[State, Step]] | None = None,
    ) -> Beam[State, Step]:
        """`bias` is added to each step's score. `edges` is given every step that was kept."""
        options = [
            (
                history.score + score + (bias(history.state, step) if bias else 0.0),
                history,
                step,
                terms,
            )
            for history in beam
            for score, step, terms in self._steps(history.state, episode)
        ]
        options.sort(key=itemgetter(0), reverse=True)
        kept: dict[State, History[State, Step]] = {}
        alike: Counter[Hashable] = Counter()
        reserved = _RESERVED if reserve else 0
        for score, history, step, terms in options:
            full = len(kept) >= self.game.width or score < options[0][0] - _DEPTH
            if (full and not reserved) or score < options[0][0] - 2 * _DEPTH:
                break
            state = self.game.after(history.state, step, episode)
            if state not in kept:
                wanted = reserve is not None and reserved > 0 and reserve(state)
                layout = self.game.layout(state)
                if (full and not wanted) or alike[layout] >= _MOST_ALIKE:
                    continue
                alike[layout] += 1
                reserved -= wanted
                kept[state] = History(score, state, step, history)
            if edges is not None:
                edges.append((history, step, terms, kept[state]))
        return list(kept.values())

    def _steps(self, state: State, episode: Episode) -> list[tuple[float, Step, Terms]]:
        if episode not in self._scored and len(self._scored) >= _EPISODES_REMEMBERED:
            del self._scored[next(iter(self._scored))]
        known, key = self._scored.setdefault(episode, {}), self.game.situation(state, episode)
        if key not in known:
            steps = self.game.steps(state, episode)
            known[key] = [(self._weights.score(terms), step, terms) for step, terms in steps]
        return known[key]
