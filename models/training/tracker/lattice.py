"""The histories that a beam search kept, as a graph on which any weights can be tried."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from spitref.tracking.centre.steps import CentreSteps, Moment, P, Step
from spitref.tracking.evidence import Episode
from spitref.tracking.scoring import Weights
from spitref.tracking.search import Edge, Search

_STEERING = 0.5


@dataclass(frozen=True)
class Lattice:
    """Node 0 is the start, and `last` the end of every history. Each array has a row an edge."""

    level: np.ndarray
    source: np.ndarray
    target: np.ndarray
    terms: sparse.csr_array
    reward: np.ndarray
    last: int


def lattice_of(
    game: CentreSteps[P],
    start: P,
    episodes: Sequence[Episode],
    weights: Weights,
    reward: Callable[[P, Step], float],
) -> Lattice:
    """Part of each reward steers the search, so that it keeps the true history among its rivals."""
    search = Search[P, Step, Moment](game, weights, start)
    column = {name: at for at, name in enumerate(weights.values)}
    beam = search.beams[0]
    nodes = {beam[0]: 0}
    rows: list[tuple[int, int, int, float]] = []
    cells: list[tuple[int, int, float]] = []
    for level, episode in enumerate(episodes):
        edges: list[Edge[P, Step]] = []
        beam = search.advance(
            beam, episode, bias=lambda *what: _STEERING * reward(*what), edges=edges
        )
        for before, step, terms, after in edges:
            cells += [(len(rows), column[name], amount) for name, amount in terms]
            rows.append(
                (
                    level,
                    nodes[before],
                    nodes.setdefault(after, len(nodes)),
                    reward(before.state, step),
                )
            )
    for history in beam:
        cells += [
            (len(rows), column[name], amount) for name, amount in game.lone_flip(history.state)
        ]
        rows.append((len(episodes), nodes[history], len(nodes), 0.0))
    table, entries = np.array(rows), np.array(cells)
    where = entries[:, 0].astype(int), entries[:, 1].astype(int)
    matrix = sparse.csr_array((entries[:, 2], where), shape=(len(rows), len(column)))
    levels, sources, targets = table[:, :3].T.astype(int)
    return Lattice(levels, sources, targets, matrix, table[:, 3], len(nodes))


class Lattices:
    """Many games' lattices, summed over together."""

    def __init__(self, lattices: Sequence[Lattice]) -> None:
        sizes = np.array([each.last + 1 for each in lattices])
        self._starts, self._ends = np.cumsum(sizes) - sizes, np.cumsum(sizes) - 1
        level = np.concatenate([each.level for each in lattices])
        order = np.argsort(level, kind="stable")
        self._game = np.repeat(np.arange(len(sizes)), [len(each.level) for each in lattices])[order]
        offsets = self._starts[self._game]
        self._source = np.concatenate([each.source for each in lattices])[order] + offsets
        self._target = np.concatenate([each.target for each in lattices])[order] + offsets
        self._reward = np.concatenate([each.reward for each in lattices])[order]
        self._terms = sparse.csr_array(sparse.vstack([each.terms for each in lattices]))[order]
        bounds = np.searchsorted(level[order], np.arange(level.max() + 2))
        self._levels = [slice(start, stop) for start, stop in pairwise(bounds)]

    def summed(self, weights: np.ndarray, *, rewarded: bool) -> tuple[float, np.ndarray]:
        """The log of the sum over each game's histories, added up; and its gradient."""
        scores = self._terms @ weights + self._reward * rewarded
        ahead, behind = np.full((2, self._ends[-1] + 1), -np.inf)
        ahead[self._starts] = behind[self._ends] = 0.0
        for at in self._levels:
            np.logaddexp.at(ahead, self._target[at], ahead[self._source[at]] + scores[at])
        for at in reversed(self._levels):
            np.logaddexp.at(behind, self._source[at], behind[self._target[at]] + scores[at])
        totals = ahead[self._ends]
        through = ahead[self._source] + scores + behind[self._target]
        return float(totals.sum()), np.exp(through - totals[self._game]) @ self._terms
