"""Runs the Spit tracker on a simulated script's observations, and says what truly happened."""

from collections import Counter

from spitref.evaluation.scoring import of_type
from spitref.evaluation.tracking import Tracking
from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act
from spitref.simulator.habits import TIDY
from spitref.simulator.sensing.sighted import Sighted
from spitref.vision.observations import TableFound, TableLost

ROW_Y = TIDY.distances.row_y


class Following(Tracking):
    """Stands in for the watcher, which finds the table once both layouts are nearly dealt."""

    def see(self, looks):
        for look in looks:
            found = not self.tracker.following and _dealt(look)
            super().see([TableFound(look.t, ROW_Y), look] if found else [look])
        return self

    def end(self):
        return super().see([TableLost(self._now)])


def _dealt(look):
    rows = Counter(s.centre[1] > 0 for s in look.detections if abs(abs(s.centre[1]) - ROW_Y) < 0.2)
    return len(rows) == 2 and rows.total() >= 8


def truth_of(script):
    moves = [
        {"t": m.t, "type": m.act, **m.as_data()}
        | ({"visible_frames": 0} if m.id in script.hidden else {})
        for m in script.moves
        if m.act in (Act.FLIP, Act.PLAY, Act.SLAP)
    ]
    return {"events": moves + script.rulings}


def uncovered_fouls(script):
    """When the hand left each wrong card, and the card."""
    wrong = (flag for flag in of_type(script.rulings, "flag") if flag["kind"] == "wrong_rank")
    times = [
        (Sighted(script).uncovered_t(Card.parse(f["card"]), f["t"] + 0.001), f["card"])
        for f in wrong
    ]
    return [(t, card) for t, card in times if t is not None]
