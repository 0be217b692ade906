"""Tells the best history as moves for the log, with a doubt on each foul that is not sure."""

import math
from typing import Generic

from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Pile
from spitref.tracking.centre.doubts import Doubts
from spitref.tracking.centre.events import Event, events_of
from spitref.tracking.centre.margins import Histories
from spitref.tracking.centre.steps import P, Step
from spitref.tracking.evidence import Episode
from spitref.tracking.search import History

_SHOWN_S = 0.15
"""No card is announced on less than this, since one in the air may look as if it lay."""
_UNSURE_S = 1.2
"""A query waits this long for the hand to leave the card, or for the other flip."""
_RACED_S = 0.5
"""A card withdrawn this close to the opponent's landing lost a race; any other only hovered."""
_PLAINLY_READ = 0.85


class Account(Generic[P]):
    def __init__(self, histories: Histories[P], history: History[P, Step], now: float) -> None:
        """With `now` infinite, nothing waits for more evidence."""
        self.events, self._now = events_of(histories.search, history), now
        self.at_piles = [event for event in self.events if isinstance(event.moment, Episode)]
        self._doubts = self._doubts_in(histories)
        self.untold_t = -math.inf
        """When the episodes begin that have not been told."""
        self.held_t = math.inf
        """When the first move was made that waits for more evidence."""

    @property
    def is_whole(self) -> bool:
        """Whether the last card has lain long enough for nothing to be waited for."""
        return not self.events or self._now - self.events[-1].moment.t > 2 * _UNSURE_S

    def moves(self) -> list[Move]:
        moves: list[Move] = []
        held: set[Pile] = set()
        for number, event in enumerate(self.at_piles):
            if not self._worth_telling(event):
                continue
            doubt = self._doubts.about(number, event)
            wait_s = self._wait_s(event, doubt)
            if event.action.pile in held or self._now - event.episode.shown_t < wait_s:
                held.add(event.action.pile)
                self.held_t = min(self.held_t, event.action.t)
            else:
                moves.append(_move(event, doubt))
                self.untold_t = self.untold_t if held else math.nextafter(event.episode.t, math.inf)
        return sorted(moves, key=lambda move: move.t)

    def _doubts_in(self, histories: Histories[P]) -> Doubts[P]:
        return Doubts(self.at_piles, histories, self._now)

    def _wait_s(self, event: Event[P], doubt: str | None) -> float:
        return _UNSURE_S if doubt else _SHOWN_S

    def _worth_telling(self, event: Event[P]) -> bool:
        action, before = event.action, event.before
        if action.act is Act.WITHDRAW:
            seen = event.episode.card.seen if event.episode.card else 0.0
            return (
                seen > 1
                and bool(before.stack(action.pile))
                and any(
                    other.act is Act.PLAY
                    and other.pile is action.pile
                    and other.seat is not action.seat
                    and other.card != action.card
                    and abs(other.t - action.t) < _RACED_S
                    for other in (each.action for each in self.events)
                )
            )
        return True


def _move(event: Event[P], doubt: str | None) -> Move:
    act, pile, seat, card, t, origin, _ = event.action
    rank_p = card_p = 1.0
    if card and event.episode.card and act is not Act.TAKE_BACK:
        rank_p, card_p = event.episode.card.says(card)
        card_p *= 1 - event.episode.suit_slip
    return Move(
        t=round(t, 3),
        act=act,
        player=seat,
        card=card,
        pile=pile,
        origin=origin,
        doubt=doubt,
        rank_sure=rank_p >= _PLAINLY_READ,
        suit_sure=card_p >= _PLAINLY_READ,
    )
