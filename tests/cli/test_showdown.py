import json

import pytest

ANN, BOB, CY = "Ann:swing:AS 2D 3C 4H KD", "Bob:high:QS QH QD 9S 9H", "Cy:low:AH 2S 3H 7C JD"


def showdown(cli, *words, common="5H 6D", pot=101):
    return cli("showdown", "--common", common, "--pot", pot, *words)


def test_payouts_name_every_player_in_seat_order(cli):
    status, out, _ = showdown(cli, ANN, BOB, CY, "--json")
    assert status == 0
    assert list(json.loads(out)["payouts"].items()) == [("Ann", 0), ("Bob", 51), ("Cy", 50)]


def test_people_get_each_best_five_and_the_reason(cli):
    _, out, _ = showdown(cli, ANN, BOB, CY)
    assert "low   5♥  4♥  3♣  2♦  A♠  5-4-3-2-A" in out
    assert "Ann swung and lost high to Bob" in out


def test_rules_and_any_way_of_typing_are_taken(cli):
    players = "Dr: Ann : LOW : a♠, 2d,3c 4♥️ kd", "Cy:low:AH 2S 3H 7C 10d"
    _, out, _ = showdown(cli, *players, "--rule", "low=27", "--json", common="5h,6d")
    assert json.loads(out)["payouts"] == {"Dr: Ann": 0, "Cy": 101}


def test_short_declarations_and_cards_run_together_are_taken(cli):
    short = "Ann:both:As2d3c4hKd", "Bob:HI:Q♠️Q♥️Q♦️9♠️9♥️", "Cy:lo:ah2s3h7cjd"
    assert showdown(cli, *short, common="5h6d") == showdown(cli, ANN, BOB, CY)
    assert "10♦" in showdown(cli, "Ann:hi:10d10sTh10c2d")[1]


@pytest.mark.parametrize(
    ("words", "options", "cause"),
    [
        ([ANN, "Bob:high:AS QH QD 9S 9H"], {}, "AS is in Ann's hand and in Bob's hand"),
        ([ANN, BOB], {"common": "5H KD"}, "KD is in the common cards and in Ann's hand"),
        ([ANN, "Bob:high:QS QH QD 9S"], {}, "Bob has 4 cards"),
        ([ANN, "Bob:mid:QS QH QD 9S 9H"], {}, "Bob: 'mid' is not a declaration"),
        ([ANN, "Bob:high:QS QH QD 9S 9X"], {}, "Bob: '9X' is not a card"),
        ([ANN, "Bob high"], {}, "'Bob high' is not NAME:DECLARATION:CARDS"),
        ([ANN, "Ann:high:QS QH QD 9S 9H"], {}, "two players are called 'Ann'"),
        ([ANN, BOB], {"common": "5H 6D 7D"}, "one or two common cards, not 3"),
        ([ANN, BOB], {"pot": "1.5"}, "the pot must be a whole number"),
        ([ANN] * 10, {}, "not 10"),
        ([ANN, BOB, "--rule", "low=a7"], {}, "low cannot be 'a7'"),
    ],
)
def test_bad_input_is_named_in_one_line(cli, words, options, cause):
    status, out, err = showdown(cli, *words, **options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
