import pytest

from spitref.referee.spit.wording import describe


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
    assert describe(event, {"top": "Ann"}) == f"Ann turns up {words}"
