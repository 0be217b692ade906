"""The events of a Spit record as sentences."""

from collections.abc import Mapping

from spitref.referee.centre.wording import name, sentence
from spitref.referee.games import Json

_SENTENCES = {
    "deal": "{player} has dealt",
    "slap": "{player} slaps {pile}",
    "stalemate": "Both are stuck with no reserves",
    "turn": "{player} turns up {card}",
    "stack": "{player} stacks {card} on {onto}",
    "fill": "{player} starts a new pile with {card}",
    "pick_up": "{player} picks up their last cards",
    "join": "The referee joins mid-round, with {card} on {pile}",
    "missed_play": "{player} could have played {card} on {pile}",
    "verdict": "{player} slapped first",
    "too_close": "The slaps are too close to call",
}


def describe(event: Json, names: Mapping[str, str]) -> str:
    if event["type"] != "round_end":
        return sentence(event, names, _SENTENCES)
    out = f"{name(event['out'], names)} is out" if event["out"] else "Nobody is out"
    about = "" if event["exact"] else "about "
    takes = [
        f"{name(seat, names)} takes the {event['takes'][seat]} pile and has {about}{cards}"
        for seat, cards in event["cards"].items()
    ]
    return f"Round {event['round']}: {out}. {'; '.join(takes)}"
