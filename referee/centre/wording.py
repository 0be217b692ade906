"""The events of Spit and Speed as sentences.

`SENTENCES` is the only place where they are worded. The dashboard is sent the same table, and
fills it in with drawn cards and coloured names (static/js/sentences.js).
"""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from spitref.referee.cards import Card
from spitref.referee.centre.flags import Kind
from spitref.referee.centre.moves import Act
from spitref.referee.games import Json


@dataclass(frozen=True)
class Sentence:
    """The first sentence that fits an event is used.

    `{field}` or `{field:form}` stands for a field of the event. The forms are those of `_filled`.
    """

    type: str
    text: str
    when: Mapping[str, str | bool] = field(default_factory=dict)
    """Values of the event's fields, or of `game`. True is any value but none, zero or false."""
    brief: str | None = None
    """For the dashboard, where the details stand beside it."""


_WHO, _CARD, _PILE = "{player:name}", "{card:card}", "{pile:pile}"
_SPEED = {"game": "speed"}

SENTENCES = (
    Sentence("deal", f"{_WHO} has dealt"),
    Sentence("flip", f"{_WHO} flips {_CARD} on {_PILE}"),
    Sentence("play", f"{_WHO} plays {_CARD} on {_PILE}"),
    Sentence("take_back", f"{_WHO} takes {_CARD} back from {_PILE}"),
    Sentence("withdraw", f"{_WHO} withdraws {_CARD}"),
    Sentence("tidy", f"{_WHO} tidies {_PILE}"),
    Sentence("slap", f"{_WHO} slaps {_PILE}"),
    Sentence("turn", f"{_WHO} turns up {_CARD}"),
    Sentence("stack", f"{_WHO} stacks {_CARD} on {{onto:card}}"),
    Sentence("fill", f"{_WHO} starts a new pile with {_CARD}"),
    Sentence("pick_up", f"{_WHO} picks up their last cards"),
    Sentence("missed_play", f"{_WHO} could have played {_CARD} on {_PILE}"),
    Sentence("stalemate", "Both are stuck with no reserves"),
    Sentence(
        "gather",
        f"{_WHO} takes {_PILE}, and {{player:opponent}} the other",
        {"game": "spit", "player": True, "pile": True},
    ),
    Sentence("gather", "The piles are gathered"),
    Sentence("join", f"The referee joins mid-game, with {_CARD} on {_PILE}", _SPEED),
    Sentence("join", f"The referee joins mid-round, with {_CARD} on {_PILE}"),
    Sentence("gap", "Nothing was seen for {until:since} s: {reason}", {"reason": True}),
    Sentence("gap", "Nothing was seen for {until:since} s"),
    Sentence("flag", f"{{certainty:call}} by {_WHO}: {{reason}}", {"certainty": "sure"}),
    Sentence("flag", f"{{certainty:call}} on {_WHO}: {{reason}}"),
    Sentence("verdict", "The two cards are too close to call", _SPEED | {"first": "too_close"}),
    Sentence("verdict", "The slaps are too close to call", {"first": "too_close"}),
    Sentence("verdict", "{first:name}'s card landed first{margin_ms:margin}", _SPEED),
    Sentence("verdict", "{first:name} slapped first{margin_ms:margin}"),
    Sentence("counts", "The counts are set by hand", {"corrected": True}),
    Sentence("counts", "Cards left: {left:counts}", _SPEED),
    Sentence("counts", "The referee counts the cards again"),
    Sentence("estimate", "The referee works out what it did not see"),
    Sentence("rule", "The rule {name} is set to {value}"),
    *(
        Sentence(
            "round_end",
            f"Round {{round}}: {out} is out. {{cards:takes}}",
            {"out": anyone},
            brief="{chooser:name} wins round {round}",
        )
        for anyone, out in ((True, "{out:name}"), (False, "Nobody"))
    ),
    Sentence("result", "The players say that {winner:name} won", {"winner": True}),
    Sentence("result", "The players say that nobody won"),
    Sentence("game_end", "{winner:name} wins the game", {"winner": True}),
    Sentence(
        "game_end",
        "{reason} The players say who won",
        {"undecided": True},
        brief="The game is over: who won?",
    ),
    Sentence("game_end", "The game ends with no winner"),
)

FLAG_TITLES = {
    Kind.WRONG_RANK: "Wrong rank",
    Kind.CLOSED_PILE: "Closed pile",
    Kind.EARLY_SLAP: "Early slap",
    Kind.EARLY_FLIP: "Early flip",
    Kind.ILLEGAL_STACK: "Illegal stack",
    Kind.ILLEGAL_FILL: "Illegal fill",
    Kind.TOO_MANY_PILES: "Too many piles",
    Kind.EARLY_PICKUP: "Early pick-up",
    Kind.RESERVE_PLAY: "Played from the reserve",
    Kind.MISDEAL: "Misdeal",
    Kind.DUPLICATE_CARD: "Card seen twice",
    Kind.NO_SHOUT: "No shout",
    Kind.IMPOSSIBLE_MOVE: "Impossible move",
}

_BLANK = re.compile(r"\{(\w+)(?::(\w+))?\}")


def describe(game: str, event: Json, names: Mapping[str, str]) -> str:
    facts = {"game": game, **event}
    for sentence in SENTENCES:
        if sentence.type == event["type"] and all(
            (bool(facts.get(key)) if isinstance(wanted, bool) else facts.get(key)) == wanted
            for key, wanted in sentence.when.items()
        ):
            return _BLANK.sub(lambda blank: _filled(event, blank, names), sentence.text)
    return str(event["type"]).replace("_", " ")


def as_json() -> Json:
    """What the dashboard needs in order to word events."""
    return {
        "sentences": [asdict(sentence) for sentence in SENTENCES],
        "flags": FLAG_TITLES,
        "moves": [act for act in Act if act is not Act.JOIN],
    }


def _name(seat: str | None, names: Mapping[str, str]) -> str:
    return (names.get(seat) or seat.title()) if seat else "Someone"


def _filled(event: Json, blank: re.Match[str], names: Mapping[str, str]) -> str:
    key, form = blank.groups()
    value = event.get(key)
    match form:
        case "name":
            return _name(value, names)
        case "opponent":
            return _name("top" if value == "bottom" else "bottom", names)
        case "card":
            unclear = " (unclear)" if key == "card" and event.get("rank_sure") is False else ""
            return Card.parse(value).pretty + unclear if value else "an unseen card"
        case "pile":
            return f"the {value} pile" if value else "a pile"
        case "call":
            return "Foul" if value == "sure" else "Query"
        case "since":
            return f"{event[key] - event['t']:.1f}"
        case "margin":
            return f" by {value:.0f} ms" if value else ""
        case "counts":
            return ", ".join(f"{_name(seat, names)} {n}" for seat, n in event[key].items())
        case "takes":
            about = "" if event["exact"] else "about "
            return "; ".join(
                f"{_name(seat, names)} takes the {event['takes'][seat]} pile and has {about}{n}"
                for seat, n in event[key].items()
            )
    return str(value)
