"""Cuts a simulated game into the episodes at its piles, once, for every pass of a fit."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from spitref.evaluation.scoring import of_type
from spitref.models.training.tracker.games import Game
from spitref.referee.cards import Card
from spitref.referee.games import Json
from spitref.referee.seats import Pile
from spitref.referee.speed.position import Position as SpeedPosition
from spitref.referee.speed.rules import Rules
from spitref.referee.spit.position import Position as SpitPosition
from spitref.tracking.cards import CardTrack
from spitref.tracking.centre.steps import CentreSteps, Moment, Step
from spitref.tracking.episodes import Episodes
from spitref.tracking.evidence import Episode
from spitref.tracking.scoring import Terms, Weights
from spitref.tracking.speed.steps import SpeedSteps
from spitref.tracking.spit.counts.expectation import Expectation
from spitref.tracking.spit.evidence import RoundEvidence
from spitref.tracking.spit.logged import Logged
from spitref.tracking.spit.steps import SpitSteps
from spitref.vision.observations import Look, TableFound

Example = tuple[Terms, bool]


@dataclass(frozen=True)
class CutGame:
    steps: CentreSteps[Any]
    start: Any
    truth: Json
    episodes: Sequence[Episode]


class _UncountedSpeed(SpeedSteps):
    """With no counts, a mistaken history soon merges with the true one, and so is kept."""

    def after(self, state: SpeedPosition, step: Step, episode: Moment) -> SpeedPosition:
        return replace(super().after(state, step, episode), played=(0, 0), out=None)


class _UncountedSpit(SpitSteps):
    """As `_UncountedSpeed`. Reserves are still counted, since they tell a lone flip."""

    def after(self, state: SpitPosition, step: Step, episode: Moment) -> SpitPosition:
        return replace(super().after(state, step, episode), held=state.held)


def cut(game: Game, weights: Weights, examples: list[Example] | None = None) -> CutGame:
    """`examples` is given each card of each look at Speed, and whether it truly lay on top."""
    return _spit(game, weights) if game.header.game == "spit" else _speed(game, weights, examples)


def _speed(game: Game, weights: Weights, examples: list[Example] | None) -> CutGame:
    episodes, end_t = Episodes(weights), game.truth["events"][-1]["t"]
    tops = {pile: _tops(game.truth, pile) for pile in Pile}

    def note(t: float, pile: Pile, track: CardTrack, terms: Terms) -> None:
        _, rank = tops[pile][bisect_right(tops[pile], (t, 0)) - 1]
        if examples is not None and t < end_t + 1:
            examples.append((terms, rank == track.detection.rank_p.argmax() + 1))

    for each in game.observations:
        if isinstance(each, TableFound):
            episodes = Episodes(weights)
            episodes.move_to(each.spots)
            episodes.on_look = note
        elif isinstance(each, Look):
            episodes.see(each)
    in_play = [episode for episode in episodes.since(-math.inf) if episode.t < end_t + 2]
    start = SpeedPosition(Rules.parse(game.header.rules))
    return CutGame(_UncountedSpeed(), start, game.truth, in_play)


def _spit(game: Game, weights: Weights) -> CutGame:
    logged, end_t = Logged(game.header), of_type(game.truth["events"], "round_end")[0]["t"]
    evidence = RoundEvidence(weights, logged.rules.layout_piles)
    for each in (each for each in game.observations if each.t < end_t + 1):
        if isinstance(each, TableFound):
            evidence = RoundEvidence(weights, logged.rules.layout_piles)
            evidence.find_table(each.row_y)
        elif isinstance(each, Look):
            evidence.see(each)
    moments = evidence.moments(-math.inf)
    in_play = [each for each in moments if isinstance(each, Episode) and each.t < end_t]
    steps = _UncountedSpit(Expectation(logged.holdings(), logged.position()))
    return CutGame(steps, logged.position(), game.truth, in_play)


def _tops(truth: Json, pile: Pile) -> list[tuple[float, int]]:
    """From each time on, the rank on top."""
    stack, tops = [0], [(-1.0, 0)]
    for event in of_type(truth["events"], "flip", "play", "take_back"):
        if event["pile"] == pile:
            lifted = event["type"] == "take_back"
            stack = stack[:-1] if lifted else [*stack, Card.parse(event["card"]).rank]
            tops.append((event["t"], stack[-1]))
    return tops
