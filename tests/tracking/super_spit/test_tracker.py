from dataclasses import replace

import numpy as np
import pytest

from spitref.referee.cards import Card
from spitref.referee.log import Author, Entry
from spitref.simulator.super_spit.play import Do, Misdeal, play_hand
from spitref.simulator.super_spit.staging import stage
from spitref.tracking.super_spit.looks import Seen
from spitref.tracking.super_spit.tracker import Tracker
from support.footage.poker_films import HEADER, perfect_looks, referee, score

TABLE = (18.0, 10.0)


def staged(players=4, seed=3, misdeal=None):
    return stage([play_hand(players, seed, misdeal)], players, TABLE, seed)


def faults(staging, looks=None, misdeal=None):
    record, called = referee(looks or perfect_looks(staging, 0.3), Tracker(HEADER).see)
    assert len(record["hands"]) == 1
    return score(staging.timed[0], misdeal, record, called).faults


def when(staging, do, which=0):
    return [(t, deed) for t, deed in staging.timed[0] if deed.do is do][which]


def altered(staging, start, end, change):
    return (change(look) if start <= look.t < end else look for look in perfect_looks(staging, 0.3))


@pytest.mark.parametrize("players", [2, 3, 6, 9])
def test_a_clean_hand_is_followed(players):
    assert faults(staged(players, seed=players)) == []


@pytest.mark.parametrize("misdeal", Misdeal)
def test_a_misdeal_is_flagged(misdeal):
    assert faults(staged(3, 1, misdeal), misdeal=misdeal) == []


def test_seats_keep_their_numbers_as_the_deal_moves_round():
    staging = stage([play_hand(3, seed, first=seed) for seed in range(2)], 3, TABLE, 0)
    record, called = referee(perfect_looks(staging, 0.3), Tracker(HEADER).see)
    assert score(staging.timed[1], None, record, called, number=2).faults == []


def test_seats_keep_their_numbers_after_an_interruption():
    staging = stage([play_hand(3, seed, first=seed) for seed in range(2)], 3, TABLE, 0)
    trackers, entries = [Tracker(HEADER)], []

    def see(look):
        if look.t > staging.timed[0][-1][0] and len(trackers) == 1:
            trackers.append(Tracker(HEADER))
            trackers[-1].corrected(HEADER, entries)
        drafts = trackers[-1].see(look)
        entries.extend(Entry(**vars(draft), seq=len(entries)) for draft in drafts)
        return drafts

    record, called = referee(perfect_looks(staging, 0.3), see)
    assert score(staging.timed[1], None, record, called, number=2).faults == []


@pytest.mark.parametrize("under_an_arm", [True, False])
def test_cards_that_are_out_of_sight_for_a_while_were_not_folded(under_an_arm):
    staging = staged()
    t, deed = when(staging, Do.UP)
    start = when(staging, Do.COMMON)[0] + 1
    (xy,) = [piece.spot.xy for piece in staging.pieces if piece.t == t]

    def hide(look):
        cards = [seen for seen in look.cards if seen.card != deed.card]
        return replace(look, cards=cards, hidden=np.array([xy] if under_an_arm else [(0, 0)]))

    assert faults(staging, altered(staging, start, start + 3, hide)) == []


def test_the_hand_goes_on_when_the_lamp_is_switched_on_again():
    staging = staged()
    start = when(staging, Do.BET)[0] - 0.5
    dark = altered(staging, start, start + 2.5, lambda look: replace(look, cards=[]))
    assert faults(staging, dark) == []


def test_a_bumped_camera_changes_nothing():
    staging = staged()

    def bump(look):
        cards = [replace(seen, xy=(seen.xy[0] + 0.7, seen.xy[1] - 0.3)) for seen in look.cards]
        return replace(look, cards=cards, backs=np.add(look.backs, (0.7, -0.3)))

    assert faults(staging, altered(staging, when(staging, Do.BET)[0], np.inf, bump)) == []


def test_a_doubtful_reading_gives_way_to_a_sure_one():
    staging = staged()
    t, deed = when(staging, Do.UP)

    def misread(look):
        wrong = Card(deed.card.rank % 13 + 1, deed.card.suit)
        cards = [Seen(wrong, s.xy, sure=False) if s.card == deed.card else s for s in look.cards]
        return replace(look, cards=cards)

    assert faults(staging, altered(staging, t, when(staging, Do.BET)[0], misread)) == []


def test_the_camera_fills_in_the_hand_that_the_dealer_opened():
    header = replace(HEADER, players={"1": "Ann", "2": "Bob", "3": "Cy"})
    data = {"hand": 7, "players": ["1", "3"]}
    deal = Entry(seq=1, move_id="d", type="deal", t=0, data=data, author=Author.PERSON)
    tracker = Tracker(header)
    tracker.corrected(header, [deal])
    drafts = [draft for look in perfect_looks(staged(2), 0.3) for draft in tracker.see(look)]
    assert {(d.data["hand"], d.data["player"]) for d in drafts if d.type == "up"} == {
        (7, "1"),
        (7, "3"),
    }


def test_dragged_zones_number_the_seats():
    staging = staged(2)
    firsts = [when(staging, Do.UP, which) for which in range(2)]
    places = [piece.spot.xy for t, _ in firsts for piece in staging.pieces if piece.t == t]
    tracker = Tracker(HEADER)
    tracker.place_seats(
        {s: tuple(np.divide(xy, TABLE)) for s, xy in zip("21", places, strict=True)}
    )
    record, _ = referee(perfect_looks(staging, 0.3), tracker.see)
    first_up = next(event for event in record["events"] if event["type"] == "up")
    assert (first_up["player"], first_up["card"]) == ("2", str(firsts[0][1].card))
