import pytest

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules
from spitref.tracking.spit.arms import Arms, Visit
from spitref.tracking.spit.centre import Centre
from spitref.tracking.spit.chain import Mender
from spitref.tracking.spit.doubts import doubt_of
from spitref.tracking.spit.landings import Evidence, Landing
from support.stays import lain


def landing(code, earliest, latest, evidence=Evidence.SEEN):
    times = {"earliest": earliest, "latest": latest}
    return Landing(
        card=Card.parse(code), evidence=evidence, pile=Pile.LEFT, player=Seat.TOP, **times
    )


def doubt(wrong, *, hand_since, depth=0.3, missing=()):
    """About a wrong card that shows on a 4♥ at 3 s."""
    arms = Arms(Centre(1.6))
    arms.visits[Pile.LEFT] += [Visit(Seat.TOP, t, t + 0.1, 0.3) for t in (0.5, 0.9)]
    arms.visits[Pile.LEFT].append(Visit(Seat.TOP, hand_since, 3.1, depth))
    spares = [landing(code, 2.7, 3.8, Evidence.MISSING) for code in missing]
    mender = Mender(Pile.LEFT, Rules.parse({}), arms, spares, [], lambda seat, t: False)
    return doubt_of([landing("4H", 0.9, 1.0), landing(wrong, 2.9, 3.0)], 1, mender)


def test_a_card_in_the_air_is_no_excuse_for_one_that_came_at_once():
    assert doubt("9C", hand_since=2.93, missing=["5S"]) is None


def test_a_missing_card_is_a_reason_for_doubt_if_the_pile_was_hidden_first():
    assert "under the hands" in doubt("9C", hand_since=2.7, missing=["5S"])


def test_two_hands_may_have_laid_two_cards():
    assert doubt("6C", hand_since=2.93) is None
    assert "two hands" in doubt("6C", hand_since=2.93, depth=0.8)


def test_a_card_that_shows_as_the_hands_first_do_had_none_laid_before_it():
    assert doubt("6C", hand_since=3.0, depth=0.8) is None


def mended(wrong, spare, visits=(0.9, 2.95)):
    """The cards of a pile on which `wrong` shows at 3 s, after a 4♥."""
    arms = Arms(Centre(1.6))
    arms.visits[Pile.LEFT] += [Visit(Seat.TOP, t, t + 0.1, 0.3) for t in visits]
    mender = Mender(Pile.LEFT, Rules.parse({}), arms, [spare], [], lambda seat, t: False)
    chain = mender.mend([landing("4H", 0.9, 1.0), landing(wrong, 2.9, 3.0)], now=3.3)
    return " ".join(str(each.card) for each in chain)


@pytest.mark.parametrize("on_top, cards", [(0.0, "4H 6C"), (0.9, "4H 5S 6C")])
def test_a_corner_that_only_peeps_out_does_not_excuse_a_card_that_came_at_once(on_top, cards):
    between = landing("5S", 2.9, 3.0, Evidence.RESTED)
    between.rest = lain("5S", 3.0, 3.2, (-0.8, 0), corners=1, on_top=on_top)
    between.rest.weight *= 0.6
    assert mended("6C", between) == cards


@pytest.mark.parametrize("weight, cards", [(0.5, "4H 6C"), (0.9, "4H 5S 6C")])
def test_one_faint_reading_does_not_excuse_a_card_that_came_at_once(weight, cards):
    blur = landing("5S", 2.9, 3.2, Evidence.GLIMPSED)
    blur.rest = lain("5S", 2.97, 2.97, (-0.8, 0), corners=1)
    blur.rest.weight = weight
    blur.source = lain("5S", 0.0, 0.5, (0, -1.6))
    blur.source.gone_t = 0.6
    assert mended("6C", blur) == cards


@pytest.mark.parametrize(
    "wrong, visits, cards",
    [
        ("9C", (0.9, 2.95), "4H 9C"),
        ("6C", (0.9, 2.95), "4H 5S 6C"),
        ("9C", (0.9, 2.7, 2.85), "4H 5S 9C"),
    ],
)
def test_a_card_in_the_air_lies_under_one_that_came_at_once_only_if_it_fits(wrong, visits, cards):
    carried = landing("5S", 2.7, 3.3, Evidence.CARRIED)
    carried.pile, carried.source = Pile.RIGHT, lain("5S", 0.0, 2.7, (0, -1.6))
    assert mended(wrong, carried, visits) == cards


@pytest.mark.parametrize(
    "stray, whole_t, top_t, excused",
    [
        (lain("8S", 1.3, 1.7, (-0.8, 0)), 2.9, 2.9, False),
        (lain("8S", 1.3, 3.2, (-0.8, 0), corners=1, on_top=0.0), 2.9, 2.9, False),
        (lain("8S", 1.3, 2.9, (-0.8, 0)), 2.9, 2.9, True),
        (lain("8S", 1.3, 1.7, (-0.8, 0)), 1.2, 2.9, True),
        (lain("8S", 1.3, 1.7, (-0.8, 0)), 2.9, 1.2, True),
    ],
)
def test_a_stray_card_is_an_excuse_unless_the_one_below_lay_whole_on_top_after_it(
    stray, whole_t, top_t, excused
):
    below, wrong = landing("4H", 0.9, 1.0), landing("9C", 2.9, 3.0)
    below.rest, wrong.rest = lain("4H", 1.0, whole_t, (-0.8, 0)), lain("9C", 3.0, 3.2, (-0.8, 0))
    below.rest.stays[0].top_times.append(top_t)
    arms = Arms(Centre(1.6))
    arms.visits[Pile.LEFT] += [Visit(Seat.TOP, t, t + 0.1, 0.3) for t in (0.9, 2.95)]
    mender = Mender(Pile.LEFT, Rules.parse({}), arms, [], [stray], lambda seat, t: False)
    reason = "a card that it fits was also seen on the pile" if excused else None
    assert doubt_of([below, wrong], 1, mender) == reason
