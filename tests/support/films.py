"""Short films for end-to-end tests. Each starts with the table already dealt."""

from dataclasses import replace

from spitref.referee.cards import Card
from spitref.referee.centre.flags import Kind
from spitref.simulator.filming.camera import Camera
from spitref.simulator.filming.film import Film
from spitref.simulator.habits import TIDY
from spitref.simulator.speed import playing as speed
from spitref.simulator.speed.plan import SpeedPlan
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.playing import play

_ONE_ROUND = Plan(
    habits=TIDY,
    rounds=1,
    fouls=(Kind.WRONG_RANK,),
    races=0,
    tidying=0,
    overlooking=0,
    contests=1,
    already_dealt=True,
)
# Stacked so that the bottom player is soon out.
_QUICK_DECK = (
    "8H 8C QC 4S AH 2H 5S 9H 8D JH 6H KD 2D 9S AD KH TC AS 3C AC 7H JS 9C JD 8S 2S "
    "7D TD JC 9D KS 4H 6D QD 5C 5H TH 6C 4D 3D 7S 2C 3S 6S QS 3H QH 7C 5D KC 4C TS"
)


def short_film(*, paced=False, until_s=21, **camera):
    """26 cards each, one wrong rank, and a contested slap that the bottom player wins at 17 s."""
    plan = replace(_ONE_ROUND, seed=1, deck=tuple(map(Card.parse, _QUICK_DECK.split())))
    return Film(play(plan), Camera(**camera), paced=paced, until_s=until_s)


def last_round_film(*, paced=False, until_s=16, **camera):
    """47 cards to 5 and one pile: one wrong rank, and the bottom player wins the game at 12 s."""
    return Film(
        play(replace(_ONE_ROUND, seed=83, top_cards=47)),
        Camera(**camera),
        paced=paced,
        until_s=until_s,
    )


def speed_film(*, paced=False, until_s=None, **camera):
    """Speed with `cards_each=15`: a wrong rank at 11 s, and the top player wins at 19 s."""
    rules, fouls = {"cards_each": 15}, (Kind.WRONG_RANK,)
    plan = SpeedPlan(seed=337, habits=TIDY, rules=rules, fouls=fouls, races=0)
    return Film(speed.play(plan), Camera(**camera), paced=paced, until_s=until_s)
