from support.spit_games import FLIPS, played

# The bottom player has 16 cards, so one flip empties their reserve.
FLIPPED_ALONE = (*FLIPS, "+4 top flips KD left")


def test_either_player_may_land_their_flip_first():
    game = played(*FLIPS, "bottom flips 2S right", "+0.2 top flips 7D left", "top plays 8S left")
    assert game.flags == []


def test_flipping_twice_to_the_opponents_once_is_early():
    game = played("top flips 4H left", "+1 top flips 6H left", "+1 bottom flips 9C right")
    assert game.flags == ["sure early_flip by top"]
    assert game.flag["card"] == "6H"


def test_catching_up_after_an_early_flip_is_no_foul():
    game = played("top flips 4H left", "+1 top flips 6H left", "+1 bottom flips 9C right")
    game.then("+0.5 bottom flips 2C right", "bottom plays 3C right")
    assert game.flags == ["sure early_flip by top"]


def test_playing_before_the_opponents_flip_lands_is_early():
    start = ("top flips 4H left", "+0.5 top plays 5S left")
    game = played(*start, "+0.31 bottom flips 9C right")
    assert game.flags == ["query early_flip by top"], "it could be the first of the next two flips"
    assert game.then("bottom plays 8C right").flags == ["sure early_flip by top"]
    assert played(*start, "+0.3 bottom flips 9C right").flags == []


def test_a_flip_that_the_camera_missed_brings_one_query_and_no_accusation():
    game = played(*FLIPS, "+5 top flips KD left", "top plays AD left", "top plays 2D left")
    game.then("+5 bottom flips 7S right", "+0.1 top flips JD left", "top plays QD left")
    assert game.flags == ["query early_flip by top"]


def test_a_player_flips_alone_once_the_opponents_reserve_is_empty():
    game = played(*FLIPPED_ALONE, "top plays AD left", "top flips 7S left", bottom_cards=16)
    assert game.flags == []


def test_the_player_with_no_reserve_is_then_kept_to_the_opponents_pile():
    game = played(*FLIPPED_ALONE, "bottom plays 8S right", bottom_cards=16)
    assert game.flags == ["sure closed_pile by bottom"]
    assert game.flag["allow"] == {"name": "spent_pile", "value": "open"}
    assert game.table["piles"]["right"]["closed_to"] == "bottom"


def test_the_spent_pile_is_open_before_the_lone_flip_to_the_opponent_and_by_house_rule():
    assert played(*FLIPS, "bottom plays 8S right", bottom_cards=16).flags == []
    assert played(*FLIPPED_ALONE, "top plays 8S right", bottom_cards=16).flags == []
    game = played(*FLIPPED_ALONE, "bottom plays 8S right", bottom_cards=16, spent_pile="open")
    assert game.flags == []


def test_a_pile_closed_on_an_uncertain_count_is_only_queried():
    game = played("top flips 4H left", '+0 bottom flips 9C right doubt="glare"', bottom_cards=16)
    game.then("+4 top flips KD left", "bottom plays 8S right")
    assert game.flags == ["query closed_pile by bottom"]


def test_flipping_past_a_play_is_no_foul_and_is_told_only_after_the_round():
    game = played("bottom turns 5S", *FLIPS, "top flips KD left", "+0.1 bottom flips KS right")
    assert game.flags == game.events("missed_play") == []
    (missed,) = game.then("top gathers left").events("missed_play")
    assert (missed["player"], missed["card"], missed["pile"]) == ("bottom", "5S", "left")


def test_both_are_known_to_be_stuck_only_when_every_top_card_is():
    game = played(*FLIPS, *(f"top turns {card}" for card in ("AS", "AH", "AD", "AC", "7S")))
    game.then(*(f"bottom turns {card}" for card in ("KS", "KH", "KD", "KC")))
    assert game.table["stuck"] is None
    assert game.then("bottom turns QS").table["stuck"] is True
    assert game.then("top stacks AS on AH", "top turns 5S").table["stuck"] is False
