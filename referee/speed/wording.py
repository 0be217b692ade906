"""The events of a Speed record as sentences."""

from collections.abc import Mapping

from spitref.referee.centre.wording import name, sentence
from spitref.referee.games import Json

_SENTENCES = {
    "join": "The referee joins mid-game, with {card} on {pile}",
    "verdict": "{player}'s card landed first",
    "too_close": "The two cards are too close to call",
    "result": "The players say that {winner} won",
}


def describe(event: Json, names: Mapping[str, str]) -> str:
    if event["type"] == "result" and event["winner"] is None:
        return "The players say that nobody won"
    if event["type"] == "counts" and not event.get("corrected"):
        left = (f"{name(seat, names)} {cards}" for seat, cards in event["left"].items())
        return f"Cards left: {', '.join(left)}"
    if event["type"] == "game_end" and event["winner"] is None:
        if event["undecided"]:
            return f"{event['reason']} The players say who won"
        return "The game ends with no winner"
    return sentence(event, names, _SENTENCES)
