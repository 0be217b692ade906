"""A game of Speed at one moment: what hands can do to it, and what the rules allow."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action, CentrePosition
from spitref.referee.centre.timeline import PHOTO_FINISH_S
from spitref.referee.seats import Pile, Seat
from spitref.referee.speed.match import Round
from spitref.referee.speed.rules import FLIPS_DEALT, Rules


@dataclass(frozen=True, slots=True)
class Position(CentrePosition):
    rules: Rules = field(compare=False)
    played: tuple[int, int] = (0, 0)
    """By the top player and by the bottom one."""
    flips: int = field(default=0, compare=False)
    out: Action | None = None
    """The play that was someone's last card."""

    @classmethod
    def of_round(cls, round_: Round, rules: Rules) -> "Position":
        """As the log has it."""
        position = cls(rules)
        for pile, centre in round_.piles.items():
            for move in centre.moves:
                position = position.after(Action(move.act, pile, move.player, move.card, move.t))
        if (dealt := rules.cards_each) != "any":
            top, bottom = (dealt - round_.left[seat].best for seat in Seat)
            position = replace(position, played=(top, bottom))
        return replace(position, unanswered=None, out=None)

    @property
    def over(self) -> bool:
        return self.out is not None

    @property
    def cards_return(self) -> bool:
        """Once the side piles are spent, new ones are made from the centre piles."""
        return self.flips >= 2 * FLIPS_DEALT

    def possible_actions(self, pile: Pile, card: Card | None, t: float) -> Iterator[Action]:
        for seat in Seat:
            yield Action(Act.FLIP, pile, seat, card, t)
            if self.stack(pile):
                yield Action(Act.PLAY, pile, seat, card, t)

    def disproves_end(self, action: Action) -> bool:
        """Whether play goes on after a last card, which then was none: a count was one too high."""
        if self.out is None or action.act not in (Act.FLIP, Act.PLAY):
            return False
        return action.seat is self.out.seat or action.t - self.out.t > PHOTO_FINISH_S

    def after(self, action: Action) -> "Position":
        act, seat, stack = action.act, action.seat, self.stack(action.pile)
        if act is Act.WITHDRAW:
            return self
        (top, bottom), out = self.played, self.out
        if out and self.disproves_end(action):
            top, bottom = top - (out.seat is Seat.TOP), bottom - (out.seat is Seat.BOTTOM)
            out = None
        spent = (act is Act.PLAY) - (act is Act.TAKE_BACK)
        played = top + spent * (seat is Seat.TOP), bottom + spent * (seat is Seat.BOTTOM)
        if act is Act.PLAY and not out and played[seat is Seat.BOTTOM] == self.rules.cards_each:
            out = action
        if act is Act.TAKE_BACK and stack and out == stack[0].action:
            out = None
        flips = self.flips + (act is Act.FLIP)
        return Position(self.rules, *self._piles_after(action), played, flips, out)
