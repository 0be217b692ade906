"""Watches a table of Super Spit."""

import math
from collections.abc import Mapping, Sequence
from statistics import median

from spitref.app.games.super_spit.survey import Survey
from spitref.app.games.watcher import Mark, Outline, Recall, View, ViewStatus
from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.referee.log import Draft, Entry, Header
from spitref.referee.super_spit.rules import SEATS
from spitref.tracking.super_spit.looks import Point, centre
from spitref.tracking.super_spit.seating import COMMON
from spitref.tracking.super_spit.tracker import Tracker
from spitref.vision.cards.mirrors import EitherWay
from spitref.vision.cards.reader import CardReader
from spitref.vision.hands import HandFinder

_LOOK_EVERY_S, _SPARING_EVERY_S = 0.19, 0.39
"""Five looks a second: cards lie for seconds in this game."""
_CARDS_DOWN_THE_PICTURE = 9
"""A guess that holds until a card has been measured."""
_SIZE_SLACK = 0.15
_CARDS_TO_MEASURE = 3
_LEGIBLE_PX = 70
"""Below this, cards are misread too often to accuse anybody of a misdeal."""
_ZONE_MARGIN = 0.6
"""In card lengths, around the centres of a row's cards."""
_ZONES = {COMMON: COMMON} | {f"seat {seat}": seat for seat in SEATS}


class SuperSpitWatcher:
    """A `Watcher`."""

    def __init__(self, header: Header, reader: CardReader, _recall: Recall) -> None:
        self._reader, self._finder = EitherWay(reader), HandFinder()
        self._tracker = Tracker(header)
        self._survey: Survey | None = None
        self._card_px: float | None = None
        self._looked_at = -math.inf
        self._every_s = _LOOK_EVERY_S

    def watch(self, seen: Frame | Sound | Gap) -> list[Draft]:
        if not isinstance(seen, Frame) or 0 <= seen.t - self._looked_at < self._every_s:
            return []
        self._looked_at = seen.t
        survey = self._survey_for(seen)
        sizing = self._tracker.hand is None and len(survey.cards) < _CARDS_TO_MEASURE
        look = survey.look(seen, any_size=sizing)
        if survey.cards:
            self._card_px = median(card.length_px for card in survey.cards)
        return [] if self._too_small() else self._tracker.see(look)

    def finish(self) -> list[Draft]:
        """Moves are logged as soon as they are believed, so none is waiting."""
        return []

    def take_observations(self) -> tuple[()]:
        """None: its tracker takes looks of another kind, which have no stored form."""
        return ()

    def view(self) -> View:
        survey, hand = self._survey, self._tracker.hand
        if survey is None:
            return View()
        rows = hand.rows if hand else []
        zones = {f"seat {row.seat}": _around(row.places, survey) for row in rows}
        if hand:
            zones[COMMON] = _around([placed.xy for placed in hand.common], survey)
        width, height = survey.size_wh
        sight, message = self._sight()
        return View(
            sight=sight,
            message=message,
            zones=zones,
            marks=[
                Mark(str(c.card), tuple((x / width, y / height) for x, y in c.corners.tolist()))
                for c in survey.cards
            ],
            card_length_px=self._card_px,
            cards_seen=self._card_px is not None,
            face_up={row.seat: [str(p.card) for p in row.cards if p.shows] for row in rows},
        )

    def corrected(self, header: Header, entries: Sequence[Entry]) -> None:
        self._tracker.corrected(header, entries)

    def move_zones(self, zones: Mapping[str, Outline]) -> None:
        known = {_ZONES[name]: centre(outline) for name, outline in zones.items() if name in _ZONES}
        self._tracker.place_seats(known)

    def economise(self, on: bool) -> None:
        self._every_s = _SPARING_EVERY_S if on else _LOOK_EVERY_S

    def _survey_for(self, frame: Frame) -> Survey:
        """The scale is put right between hands only, as a hand's places are measured in it."""
        survey = self._survey
        if survey is None or survey.size_wh != frame.size_wh:
            card_px = min(frame.size_wh) / _CARDS_DOWN_THE_PICTURE
            if survey:
                card_px = survey.card_px * frame.size_wh[0] / survey.size_wh[0]
            survey = Survey(self._reader, self._finder, frame.size_wh, card_px)
        elif self._card_px and self._tracker.hand is None:
            factor = survey.card_px / self._card_px
            if abs(factor - 1) > _SIZE_SLACK:
                survey = survey.rescaled(self._card_px)
                self._tracker.rescale(factor)
        self._survey = survey
        return survey

    def _too_small(self) -> bool:
        return self._card_px is not None and self._card_px < _LEGIBLE_PX

    def _sight(self) -> tuple[ViewStatus, str]:
        hand, expected = self._tracker.hand, len(self._tracker.expected)
        if self._too_small():
            remedy = "Move the camera closer, or tap the cards in."
            return ViewStatus.POOR, f"The cards are too small to read. {remedy}"
        if hand is None:
            return ViewStatus.SEARCHING, "Waiting for a deal, with the spit card in the middle."
        players = len(hand.rows)
        if expected not in (0, players):
            return ViewStatus.WATCHING, f"The camera sees {players} players, not {expected}."
        return ViewStatus.WATCHING, f"Following {players} players."


def _around(places: Sequence[Point], survey: Survey) -> Outline:
    width, height = (side / survey.card_px for side in survey.size_wh)
    xs, ys = zip(*places, strict=True)
    left, right = (min(xs) - _ZONE_MARGIN) / width, (max(xs) + _ZONE_MARGIN) / width
    top, bottom = (min(ys) - _ZONE_MARGIN) / height, (max(ys) + _ZONE_MARGIN) / height
    return (left, top), (right, top), (right, bottom), (left, bottom)
