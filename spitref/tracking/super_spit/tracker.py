"""One hand after another: looks in, new, revised and retracted log entries out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from spitref.referee.cards import Card
from spitref.referee.log import Author, Draft, Entry, Header, standing
from spitref.referee.super_spit.evening import Evening
from spitref.referee.super_spit.hand import Stage
from spitref.referee.super_spit.moves import Act
from spitref.tracking.report import differences
from spitref.tracking.super_spit.hand import FollowedHand
from spitref.tracking.super_spit.looks import Arrivals, Look, Point, Resting
from spitref.tracking.super_spit.seating import COMMON, Seating

_UNDER_WAY = (Stage.DEALING, Stage.BETTING)


class Tracker:
    def __init__(self, header: Header) -> None:
        self.hand: FollowedHand | None = None
        """The hand on the table."""
        self.expected: Sequence[str] = ()
        """The seats that the next or present hand should have, if anybody has said."""
        self._last: FollowedHand | None = None
        self._cleared_at = 0.0
        self._arrivals, self._seating = Arrivals(), Seating()
        self._logged: list[Draft] = []
        self._places: dict[str, Point] = {}
        self._next_number = 1
        self._tapped: dict[int, dict[str, list[Card]]] = {}
        self._struck: set[str] = set()
        self.corrected(header, [])

    def see(self, look: Look) -> list[Draft]:
        cards = self._arrivals.steady(look)
        if self.hand is None:
            self._begin(look, [resting for resting in cards if resting.since >= self._cleared_at])
        if (hand := self.hand) is None:
            return []
        hand.tapped, hand.struck = self._tapped.get(hand.number, {}), self._struck
        hand.follow(look, cards)
        if not all(row.seat for row in hand.rows):
            self._seat(hand, look.size_wh)
        drafts = self._news(hand)
        if hand.is_cleared(look.t):
            self._seating.places |= self._places
            self.hand, self._last, self._cleared_at = None, hand, look.t
        return drafts

    def corrected(self, header: Header, entries: Sequence[Entry]) -> None:
        evening = Evening(header, entries)
        last = evening.last_hand
        self.expected = (
            list(last.names) if last and last.stage in _UNDER_WAY else evening.able_to_play
        )
        self._next_number = (
            max([0, *evening.hands, *(h.number for h in (self.hand, self._last) if h)]) + 1
        )
        if last and last.stage in _UNDER_WAY and not any(move.by_camera for move in last.moves):
            # The dealer has opened the hand that is about to be seen.
            self._next_number = last.number
        self._struck = {e.move_id for e in entries if e.author is Author.PERSON} - {
            entry.move_id for entry in standing(entries)
        }
        seen = {entry.move_id for entry in entries if entry.author is Author.CAMERA}
        self._tapped = defaultdict(lambda: defaultdict(list))
        for hand in evening.hands.values():
            for move in hand.moves:
                if move.act in (Act.UP, Act.COMMON) and move.card and move.id not in seen:
                    self._tapped[hand.number][move.player or COMMON].append(move.card)
        if not self._seating.places and not self._places:
            for entry in evening.standing:
                places = entry.data.get("places", {}) if entry.type == Act.DEAL else {}
                self._seating.places |= {seat: (x, y) for seat, (x, y) in places.items()}

    def rescale(self, factor: float) -> None:
        """Between hands a card was measured anew, so all places are `factor` times as far."""
        self._arrivals.rescale(factor)

    def place_seats(self, places: Mapping[str, Point]) -> None:
        """Where the seats and the middle are, as fractions of the picture; none starts afresh."""
        self._seating.common_place = places.get(COMMON)
        self._seating.places = {seat: xy for seat, xy in places.items() if seat != COMMON}
        for row in self.hand.rows if self.hand else ():
            row.seat = ""

    def _begin(self, look: Look, cards: Sequence[Resting]) -> None:
        if self._last and self._last.is_back(cards):
            self.hand = self._last
        elif deal := self._seating.find_deal(look, cards):
            self.hand, self._logged = FollowedHand(self._next_number, deal), []
            self._next_number += 1

    def _seat(self, hand: FollowedHand, size_wh: Point) -> None:
        firsts = [row.first for row in hand.rows]
        seats = self._seating.number(firsts, hand.common[0].xy, size_wh, self.expected)
        self._places = {}
        for row, seat in zip(hand.rows, seats, strict=True):
            row.seat = seat
            x, y = row.first.seen.xy
            self._places[seat] = round(x / size_wh[0], 3), round(y / size_wh[1], 3)

    def _news(self, hand: FollowedHand) -> list[Draft]:
        now = []
        for move in sorted(hand.moves(), key=lambda move: move.t):
            # With the places in the log, the seats keep their numbers after an interruption.
            data = move.as_data() | ({"places": self._places} if move.act is Act.DEAL else {})
            now.append(Draft(move_id=move.id, type=move.act, t=round(move.t, 3), data=data))
        logged, self._logged = self._logged, now
        return differences(logged, now)
