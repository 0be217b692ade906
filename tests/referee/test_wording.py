import pytest

from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act
from spitref.referee.centre.wording import FLAG_TITLES, SENTENCES, describe


@pytest.mark.parametrize(
    ("reading", "words"),
    [
        ({"card": "8C"}, "8♣"),
        ({"card": "8C", "suit_sure": False}, "8♣"),
        ({"card": "8C", "rank_sure": False}, "8♣ (unclear)"),
        ({"rank_sure": False}, "an unseen card"),
    ],
)
def test_a_doubtful_rank_is_not_told_as_a_fact(reading, words):
    event = {"type": "turn", "player": "top", **reading}
    assert describe("spit", event, {"top": "Ann"}) == f"Ann turns up {words}"


def test_every_act_and_every_flag_has_its_words():
    assert set(Act) <= {sentence.type for sentence in SENTENCES}
    assert set(FLAG_TITLES) == set(Kind)


def test_a_gathering_says_who_took_which_pile_if_that_was_seen():
    seen = {"type": "gather", "player": "top", "pile": "left"}
    names = {"top": "{pile}", "bottom": "Bob"}
    assert describe("spit", seen, names) == "{pile} takes the left pile, and Bob the other"
    assert describe("spit", seen | {"pile": None}, names) == "The piles are gathered"


def test_a_count_says_its_numbers_and_a_rule_its_label():
    count = {"type": "counts", "corrected": True, "left": {"top": 4}, "piles": {"left": 9}}
    told = describe("spit", count, {"top": "Ann"})
    assert told == "Counted: Ann has 4 to play, the left pile has 9"
    rule = {"type": "rule", "name": "who_may_slap", "value": "once_out"}
    assert describe("spit", rule, {}).endswith("Who may slap: Both, once someone is out")
    rule = {"type": "rule", "name": "deck_size", "value": 51}
    assert describe("spit", rule, {}).endswith("Cards in the deck: 51")
