"""A Spit log as its record, and as the table that the players may see."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from operator import itemgetter

from spitref.referee.games import RECORD_FORMAT, Json
from spitref.referee.log import DISMISS, RULE, Author, Entry, Header, standing
from spitref.referee.seats import Seat
from spitref.referee.spit.fields import start_cards
from spitref.referee.spit.match import Match
from spitref.referee.spit.memory import work_out
from spitref.referee.spit.rules import Rules
from spitref.referee.spit.table import Phase

_CALLS = ("flag", "verdict", "round_end", "game_end")


def _worked_out(header: Header, entries: Sequence[Entry]) -> tuple[Match, list[Json], list[Json]]:
    """The match, its events, and the flags that were dismissed. The events are shared."""
    current = standing(entries)
    by_people = {entry.move_id for entry in current if entry.author is Author.PERSON}
    waived = {entry.data.get("flag") for entry in current if entry.type in (DISMISS, RULE)}
    match, said = work_out(header, _in_force(current))
    events = [e | {"corrected": True} if e["id"] in by_people else e for e in said]
    events.sort(key=itemgetter("t"))
    dismissed = [event for event in events if event["id"] in waived]
    return match, [event for event in events if event["id"] not in waived], dismissed


def _in_force(current: list[Entry]) -> list[Entry]:
    """A rule set later for an earlier time replaces what was set before."""
    earliest: dict[str, float] = {}
    replaced = set()
    for change in sorted((e for e in current if e.type == RULE), key=lambda entry: -entry.seq):
        if change.t >= earliest.get(change.data["name"], math.inf):
            replaced.add(change.seq)
        else:
            earliest[change.data["name"]] = change.t
    return [entry for entry in current if entry.type != DISMISS and entry.seq not in replaced]


def record_of(header: Header, entries: Sequence[Entry]) -> Json:
    match, events, dismissed = _worked_out(header, entries)
    told = [e["cards"] for e in events if e.get("for_round") == 1 and "cards" in e]
    first_cards = start_cards(
        told[-1] if told and all(told[-1].values()) else header.setup.get("start_cards")
    )
    record = {
        "format": RECORD_FORMAT,
        "id": header.id,
        "game": "spit",
        "rules": asdict(match.rules),
        "players": dict(header.players),
        "start_cards": {str(seat): number for seat, number in first_cards.items()},
        "winner": match.winner and str(match.winner),
        "events": [dict(event) for event in events],
        "dismissed": [dict(flag) for flag in dismissed],
    }
    if (agreed := Rules.parse(header.rules)) != match.rules:
        record["start_rules"] = asdict(agreed)
    return record


def table_of(header: Header, entries: Sequence[Entry]) -> Json:
    """Pile sizes are withheld until the round ends: judging them is part of the game."""
    match, events, _ = _worked_out(header, entries)
    round_, rules = match.round, match.rules
    results = [event for event in events if event["type"] == "round_end"]
    piles = {}
    for pile, centre in round_.piles.items():
        owner = round_.owner(pile)
        piles[str(pile)] = {
            "top": str(centre.top.card) if centre.top and centre.top.card else None,
            "empty": centre.top is None,
            "owner": owner and str(owner),
            "closed_to": str(owner) if owner and round_.is_closed(pile, owner, rules) else None,
        }
    players = {
        str(seat): {
            "name": header.players.get(seat) or seat.title(),
            "cards": round_.sides[seat].start.as_json(),
            "left": round_.sides[seat].left.as_json(),
            "reserve": round_.sides[seat].reserve.as_json(),
            "showing": [str(stack[-1]) for stack in round_.sides[seat].showing],
            "rounds_won": sum(result["chooser"] == seat for result in results),
        }
        for seat in Seat
    }
    return {
        "game": "spit",
        "phase": str(round_.phase),
        "round": round_.number - (round_.phase is Phase.OVER),
        "rules": asdict(rules),
        "piles": piles,
        "players": players,
        "stuck": round_.stuck(rules),
        "last_call": next((dict(e) for e in reversed(events) if e["type"] in _CALLS), None),
        "last_round": match.result and dict(match.result),
        "winner": match.winner and str(match.winner),
    }
