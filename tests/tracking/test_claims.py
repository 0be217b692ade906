from dataclasses import replace

import pytest

from spitref.referee.cards import DECK
from spitref.referee.seats import Pile, Seat
from spitref.simulator.habits import TIDY
from spitref.simulator.script import CENTRE, RESERVE, STOCK, Stroke
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.spit.dealing import deal
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.tabletop import SpitTabletop
from spitref.tracking.claims import Claims

TOP, BOTTOM = Seat
LEFT, RIGHT = Pile
BLOW, TOUCH = Stroke(1, slam=True), Stroke(0.4)


@pytest.fixture
def table():
    """Dealt, with cards on the left pile and none on the right."""
    table = SpitTabletop(Plan(seed=1, habits=TIDY))
    table.give(TOP, list(DECK[:26]))
    table.give(BOTTOM, list(DECK[26:]))
    deal(table, instantly=True, misdealer=None)
    cards = table.stacks[RESERVE[TOP]][-4:]
    table.make(table.carry(TOP, cards, RESERVE[TOP], CENTRE[LEFT]), instantly=True)
    return table


def reach(table, seat, t, held_s, stroke=BLOW, pile=LEFT):
    return table.make(replace(table.slap(seat, pile, t), until=t + held_s, stroke=stroke))


def play(table, seat, t, held_s=0.06):
    place = table.piles_of(seat)[0]
    card = table.carry(seat, table.stacks[place][-1:], place, CENTRE[LEFT], at=t)
    table.make(replace(card, until=t + held_s))


def watched(table, looks_per_s=15, shown=lambda t: True):
    """What had been found after each look."""
    sighted = Sighted(table.script, replace(TIDY.noise, looks_per_s=looks_per_s))
    claims, lists = Claims(), []
    for look in sighted:
        if shown(look.t):
            claims.see(look, sighted.table.spots)
            lists.append(list(claims.found))
    return lists


def likely(table, least=0, **watching):
    return [claim for claim in watched(table, **watching)[-1] if claim.odds > least]


@pytest.mark.parametrize("looks_per_s", [10, 15, 60])
@pytest.mark.parametrize("pile", [LEFT, RIGHT], ids=["a pile", "the empty spot"])
def test_a_blow_is_found_at_any_rate(table, pile, looks_per_s):
    reach(table, TOP, 2.02, 1, pile=pile)
    [claim] = likely(table, looks_per_s=looks_per_s)
    assert (claim.player, claim.pile, claim.dragged, claim.settled) == (TOP, pile, False, True)
    assert claim.t == pytest.approx(2.02, abs=0.07)
    assert claim.end_t == pytest.approx(3.1, abs=0.2)


def test_a_touch_is_listed(table):
    reach(table, BOTTOM, 2, 1.2, TOUCH)
    assert [claim.player for claim in likely(table, -2)] == [BOTTOM]


def test_a_grab_takes_the_pile_home_at_once(table):
    grab = reach(table, BOTTOM, 2, 0.04)
    cards, start = tuple(table.stacks[CENTRE[LEFT]]), grab.until
    home = replace(grab, cards=cards, target=STOCK[BOTTOM], start=start, lift=start)
    table.make(replace(home, t=2.5, until=2.5))
    [claim] = likely(table)
    assert (claim.player, claim.dragged) == (BOTTOM, True)


def test_a_second_hand_on_the_first_is_a_claim_too(table):
    reach(table, BOTTOM, 2, 1.2)
    reach(table, TOP, 2.15, 1.2)
    assert [claim.player for claim in likely(table)] == [BOTTOM, TOP]


def test_a_hand_that_stays_on_its_card_is_listed(table):
    play(table, TOP, 2)
    table.script.gestures[-1] = replace(table.script.gestures[-1], until=3.4, stroke=Stroke(0.6))
    assert [claim.player for claim in likely(table, -2)] == [TOP]


def test_plays_and_hovers_are_no_claims(table):
    play(table, TOP, 2)
    play(table, BOTTOM, 2.5)
    play(table, TOP, 3.2, held_s=0.5)
    reach(table, BOTTOM, 5, 0.8, Stroke(0.3, miss=0.4j, drift=0.3, height=0.6))
    assert likely(table, -1) == []


def test_claims_come_soon_stay_in_order_and_never_change_once_settled(table):
    reach(table, TOP, 2, 6)
    reach(table, BOTTOM, 2.5, 0.5, pile=RIGHT)
    lists = watched(table)
    assert any(claim.odds > 0 for claim in lists[round(2.4 * 15)])
    for found in lists:
        assert found == sorted(found, key=lambda claim: claim.t)
        assert {claim for claim in found if claim.settled} <= set(lists[-1])
    assert [claim.player for claim in lists[-1] if claim.odds > 0] == [TOP, BOTTOM]


def test_a_gap_in_the_looks_settles_what_came_before(table):
    reach(table, TOP, 2, 3)
    [claim] = likely(table, shown=lambda t: not 2.6 < t < 5.6)
    assert claim.settled
    assert claim.end_t <= 2.6
