"""The beam search, on a game that only adds up."""

import math
from dataclasses import dataclass, field

from spitref.tracking.search import Search


@dataclass(eq=False)
class Choice:
    """An episode: the score for each number that may be added."""

    scores: dict


@dataclass
class Sums:
    """It is its own weights: a step's terms are its score."""

    width = 16

    advanced: set = field(default_factory=set)

    def steps(self, state, episode):
        return episode.scores.items()

    def situation(self, state, episode):
        return None

    def layout(self, state):
        return state

    def after(self, state, step, episode):
        self.advanced.add(episode)
        return state + step

    def score(self, terms):
        return terms


def searched(*scores):
    game = Sums()
    search = Search(game, game, 0)
    search.follow([Choice(each) for each in scores])
    return search


def steps(history):
    return [each.step for each in history.back()][::-1]


def test_histories_that_reach_one_state_merge_into_the_better():
    beam = searched({0: 0, 1: -1}, {0: -3, 1: 0}).beams[-1]
    assert [(each.state, steps(each)) for each in beam] == [(1, [0, 1]), (2, [1, 1]), (0, [0, 0])]


def test_only_what_has_changed_is_searched_again():
    search = searched({0: 0, 1: -1}, {0: 0, 1: -1}, {0: 0, 1: -1})
    (first, _, last), kept, revised = search.episodes, search.beams[1], Choice({5: 0})
    search.game.advanced.clear()
    assert search.follow([first, revised, last]) == 1
    assert (search.game.advanced, search.beams[1]) == ({revised, last}, kept)
    assert steps(search.beams[-1][0]) == [0, 5, 0]
    search.game.advanced.clear()
    assert (search.follow([first]), search.game.advanced) == (1, set())
    assert search.beams[-1] is kept


def test_a_poor_history_is_given_up_unless_a_caller_wants_it():
    search, choice = searched(), Choice({n: -n / 100 for n in range(500)})
    start = search.beams[0]
    plain = [each.state for each in search.advance(start, choice)]
    assert plain == list(range(len(plain))) and len(plain) < 400
    wanted = search.advance(start, choice, reserve=lambda state: state == 400)
    assert [each.state for each in wanted] == [*plain, 400]


def test_a_bias_can_forbid_the_best_step():
    search = searched()
    beam = search.advance(
        search.beams[0], Choice({0: 0, 1: -2}), bias=lambda _, step: 0 if step else -math.inf
    )
    assert [(each.state, each.score) for each in beam] == [(1, -2)]
