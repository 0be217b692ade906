"""The events that Spit and Speed share, as sentences."""

from collections.abc import Mapping

from spitref.referee.cards import Card
from spitref.referee.games import Json
from spitref.referee.seats import Seat

_SENTENCES = {
    "flip": "{player} flips {card} on {pile}",
    "play": "{player} plays {card} on {pile}",
    "take_back": "{player} takes {card} back from {pile}",
    "withdraw": "{player} withdraws {card}",
    "tidy": "{player} tidies {pile}",
    "gather": "The piles are gathered",
    "counts": "The counts are set by hand",
    "game_end": "{winner} wins the game",
}


def name(seat: str | None, names: Mapping[str, str]) -> str:
    return (names.get(seat) or seat.title()) if seat else "Someone"


def sentence(event: Json, names: Mapping[str, str], own: Mapping[str, str]) -> str:
    """`own` is a game's own sentences by type of event, with `verdict` and `too_close`."""

    def card(key: str) -> str:
        return Card.parse(event[key]).pretty if event.get(key) else "an unseen card"

    match event["type"]:
        case "flag":
            call = "Foul by" if event["certainty"] == "sure" else "Query on"
            return f"{call} {name(event['player'], names)}: {event['reason']}"
        case "verdict" if event.get("first") in tuple(Seat):
            margin = f" by {event['margin_ms']:.0f} ms" if event.get("margin_ms") else ""
            return own["verdict"].format(player=name(event["first"], names)) + margin
        case "verdict":
            return own["too_close"]
        case "gap":
            reason = f": {event['reason']}" if event.get("reason") else ""
            return f"Nothing was seen for {event['until'] - event['t']:.1f} s{reason}"
        case "rule":
            return f"The rule {event['name']} is set to {event['value']}"
    unclear = event.get("card") and event.get("rank_sure") is False
    return {**_SENTENCES, **own}.get(event["type"], "{type}").format(
        type=event["type"],
        player=name(event.get("player"), names),
        winner=name(event.get("winner"), names),
        card=card("card") + (" (unclear)" if unclear else ""),
        onto=card("onto"),
        pile=f"the {event['pile']} pile" if event.get("pile") else "a pile",
    )
