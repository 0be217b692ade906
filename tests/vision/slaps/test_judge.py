import json

import pytest

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.simulator.filming.dispute_film import Dispute, DisputeFilm, Reach, Style
from spitref.vision.hands import HandFinder
from spitref.vision.slaps import Attempt, judge_finish, wording

TOP, BOTTOM = Seat


@pytest.fixture(scope="module")
def finder():
    return HandFinder()


def judged(finder, reaches, **filming):
    film = DisputeFilm(Dispute(reaches=reaches, duration_s=1.05, **filming))
    attempts = {
        seat: Attempt(max(reach.t, 0.3) + 0.04, reach.pile, dragged=reach.style is Style.GRAB)
        for seat, reach in reaches.items()
    }
    return judge_finish(film.frames, film.to_table, film.spots, finder, attempts, film.sounds)


@pytest.mark.parametrize(
    ("first", "second", "filming"),
    [
        (TOP, Reach(0.7), {"seed": 1}),
        (BOTTOM, Reach(0.61), {"seed": 2}),
        (TOP, Reach(0.68, Pile.RIGHT), {"seed": 3, "fps": 60}),
        (BOTTOM, Reach(0.68, hovers=True), {"seed": 4}),
        (TOP, Reach(0.72), {"seed": 5, "fps": 24, "uneven": True}),
        (BOTTOM, Reach(0.64, Pile.RIGHT), {"seed": 6, "fps": 240}),
        (TOP, Reach(0.7, Pile.RIGHT), {"seed": 7, "handheld": True}),
    ],
    ids=["clear", "within a frame", "two piles", "hover", "uneven", "240 fps", "hand-held"],
)
def test_the_first_slap_wins_by_the_stated_margin(finder, first, second, filming):
    verdict = judged(finder, {first: Reach(0.6), first.other: second}, **filming)
    assert verdict.first is first
    assert abs(verdict.margin_ms - (second.t - 0.6) * 1000) <= verdict.uncertainty_ms < 70
    assert [contact.pile for contact in verdict.contacts] == [Pile.LEFT, second.pile]


@pytest.mark.parametrize("style", [Style.GRAB, Style.TAP, Style.TOUCH])
def test_a_claim_that_is_brief_or_gentle_is_timed_as_it_lands(finder, style):
    verdict = judged(
        finder, {TOP: Reach(0.5, style=style), BOTTOM: Reach(0.62, Pile.RIGHT)}, seed=8
    )
    assert verdict.first is TOP
    assert abs(verdict.margin_ms - 120) <= verdict.uncertainty_ms < 70


def test_a_drop_that_a_tilt_shows_as_moving_away_is_still_the_landing(finder):
    reaches = {TOP: Reach(0.55), BOTTOM: Reach(0.65, Pile.RIGHT, hovers=True)}
    film = DisputeFilm(Dispute(reaches=reaches, seed=100_052, duration_s=1.05, tilt_deg=40))
    attempts = {TOP: Attempt(0.57, Pile.LEFT), BOTTOM: Attempt(0.44, Pile.RIGHT)}
    verdict = judge_finish(film.frames, film.to_table, film.spots, finder, attempts)
    assert verdict.evidence.arrivals[BOTTOM].t == pytest.approx(0.65, abs=0.03)


def test_a_dead_heat_on_two_piles_is_too_close(finder):
    verdict = judged(finder, {TOP: Reach(0.6), BOTTOM: Reach(0.601, Pile.RIGHT)})
    assert verdict.as_json()["first"] == "too_close"


def test_sound_narrows_the_margin_and_is_shown(finder):
    verdict = judged(finder, {TOP: Reach(0.6), BOTTOM: Reach(0.663)}, with_sound=True)
    record = json.loads(json.dumps(verdict.as_json()))
    assert abs(record["margin_ms"] - 63) <= record["uncertainty_ms"] <= 4
    assert len(record["waveform"]["impacts"]) == 2
    left, top, right, bottom = record["zoom"]
    for contact in record["contacts"]:
        assert contact["frame"] / 30 >= contact["t"] - 1e-4 > (contact["frame"] - 1) / 30 - 1e-4
        assert any(left < x < right and top < y < bottom for x, y in contact["outline"])


def test_one_slap_has_no_margin(finder):
    verdict = judged(finder, {BOTTOM: Reach(0.6)})
    assert (verdict.first, verdict.margin_ms) == (BOTTOM, None)


def test_a_hand_that_lay_there_all_along_gives_no_verdict(finder):
    assert judged(finder, {TOP: Reach(-1)}) is None


@pytest.mark.parametrize(("other_has_card", "kind"), [(False, "card_and_slap"), (True, "cards")])
def test_a_card_is_timed_against_a_slap_or_another_card(finder, other_has_card, kind):
    reaches = {TOP: Reach(0.5, with_card=True), BOTTOM: Reach(0.62, with_card=other_has_card)}
    film = DisputeFilm(Dispute(reaches=reaches, seed=1, fps=60, duration_s=1.05))
    attempts = {
        TOP: Attempt(0.56, Pile.LEFT, with_card=True, card=Card.parse("7S")),
        BOTTOM: Attempt(0.56, Pile.LEFT, with_card=other_has_card),
    }
    verdict = judge_finish(film.frames, film.to_table, film.spots, finder, attempts)
    assert (verdict.first, verdict.kind) == (TOP, kind)
    assert wording.headline(verdict.as_json(), {"top": "Ann"}).startswith("Ann's 7♠ was first")
    assert abs(verdict.margin_ms - 120) <= verdict.uncertainty_ms
