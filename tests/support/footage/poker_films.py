"""Scores the refereeing of simulated Super Spit against what was really done."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from spitref.referee.log import Entry, Header
from spitref.referee.super_spit.record import record_of
from spitref.simulator.super_spit.play import Do
from spitref.tracking.super_spit.looks import Look, Seen

HEADER = Header(id="film", game="super_spit")
CALL_WITHIN_S = 1.8
"""Of the card that completes the street: before the simulated dealer moves to deal it."""


def referee(items, see):
    """The record once `see` has had every item, and when each hand's call was first made."""
    entries, called = [], {}
    for item in items:
        if drafts := see(item):
            entries += [Entry(**vars(d), seq=n) for n, d in enumerate(drafts, len(entries) + 1)]
            for event in record_of(HEADER, entries)["events"]:
                if event["type"] == "common_due":
                    called.setdefault(event["hand"], item.t)
    return record_of(HEADER, entries), called


def perfect_looks(staging, every_s=0.2):
    """What a camera that never errs would report, with no arm ever in its way."""
    patch = np.mgrid[-0.3:0.31:0.1, -0.3:0.31:0.1].reshape(2, -1).T
    for t in np.arange(0, staging.duration_s, every_s).tolist():
        lying = [piece for piece in staging.pieces if piece.t <= t < piece.until]
        backs = [patch + piece.spot.xy for piece in lying if piece.card is None]
        yield Look(
            t=t,
            size_wh=staging.size_wh,
            cards=[Seen(piece.card, piece.spot.xy) for piece in lying if piece.card],
            backs=np.concatenate([np.empty((0, 2)), *backs]),
            point_area=0.01,
        )


@dataclass
class Score:
    counts: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)

    def add(self, name, truth, found):
        truth, found = Counter(truth), Counter(found)
        self.counts.update({name: truth.total(), f"{name} right": (truth & found).total()})
        self.counts[f"{name} invented"] += (found - truth).total()
        if truth != found:
            self.faults.append(f"{name}: missed {list(truth - found)}, not {list(found - truth)}")


def score(timed_deeds, misdeal, record, called, number=1):
    """One hand. Player 0 is dealt to first in the first hand, and so sits in seat 1."""
    events = [event for event in record["events"] if event.get("hand") == number]
    dealt, turned, down = [], [], {}
    for _, deed in timed_deeds:
        seat = None if deed.player is None else str(deed.player + 1)
        held = down.setdefault(seat, [])
        if deed.do is Do.SHOW:
            turned += [(seat, str(card)) for card in held]
        elif deed.do in (Do.DOWN, Do.SWAP) or deed.old in held:
            down[seat] = [card for card in held if card != deed.old] + [deed.card]
        elif deed.card:
            dealt.append((seat, str(deed.card)))

    def of(*types):
        return [event for event in events if event["type"] in types]

    result = Score()
    seen = [(e.get("player"), e["card"]) for e in of("up", "common", "replace") if "card" in e]
    result.add("dealt face up", dealt, seen)
    result.add("turned over", turned, [(e["player"], c) for e in of("show") for c in e["cards"]])
    folds = [str(deed.player + 1) for _, deed in timed_deeds if deed.do is Do.FOLD]
    result.add("folds", folds, [event["player"] for event in of("fold")])
    due = [t for t, deed in timed_deeds if deed.do is Do.DUE]
    delays = [called[number] - t for t in due if number in called]
    in_time = delays and 0 <= delays[0] <= CALL_WITHIN_S
    made = ["in time" if in_time else f"off by {delays}"] if number in called else []
    result.add("calls", ["in time"] * len(due), made)
    result.add("misdeals", [str(misdeal)] if misdeal else [], [str(e["kind"]) for e in of("flag")])
    return result
