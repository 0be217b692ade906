"""Runs the Spit tracker on simulated sightings, and compares its record with the truth."""

import math
from collections import Counter

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act
from spitref.referee.games import GAMES
from spitref.referee.log import Entry
from spitref.simulator.sighted import ROW_Y, Sighted
from spitref.tracking.spit.tracker import SpitTracker


class Logged:
    def __init__(self, header):
        self.header, self.entries = header, []
        self.shown = None
        """Set it to a list to be given each flag, with the time `at` which it first showed."""

    def log(self, drafts, now=math.inf):
        for draft in drafts:
            self.entries.append(Entry(seq=len(self.entries) + 1, **vars(draft)))
        if drafts and self.shown is not None:
            for flag in of_type(self.events, "flag"):
                same = ("kind", "player", "card", "certainty")
                if not _matched([{key: flag[key] for key in ("t", *same)}], self.shown, 2):
                    self.shown.append(flag | {"at": now})

    @property
    def events(self):
        return GAMES["spit"].record_of(self.header, self.entries)["events"]


class Following(Logged):
    """Stands in for the watcher, which finds the table once both layouts are nearly dealt."""

    def __init__(self, header):
        super().__init__(header)
        self.tracker = SpitTracker(header)

    def see(self, looks):
        for look in looks:
            if not self.tracker.following and _dealt(look):
                self.tracker.begin(ROW_Y, look.t)
            self.log(self.tracker.see(look), look.t)
        return self

    def end(self):
        self.log(self.tracker.end())
        return self


def _dealt(look):
    rows = Counter(s.centre[1] > 0 for s in look.sightings if abs(abs(s.centre[1]) - ROW_Y) < 0.2)
    return len(rows) == 2 and rows.total() >= 8


def of_type(events, *types):
    return [event for event in events if event["type"] in types]


def tally(script, events):
    """Counts as the footage is scored; a card that never showed may be left unknown."""
    moves = [
        {"t": m.t, "type": m.act, "player": m.player, "pile": m.pile}
        | ({} if m.id in script.hidden or m.act is Act.SLAP else {"card": str(m.card)})
        for m in script.moves
        if m.act in (Act.FLIP, Act.PLAY, Act.SLAP)
    ]
    fouls = [
        {key: flag[key] for key in ("t", "player", "kind")}
        for flag in of_type(script.rulings, "flag")
    ]
    results = [
        {key: end[key] for key in ("t", "out", "takes", "cards")}
        for end in of_type(script.rulings, "round_end")
    ]
    said, flags = of_type(events, "flip", "play"), of_type(events, "flag")
    sure = [flag for flag in flags if flag["certainty"] == "sure"]
    right, called = _matched(of_type(moves, "flip", "play"), said), _matched(fouls, sure, 2)
    return Counter(
        moves=len(of_type(moves, "flip", "play")),
        moves_right=right,
        moves_wrong=len(said) - right,
        slaps=len(of_type(moves, "slap")),
        slaps_right=_matched(of_type(moves, "slap"), of_type(events, "slap")),
        fouls=len(fouls),
        fouls_called=called,
        false_accusations=len(sure) - called,
        queries=len(flags) - len(sure),
        results=len(results),
        results_right=_matched(results, of_type(events, "round_end"), 2),
    )


def wrongly_shown(script, shown):
    """How many flags were sure at some moment, though the player had made no such foul."""
    keys = ("t", "player", "kind")
    fouls = [{key: flag[key] for key in keys} for flag in of_type(script.rulings, "flag")]
    sure = [flag for flag in shown if flag["certainty"] == "sure"]
    return sum(not _matched(fouls, [flag], 2) for flag in sure)


def flag_delays(script, shown):
    """For each wrong card that was left in view, the seconds from then until it was flagged."""
    delays = []
    for t, card in uncovered_fouls(script):
        flagged = (flag["at"] for flag in shown if flag["card"] == card and abs(flag["t"] - t) < 2)
        delays.append(min(flagged, default=math.inf) - t)
    return delays


def uncovered_fouls(script):
    """When the hand left each wrong card, and the card."""
    wrong = (flag for flag in of_type(script.rulings, "flag") if flag["kind"] == "wrong_rank")
    times = [
        (Sighted(script).uncovered_t(Card.parse(f["card"]), f["t"] + 0.001), f["card"])
        for f in wrong
    ]
    return [(t, card) for t, card in times if t is not None]


def _matched(true, said, within_s=1):
    free = list(said)
    for event in true:
        for other in free:
            same = all(other.get(key) == value for key, value in event.items() if key != "t")
            if same and abs(other["t"] - event["t"]) <= within_s:
                free.remove(other)
                break
    return len(said) - len(free)
