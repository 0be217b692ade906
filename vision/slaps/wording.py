"""A verdict in the players' words. All start from its JSON, as a game's log keeps it."""

from collections.abc import Mapping
from typing import Any

from spitref.referee.cards import Card
from spitref.referee.seats import Seat
from spitref.vision.slaps.weighing import Ground

Json = Mapping[str, Any]
Names = Mapping[str, str]

_SHARES_OF_A_SECOND = {
    10: "a hundredth",
    20: "a fiftieth",
    33: "a thirtieth",
    50: "a twentieth",
    100: "a tenth",
    150: "a seventh",
    200: "a fifth",
    250: "a quarter",
    333: "a third",
}
_LONGER = {500: "half a second", 750: "three quarters of a second", 1000: "a second"}
_UNTIMED = "The clip is slowed by an unknown amount, so no margin is given."


def words(verdict: Json, names: Names) -> dict[str, str | None]:
    said = {"headline": headline(verdict, names), "reason": reason(verdict, names)}
    return {**said, "exactly": exactly(verdict)}


def headline(verdict: Json, names: Names) -> str:
    """`overruled`, if there, is the seat that the players ruled was first."""
    if ruled := verdict.get("overruled"):
        return f"The players ruled that {name(ruled, names)} was first"
    return camera_call(verdict, names)


def camera_call(verdict: Json, names: Names) -> str:
    if verdict["first"] not in tuple(Seat):
        return "Too close to call"
    winner = next(each for each in verdict["contacts"] if each["player"] == verdict["first"])
    if len(verdict["contacts"]) == 1:
        return f"Only {name(winner['player'], names)} slapped"
    by = "" if verdict["margin_ms"] is None else f" by {_roughly(verdict['margin_ms'])}"
    who = _thing(winner, names) if winner.get("with_card") else name(winner["player"], names)
    return f"{who} was first{by}"


def exactly(verdict: Json) -> str | None:
    if verdict["margin_ms"] is None:
        return None
    return f"{verdict['margin_ms']:.0f} ± {verdict['uncertainty_ms']:.0f} ms apart"


def reason(verdict: Json, names: Names) -> str:
    # A verdict of release 0.1 has its sentence, and no grounds.
    said = [_why(verdict, names) if "grounds" in verdict else verdict["reason"]]
    if Ground.HEARD in verdict.get("grounds", ()):
        said.append("Both slaps were heard.")
    if len(verdict["contacts"]) > 1 and verdict["margin_ms"] is None:
        said.append(_UNTIMED)
    if verdict.get("overruled"):
        said.insert(0, f"The camera had said: {camera_call(verdict, names)}.")
    return " ".join(said)


def name(seat: str, names: Names) -> str:
    return names.get(seat) or seat.title()


def _why(verdict: Json, names: Names) -> str:
    grounds, (first, *others) = verdict["grounds"], verdict["contacts"]
    thing = _thing(first, names)
    if not others:
        return f"{name(Seat(first['player']).other, names)} was not seen to land on a pile."
    if Ground.HOVERED in grounds:
        return "The hand that got there first may only have hovered."
    if Ground.CONFLICT in grounds:
        return "One hand seems to stop first, but the other seems to be underneath."
    if verdict["first"] not in tuple(Seat):
        return "They landed too close together to tell."
    if Ground.UNDERNEATH in grounds:
        also = " and stopped first" if Ground.STOPPED in grounds else ""
        return f"{thing} is underneath{also}."
    elsewhere = "" if first["pile"] == others[0]["pile"] else " landed on the other pile"
    return f"{thing} was down before {_thing(others[0], names)}{elsewhere}."


def _thing(contact: Json, names: Names) -> str:
    card = Card.parse(contact["card"]).pretty if contact.get("card") else "card"
    return f"{name(contact['player'], names)}'s {card if contact.get('with_card') else 'hand'}"


def _roughly(margin_ms: float) -> str:
    if margin_ms < 7:
        return "less than a hundredth of a second"
    if margin_ms > 1200:
        return "more than a second"
    words = {ms: f"{share} of a second" for ms, share in _SHARES_OF_A_SECOND.items()} | _LONGER
    return words[min(words, key=lambda ms: max(ms / margin_ms, margin_ms / ms))]
