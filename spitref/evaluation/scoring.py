"""Scores a game's record against the true one, whatever the game.

A truth has a record's shape. A play in it may have `visible_frames`; with fewer than two, its
card may be left unknown. Counts add up across games with `Counter.update`.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from spitref.referee.games import Json

MOVE_WITHIN_S = 1.0
RULING_WITHIN_S = 2.0
_READABLE_FRAMES = 2
_MOVES, _RESULTS = ("flip", "play"), ("round_end", "game_end")


def of_type(events: Iterable[Json], *types: str) -> list[Json]:
    return [event for event in events if event["type"] in types]


def compare(truth: Json, record: Json) -> Counter[str]:
    """A move is right only in its true order on its pile. A query accuses nobody."""
    true, said = truth["events"], record["events"]
    moves, said_moves = of_type(true, *_MOVES), of_type(said, *_MOVES)
    slaps, said_slaps = of_type(true, "slap"), of_type(said, "slap")
    results, said_results = of_type(true, *_RESULTS), of_type(said, *_RESULTS)
    fouls, flags = of_type(true, "flag"), of_type(said, "flag")
    sure = list(filter(is_sure, flags))
    right = sum(
        _in_order(_on(pile, moves), _on(pile, said_moves))
        for pile in {move.get("pile") for move in moves}
    )
    called = _paired(fouls, sure, ("player", "kind", "card"), RULING_WITHIN_S)
    result = ("type", "out", "takes", "cards", "winner")
    return Counter(
        rounds=len(of_type(true, "round_end")),
        moves=len(moves),
        moves_right=right,
        moves_wrong=len(said_moves) - right,
        slaps=max(len(slaps), len(said_slaps)),
        slaps_right=_paired(slaps, said_slaps, ("player", "pile"), MOVE_WITHIN_S),
        fouls=len(fouls),
        fouls_called=called,
        false_accusations=len(sure) - called,
        queries=len(flags) - len(sure),
        results=max(len(results), len(said_results)),
        results_right=_paired(results, said_results, result, RULING_WITHIN_S),
    )


def wrongly_shown(truth: Json, shown: Iterable[Json]) -> int:
    """How many flags were sure at some moment, though that player had made no such foul."""
    fouls = of_type(truth["events"], "flag")
    sure = filter(is_sure, shown)
    return sum(not _paired(fouls, [flag], ("player", "kind"), RULING_WITHIN_S) for flag in sure)


def flag_delays(in_view: Iterable[tuple[float, str]], shown: Sequence[Json]) -> list[float]:
    """For each time and wrong card that then came into view, the seconds until it was flagged."""
    delays = []
    for t, card in in_view:
        near = (flag for flag in shown if abs(flag["t"] - t) < RULING_WITHIN_S)
        delays.append(min((f["at"] for f in near if f.get("card") == card), default=math.inf) - t)
    return delays


def same_flag(one: Json, other: Json) -> bool:
    return _agree(one, other, ("kind", "player", "card", "certainty"), RULING_WITHIN_S)


def is_sure(flag: Json) -> bool:
    return flag.get("certainty") != "query"


def _on(pile: str | None, moves: Iterable[Json]) -> list[Json]:
    return [move for move in moves if move.get("pile") == pile]


def _agree(true: Json, said: Json, keys: Iterable[str], within_s: float) -> bool:
    if abs(true["t"] - said["t"]) > within_s:
        return False
    differing = {key for key in keys if true.get(key) != said.get(key)}
    if said.get("card") is None and true.get("visible_frames", math.inf) < _READABLE_FRAMES:
        differing.discard("card")
    return not differing


def _paired(
    true: Iterable[Json], said: Iterable[Json], keys: Sequence[str], within_s: float
) -> int:
    """How many true events find a said one of their own."""
    free, pairs = list(said), 0
    for event in true:
        if partner := next((each for each in free if _agree(event, each, keys, within_s)), None):
            free.remove(partner)
            pairs += 1
    return pairs


def _in_order(true: Iterable[Json], said: Sequence[Json]) -> int:
    """The length of the longest common subsequence."""
    above = [0] * (len(said) + 1)
    for move in true:
        row = [0]
        for at, other in enumerate(said):
            same = _agree(move, other, ("type", "player", "card"), MOVE_WITHIN_S)
            row.append(max(row[at], above[at + 1], above[at] + same))
        above = row
    return above[-1]
