"""A Spit log as its record, and as the table that the players may see."""

from collections.abc import Sequence
from dataclasses import asdict

from spitref.referee.games import RECORD_FORMAT, Json
from spitref.referee.log import DISMISS, RULE, Author, Entry, Header, standing
from spitref.referee.seats import Seat
from spitref.referee.spit.engine import referee
from spitref.referee.spit.fields import start_cards
from spitref.referee.spit.match import Match
from spitref.referee.spit.rules import Rules
from spitref.referee.spit.table import Phase
from spitref.referee.spit.timeline import step_of

_CALLS = ("flag", "verdict", "round_end", "game_end")


def _work_out(header: Header, entries: Sequence[Entry]) -> tuple[Match, list[Json]]:
    """The match without its dismissed flags, and those."""
    current = standing(entries)
    changes = [entry for entry in current if entry.type == RULE]
    # A rule set later for an earlier time replaces what was set before.
    replaced = {
        old.seq
        for old in changes
        for new in changes
        if new.data["name"] == old.data["name"] and new.seq > old.seq and new.t <= old.t
    }
    steps = [step_of(e) for e in current if e.type != DISMISS and e.seq not in replaced]
    match = referee(
        steps,
        Rules.parse(header.rules),
        start_cards(header.setup.get("start_cards")),
        complete=bool(header.setup.get("complete")),
    )
    waived = {entry.data.get("flag") for entry in current if entry.type in (DISMISS, RULE)}
    by_people = {entry.move_id for entry in current if entry.author is Author.PERSON}
    for event in match.events:
        if event["id"] in by_people:
            event["corrected"] = True
    dismissed = [event for event in match.events if event["id"] in waived]
    match.events = [event for event in match.events if event["id"] not in waived]
    return match, dismissed


def record_of(header: Header, entries: Sequence[Entry]) -> Json:
    match, dismissed = _work_out(header, entries)
    record = {
        "format": RECORD_FORMAT,
        "id": header.id,
        "game": "spit",
        "rules": asdict(match.rules),
        "players": dict(header.players),
        "start_cards": {str(seat): number for seat, number in match.starts[1].items()},
        "winner": match.winner and str(match.winner),
        "events": match.events,
        "dismissed": dismissed,
    }
    if (agreed := Rules.parse(header.rules)) != match.rules:
        record["start_rules"] = asdict(agreed)
    return record


def table_of(header: Header, entries: Sequence[Entry]) -> Json:
    """Pile sizes are withheld until the round ends: judging them is part of the game."""
    match, _ = _work_out(header, entries)
    round_, rules = match.round, match.rules
    results = [event for event in match.events if event["type"] == "round_end"]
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
        "last_call": next((e for e in reversed(match.events) if e["type"] in _CALLS), None),
        "last_round": match.result,
        "winner": match.winner and str(match.winner),
    }
