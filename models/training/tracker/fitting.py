"""Maximum likelihood, held near sensible guesses where the games say little."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from spitref.evaluation.scoring import of_type
from spitref.models.training.tracker.cutting import CutGame, Example
from spitref.models.training.tracker.guesses import NOT_FITTED
from spitref.models.training.tracker.lattice import Lattice, Lattices, lattice_of
from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action, CentrePosition
from spitref.referee.games import Json
from spitref.tracking.centre.steps import Step
from spitref.tracking.evidence import Episode
from spitref.tracking.scoring import Weights

_GUESS_SPREAD = 2.5
"""Nats. Narrow, since no simulator has all that real players do."""
_LOOKS_THAT_COUNT_AS_ONE = 30
_LONGEST_STRIDE = 1.5
"""Nats. Further from the weights that found them, the rivals are no longer the likely ones."""
_RIGHT_MOVE = 4.0
"""Nats for each true move, and against each false one. It is also the most that one move can
sway the fit, so those that nothing in the picture shows do not blur the rest."""
_SAME_MOVE_S = 0.8


def named_alike(game: CutGame) -> bool:
    """A camera on its side leaves it to chance which pile is the left one. Those teach nothing."""
    moves = of_type(game.truth["events"], "flip", "play")
    return 2 * sum(_showed(move, game.episodes) for move in moves) > len(moves)


def fit_tops(examples: Sequence[Example], guesses: Mapping[str, float]) -> dict[str, float]:
    """Logistic regression."""
    names = [name for name, _ in examples[0][0]]
    terms = np.array([[amount for _, amount in each] for each, _ in examples])
    on_top = np.array([truth for _, truth in examples], float)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        odds = terms @ values
        cost = float((np.logaddexp(0, odds) - on_top * odds).sum())
        slope = (expit(odds) - on_top) @ terms
        return cost / _LOOKS_THAT_COUNT_AS_ONE, slope / _LOOKS_THAT_COUNT_AS_ONE

    return _minimised(loss, {name: guesses[name] for name in names}, guesses)


def lattice(weights: Weights, game: CutGame) -> Lattice:
    reward = _rewards(game.truth, game.episodes)
    return lattice_of(game.steps, game.start, game.episodes, weights, reward)


def fit_steps(
    games: Sequence[Lattice], weights: Weights, guesses: Mapping[str, float]
) -> dict[str, float]:
    """Makes each true history likely against those that the search found with `weights`."""
    lattices = Lattices(games)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        every, true = (lattices.summed(values, rewarded=each) for each in (False, True))
        return every[0] - true[0], every[1] - true[1]

    return _minimised(loss, {**weights.values, **guesses}, weights.values, _LONGEST_STRIDE)


def _minimised(
    loss: Callable[[np.ndarray], tuple[float, np.ndarray]],
    guesses: Mapping[str, float],
    start: Mapping[str, float],
    stride: float = math.inf,
) -> dict[str, float]:
    guessed = np.array([*guesses.values()], float)

    def held(values: np.ndarray) -> tuple[float, np.ndarray]:
        (cost, slope), off = loss(values), (values - guessed) / _GUESS_SPREAD
        return cost + float(off @ off) / 2, slope + off / _GUESS_SPREAD

    first = np.array([start[name] for name in guesses], float)
    reach = np.array([0.0 if name in NOT_FITTED else stride for name in guesses])
    found = minimize(
        held,
        first,
        jac=True,
        bounds=Bounds(first - reach, first + reach),
        options={"maxiter": 40, "ftol": 0},
    )
    return dict(zip(guesses, found.x.round(2).tolist(), strict=True))


def _showed(move: Json, episodes: Sequence[Episode]) -> bool:
    near = (e for e in episodes if e.pile == move["pile"] and -0.3 < e.t - move["t"] < 1.5)
    return any(e.card and e.card.says(Card.parse(move["card"]))[0] > 0.5 for e in near)


def _lost_races(truth: Json) -> set[int]:
    """The moves of cards that went straight back, which from above may never have landed."""
    moves, fouls = (
        of_type(truth["events"], "flip", "play", "take_back"),
        of_type(truth["events"], "flag"),
    )
    raced = set()
    for at, move in enumerate(moves):
        if move["type"] == "take_back":
            played = max(n for n in range(at) if moves[n]["card"] == move["card"])
            if all(abs(foul["t"] - moves[played]["t"]) > 0.01 for foul in fouls):
                raced |= {played, at}
    return raced


def _rewards(truth: Json, episodes: Sequence[Episode]) -> Callable[[CentrePosition, Step], float]:
    """A card may be left unknown only if it never showed."""
    moves = of_type(truth["events"], "flip", "play", "take_back")
    optional = _lost_races(truth)

    @cache
    def matched(action: Action) -> tuple[int | None, float]:
        """The true move that this stands for, and how well."""
        act, pile, seat, card, t, *_ = action
        options: list[tuple[float, float, int]] = []
        for at, move in enumerate(moves):
            apart_s = abs(move["t"] - t)
            if apart_s > _SAME_MOVE_S or (move["type"], move["pile"], move["player"]) != (
                act,
                pile,
                seat,
            ):
                continue
            if card is None and not _showed(move, episodes):
                options.append((0.5, -apart_s, at))
            elif card and move["card"][0] == str(card)[0]:
                options.append((1.0 if move["card"] == str(card) else 0.6, -apart_s, at))
        worth, _, best = max(options, default=(-1.0, 0.0, None))
        return best, (0.5 if act is Act.TAKE_BACK else -0.5) if best in optional else worth

    def reward(position: CentrePosition, step: Step) -> float:
        total = 0.0
        for number, action in enumerate(step):
            if action.act is not Act.WITHDRAW:
                at, worth = matched(action)
                earlier = (*(laid.action for laid in position.stack(action.pile)), *step[:number])
                repeated = at is not None and any(matched(each)[0] == at for each in earlier)
                total += -1.0 if repeated else worth
        return _RIGHT_MOVE * total

    return reward
