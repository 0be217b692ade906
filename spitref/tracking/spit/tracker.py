"""Follows a game from round to round, and says what to add to its log."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Move
from spitref.referee.centre.timeline import Note, Step, step_of
from spitref.referee.log import Author, Draft, Entry, Header, standing
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.match import Bookmark
from spitref.referee.spit.rules import Rules
from spitref.referee.spit.state import state_of
from spitref.referee.spit.table import Phase
from spitref.tracking.report import MoveDiffer
from spitref.tracking.spit.account import Account
from spitref.tracking.spit.counts import Opening
from spitref.tracking.spit.evidence import RoundEvidence
from spitref.tracking.spit.inference import Inference
from spitref.tracking.spit.piles import Told
from spitref.vision.observations import (
    Detection,
    Look,
    Observation,
    Point,
    Rereading,
    SecondLook,
    TableFound,
    TableLost,
)

_THINK_SOON_S = 0.12
"""After news from the centre, so that a flag follows its card at once."""
_TWICE_S = 0.05
"""A wrong card is called as sure only once a later look has borne it out."""
_THINK_EVERY_S = 0.8
_THINK_AFTER_CHANGE_S = 3.0
"""Rulings wait this long at most for more evidence; after that a still table costs nothing."""
_LONGEST_SECOND_LOOK_S = 1.2


class SpitTracker:
    """Give it `TableFound`, then looks until `following` turns false."""

    def __init__(
        self, header: Header, heard_shout: Callable[[float], bool | None] = lambda t: None
    ) -> None:
        self._header, self._heard_shout = header, heard_shout
        self._earlier: list[Step] = []
        """What stands from before the present evidence began, and since `_bookmark`."""
        self._bookmark: Bookmark | None = None
        self._told = Told()
        self._ledger = MoveDiffer()
        self._evidence: RoundEvidence | None = None
        self._opening: Opening | None = None
        self._inference: Inference | None = None
        self._thought_t = self._changed_t = -math.inf
        self._news = self._accusing = False
        self._accused: dict[tuple[Card | None, Pile | None], float] = {}
        """Since when each card has been thought not to fit."""
        self._last_look: Look | None = None
        self._looked_again: list[SecondLook] = []

    @property
    def following(self) -> bool:
        return self._evidence is not None

    @property
    def under_way(self) -> bool:
        """Whether a card has been put on a centre pile."""
        return bool(self._ledger.moves)

    @property
    def round_over(self) -> bool:
        return self._inference is not None and self._inference.ending is not None

    @property
    def moves(self) -> Sequence[Move]:
        """This round's, as they stand in the log."""
        return self._ledger.moves

    def spots(self) -> dict[Pile, Point]:
        return {pile: self._evidence.centre.spot(pile) for pile in Pile} if self._evidence else {}

    def showing(self, seat: Seat) -> list[Card]:
        """The top cards of a layout, from left to right."""
        return self._inference.layouts[seat].showing() if self._inference else []

    def observe(self, observation: Observation) -> list[Draft]:
        match observation:
            case TableFound():
                drafts = self.end()
                self.begin(observation.row_y, observation.t)
                return drafts
            case Look():
                return self.see(observation)
            case Rereading():
                return self.see_again(observation.readings)
            case TableLost():
                return self.end()

    def begin(self, row_y: float, t: float) -> None:
        """The layouts lie at y = ±`row_y`. Any round being followed must have been ended."""
        self._evidence = RoundEvidence(row_y, t)
        self._inference, self._last_look, self._looked_again = None, None, []
        self._open()

    def see(self, look: Look) -> list[Draft]:
        if self._evidence is None:
            return []
        self._news |= self._evidence.see(look)
        last, self._last_look = self._last_look, look
        if (
            last is None
            or last.occlusion is not look.occlusion
            or last.detections != look.detections
        ):
            self._changed_t = look.t
        if self._evidence.gathered:
            return self.end()
        urgent = self._accusing or (self._inference is not None and self._inference.suspicious())
        wait_s = _TWICE_S if urgent else _THINK_SOON_S if self._news else _THINK_EVERY_S
        due = look.t - self._thought_t >= wait_s
        return self._think() if due and look.t - self._changed_t < _THINK_AFTER_CHANGE_S else []

    def end(self) -> list[Draft]:
        """Settle this round's moves for good: its piles are gone, or the camera is."""
        drafts = self._think(last=True)
        if self._evidence is not None:
            overruled = {move.id for move in self._told.overruled}
            own = (move for move in self._ledger.moves if move.id not in overruled)
            self._earlier += [*own, *self._told.moves]
        self._evidence, self._inference, self._ledger, self._told = None, None, MoveDiffer(), Told()
        return drafts

    def wanted(self) -> SecondLook | None:
        """Frames worth reading again: those just before a card that does not fit, or was missed."""
        if self._inference is None or self._evidence is None:
            return None
        for pile, start_t, end_t, urgent in self._inference.piles.unclear():
            spot = self._evidence.centre.spot(pile)
            near = (each for each in self._looked_again if math.dist(each.xy, spot) < 0.5)
            asked = (each for each in near if each.urgent or not urgent)
            if 0 <= self._evidence.now - end_t < 2 and not any(
                each.end_t >= end_t for each in asked
            ):
                start_t = max(start_t, end_t - _LONGEST_SECOND_LOOK_S)
                self._looked_again.append(SecondLook(spot, start_t, end_t + 0.05, urgent))
                return self._looked_again[-1]
        return None

    def see_again(self, readings: Sequence[tuple[float, Detection]]) -> list[Draft]:
        """The answer to `wanted`, in time order."""
        if self._evidence is None:
            return []
        for t, detection in readings:
            self._evidence.stays.see_again(t, detection)
        return self._think()

    def corrected(self, header: Header, entries: Sequence[Entry]) -> None:
        """People's word outranks the camera's, and explains what follows it."""
        self._header, self._bookmark = header, None
        start_t = self._evidence.start_t if self._evidence else math.inf
        held = standing(entries)
        theirs = [step_of(e) for e in held if e.author is Author.PERSON and e.t >= start_t]
        camera = {entry.move_id for entry in held if entry.author is Author.CAMERA}
        logged = {entry.move_id for entry in entries}
        self._earlier = [step_of(entry) for entry in held if entry.t < start_t]
        self._earlier += [step for step in theirs if isinstance(step, Note)]
        self._told = Told(
            [step for step in theirs if isinstance(step, Move)],
            [move for move in self._ledger.moves if move.id in logged - camera],
        )
        self._changed_t = self._evidence.now if self._evidence else -math.inf
        self._open()

    def _open(self) -> None:
        if self._evidence is None:
            return
        start_t = self._evidence.start_t
        before = [step for step in self._earlier if step.t < start_t]
        later = [step for step in self._earlier if step.t >= start_t]
        cards = self._header.setup.get("start_cards")
        state = state_of(before, self._header.rules, cards, self._bookmark)
        self._bookmark, self._earlier = state.start_again, state.unsettled + later
        changes = [s.data for s in self._earlier if isinstance(s, Note) and s.type == "rule"]
        rules = asdict(self._bookmark.rules) | {c["name"]: c["value"] for c in changes}
        self._opening = Opening(
            rules=Rules.parse(rules),
            left={seat: count.best for seat, count in state.left.items()},
            reserve={seat: count.best for seat, count in state.reserve.items()},
            counted=all(count.spread <= 2 for count in state.left.values()),
            fresh_deal=state.phase is not Phase.PLAYING,
        )

    def _think(self, *, last: bool = False) -> list[Draft]:
        if self._evidence is None or self._opening is None:
            return []
        self._thought_t = self._evidence.now
        self._inference = Inference(self._evidence, self._opening, self._told)
        moves = [
            replace(move, shout=self._heard_shout(move.t)) if move.act is Act.SLAP else move
            for move in Account(self._inference).moves()
            if not self._told.covers(move)
        ]
        now = self._evidence.now
        self._accused = {
            key: self._accused.get(key, now) for key in self._inference.piles.accused()
        }
        new = {key for key, t in self._accused.items() if now - t < _TWICE_S and not last}
        self._news, self._accusing = False, bool(new)
        moves = [
            replace(move, doubt="it has only just been seen")
            if move.act is Act.PLAY and (move.card, move.pile) in new
            else move
            for move in moves
        ]
        return self._ledger.update(moves, {move.id for move in self._told.overruled})
