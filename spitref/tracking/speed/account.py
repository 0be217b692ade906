"""Tells the best history of Speed as moves for the log."""

from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action
from spitref.referee.seats import Pile, Seat
from spitref.referee.speed.position import Position
from spitref.tracking.centre.account import Account
from spitref.tracking.centre.events import Event

_WINNING_S = 0.6
"""A last card waits this long, since a win is not lightly taken back."""
_PLAYS_THAT_MAKE_A_GAME = 3
"""Cards that merely lie face up, or are being cleared away, are no game."""


class SpeedAccount(Account[Position]):
    @property
    def shows_a_game(self) -> bool:
        """Both piles were seen to be turned up, or cards are being played on them."""
        flips = (e for e in self.events if e.action.act is Act.FLIP and e.episode.unseen_s < 1)
        plays = (e for e in self.events if e.action.act is Act.PLAY and e.action.card)
        fitting = sum(e.before.accepts(e.action.pile, e.action.card) for e in plays)
        turned_up = {e.action.pile for e in flips if e.action.card}
        return len(turned_up) == len(Pile) or fitting >= _PLAYS_THAT_MAKE_A_GAME

    @property
    def miscounts(self) -> list[Action]:
        """Plays that seemed to be a last card, and were not."""
        events = (each for each in self.events if each.before.disproves_end(each.action))
        return [event.before.out for event in events if event.before.out]

    def latest_play(self, seat: Seat) -> Action | None:
        plays = (e.action for e in reversed(self.events) if e.action.act is Act.PLAY)
        return next((play for play in plays if play.seat is seat), None)

    def _wait_s(self, event: Event[Position], doubt: str | None) -> float:
        dealt = event.before.rules.cards_each
        near = dealt != "any" and max(event.before.played) >= dealt - 1
        wins = near and event.before.after(event.action).out == event.action
        return _WINNING_S if wins and not doubt else super()._wait_s(event, doubt)

    def _worth_telling(self, event: Event[Position]) -> bool:
        """Cards thrown in after the end are no fouls."""
        action, before = event.action, event.before
        thrown_in = before.over and not (before.disproves_end(action) or before.is_legal(action))
        return not thrown_in and super()._worth_telling(event)
