"""The events of a Spit record as sentences."""

from collections.abc import Mapping

from spitref.referee.cards import Card
from spitref.referee.games import Json
from spitref.referee.seats import Seat

_SENTENCES = {
    "deal": "{player} has dealt",
    "flip": "{player} flips {card} on {pile}",
    "play": "{player} plays {card} on {pile}",
    "take_back": "{player} takes {card} back from {pile}",
    "withdraw": "{player} withdraws {card}",
    "tidy": "{player} tidies {pile}",
    "slap": "{player} slaps {pile}",
    "stalemate": "Both are stuck with no reserves",
    "gather": "The piles are gathered",
    "turn": "{player} turns up {card}",
    "stack": "{player} stacks {card} on {onto}",
    "fill": "{player} starts a new pile with {card}",
    "pick_up": "{player} picks up their last cards",
    "join": "The referee joins mid-round, with {card} on {pile}",
    "missed_play": "{player} could have played {card} on {pile}",
    "counts": "The counts are set by hand",
    "game_end": "{winner} wins the game",
}


def describe(event: Json, names: Mapping[str, str]) -> str:
    def who(seat: str | None) -> str:
        return (names.get(seat) or seat.title()) if seat else "Someone"

    def card(key: str) -> str:
        return Card.parse(event[key]).pretty if event.get(key) else "an unseen card"

    match event["type"]:
        case "flag":
            call = "Foul by" if event["certainty"] == "sure" else "Query on"
            return f"{call} {who(event['player'])}: {event['reason']}"
        case "round_end":
            out = f"{who(event['out'])} is out" if event["out"] else "Nobody is out"
            about = "" if event["exact"] else "about "
            takes = [
                f"{who(seat)} takes the {event['takes'][seat]} pile and has {about}{cards}"
                for seat, cards in event["cards"].items()
            ]
            return f"Round {event['round']}: {out}. {'; '.join(takes)}"
        case "verdict" if event.get("first") in tuple(Seat):
            margin = f" by {event['margin_ms']:.0f} ms" if event.get("margin_ms") else ""
            return f"{who(event['first'])} slapped first{margin}"
        case "verdict":
            return "The slaps are too close to call"
        case "gap":
            reason = f": {event['reason']}" if event.get("reason") else ""
            return f"Nothing was seen for {event['until'] - event['t']:.1f} s{reason}"
        case "rule":
            return f"The rule {event['name']} is set to {event['value']}"
    unclear = event.get("card") and event.get("rank_sure") is False
    return _SENTENCES.get(event["type"], "{type}").format(
        type=event["type"],
        player=who(event.get("player")),
        winner=who(event.get("winner")),
        card=card("card") + (" (unclear)" if unclear else ""),
        onto=card("onto"),
        pile=f"the {event['pile']} pile" if event.get("pile") else "a pile",
    )
