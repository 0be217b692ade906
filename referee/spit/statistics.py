"""Figures about how a game of Spit was played, from its record."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from spitref.referee.centre.timeline import PHOTO_FINISH_S
from spitref.referee.games import Json
from spitref.referee.log import Entry, Header
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.record import record_of

RUN_PAUSE_S = 2.0
"""A longer pause between one player's cards ends their run."""
MAX_REACTION_S = 5.0
"""A card played later than this was not a reaction to the one below it."""


def statistics_of(header: Header, entries: Sequence[Entry]) -> Json:
    """By round, for those that have ended, and by player."""
    record = record_of(header, entries)
    by_round: dict[int, list[Json]] = {}
    for event in record["events"]:
        by_round.setdefault(event["round"], []).append(event)
    rounds = list(by_round.values())
    return {
        "game": "spit",
        "winner": record["winner"],
        "cards_by_round": [record["start_cards"]]
        + [end["cards"] for end in _of(record["events"], "round_end")],
        "rounds": [_round(events) for events in rounds if _of(events, "round_end")],
        "players": {
            str(seat): {"name": header.players.get(seat) or seat.title()} | _player(rounds, seat)
            for seat in Seat
        },
    }


def summary_of(header: Header, entries: Sequence[Entry]) -> Json:
    """Each figure can be added up across games, but for `longest_run`."""
    figures = statistics_of(header, entries)
    kept = ("rounds_won", "plays", "playing_s", "fouls", "missed_plays", "slaps_won", "longest_run")
    return {
        "winner": figures["winner"],
        "rounds": len(figures["rounds"]),
        "players": {seat: {k: own[k] for k in kept} for seat, own in figures["players"].items()},
    }


def _of(events: list[Json], type_: str, seat: Seat | None = None) -> list[Json]:
    return [e for e in events if e["type"] == type_ and seat in (None, e.get("player"))]


def _landed(events: list[Json]) -> list[Json]:
    """The flips and plays whose cards stayed."""
    return [e for e in events if e["type"] in ("flip", "play") and not e.get("taken_back")]


def _playing_s(events: list[Json]) -> float:
    landed = _landed(events)
    ends = _of(events, "round_end") or landed
    return max(0.0, float(ends[-1]["t"] - landed[0]["t"])) if landed else 0.0


def _round(events: list[Json]) -> Json:
    end, duration_s = _of(events, "round_end")[0], _playing_s(events)
    plays = {str(seat): len(_of(_landed(events), "play", seat)) for seat in Seat}
    return {
        **{key: end[key] for key in ("round", "t", "out", "chooser", "cards", "piles", "exact")},
        "duration_s": round(duration_s, 2),
        "plays": plays,
        "plays_per_s": {seat: _rate(number, duration_s) for seat, number in plays.items()},
    }


def _rate(plays: int, duration_s: float) -> float:
    return round(plays / duration_s, 3) if duration_s else 0.0


def _player(rounds: list[list[Json]], seat: Seat) -> Json:
    events = [event for round_ in rounds for event in round_]
    plays, playing_s = _of(_landed(events), "play", seat), sum(map(_playing_s, rounds))
    reactions = [s for round_ in rounds for s in _reactions(round_, seat)]
    flags = _of(events, "flag", seat)
    fouls = Counter(flag["kind"] for flag in flags if flag["certainty"] == "sure")
    ends = _of(events, "round_end")
    won = [end for end in ends if end["chooser"] == seat]
    slaps = _of(events, "slap")
    contested = [
        end
        for end in ends
        if {s["player"] for s in slaps if abs(s["t"] - end["t"]) <= PHOTO_FINISH_S} >= set(Seat)
    ]
    times = [play["t"] for play in plays]
    return {
        "plays": len(plays),
        "playing_s": round(playing_s, 2),
        "plays_per_s": _rate(len(plays), playing_s),
        "most_in_a_second": max(
            (sum(u - t < 1 for u in times[i : i + 15]) for i, t in enumerate(times)), default=0
        ),
        "reaction_s": round(median(reactions), 3) if reactions else None,
        "reactions_s": [round(s, 3) for s in reactions],
        "longest_run": max((_longest_run(round_, seat) for round_ in rounds), default=0),
        "missed_plays": len(_of(events, "missed_play", seat)),
        "fouls": fouls.total(),
        "fouls_by_kind": dict(fouls),
        "queries": len(flags) - fouls.total(),
        "rounds_won": len(won),
        "slaps_won": sum(end["move"] in {slap["id"] for slap in slaps} for end in won),
        "slaps_contested": len(contested),
        "contested_won": sum(end["chooser"] == seat for end in contested),
        "pile_choice": _pile_choice(won, seat),
    }


def _reactions(events: list[Json], seat: Seat) -> list[float]:
    """From a flip or an opponent's card landing to this player's card on it."""
    return [
        play["t"] - below["t"]
        for pile in Pile
        for below, play in pairwise(e for e in _landed(events) if e["pile"] == pile)
        if (play["type"], play["player"]) == ("play", seat)
        and (below["type"], below["player"]) != ("play", seat)
        and play["t"] - below["t"] <= MAX_REACTION_S
    ]


def _longest_run(events: list[Json], seat: Seat) -> int:
    """The most cards in a row with no flip, opponent's card or long pause between them."""
    longest = 0
    for key, group in groupby(_landed(events), lambda e: (e["type"], e["player"])):
        run, last_t = 0, 0.0
        for play in group if key == ("play", seat) else ():
            run = run + 1 if play["t"] - last_t <= RUN_PAUSE_S else 1
            longest, last_t = max(longest, run), play["t"]
    return longest


def _pile_choice(won: list[Json], seat: Seat) -> dict[str, int]:
    """`cards_saved` is against taking the other pile each time."""
    saved = [sum(end["piles"].values()) - 2 * end["piles"][end["takes"][seat]] for end in won]
    return {
        "smaller": sum(n > 0 for n in saved),
        "equal": sum(n == 0 for n in saved),
        "larger": sum(n < 0 for n in saved),
        "cards_saved": sum(saved),
    }
