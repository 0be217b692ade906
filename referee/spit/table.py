"""Where the cards are in one round, as far as the log tells."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from spitref.referee.cards import Card
from spitref.referee.centre.counts import Count
from spitref.referee.centre.moves import Move
from spitref.referee.centre.table import Centre, CentreRound
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules, fits, layout_size


class Phase(StrEnum):
    DEALING = "dealing"
    PLAYING = "playing"
    CHOOSING = "choosing"
    """A stalemate: the smaller layout has yet to choose a pile."""
    OVER = "over"


@dataclass
class Side:
    """One player's cards."""

    start: Count
    left: Count
    """In the layout and the hand."""
    reserve: Count
    pile: Pile | None = None
    dealt: bool = False
    flips: int = 0
    closed_since: Move | None = None
    """The opponent's lone flip, once there has been one."""
    picked_up: bool = False
    showing: list[list[Card]] = field(default_factory=list)
    """The face-up cards known in each layout pile, top card last."""

    @classmethod
    def holding(cls, cards: Count, layout_piles: int) -> "Side":
        dealt = layout_size(layout_piles)
        return cls(cards, cards.within(0, dealt), cards.plus(-dealt))

    def lift(self, card: Card | None) -> None:
        """Take a card out of those known to show. An unseen one could be any of them."""
        rest = ([c for c in stack if c != card] for stack in self.showing if card)
        self.showing = [stack for stack in rest if stack]

    def playable(self) -> list[Card]:
        if self.picked_up:
            return [card for stack in self.showing for card in stack]
        return [stack[-1] for stack in self.showing]

    def all_known(self, layout_piles: int) -> bool:
        """Whether `playable` is everything that this player could play."""
        if self.left.exact and sum(map(len, self.showing)) == self.left.best:
            return True
        return not self.picked_up and len(self.showing) == layout_piles


@dataclass
class Round(CentreRound):
    number: int
    sides: dict[Seat, Side]
    layout_piles: int
    """As the rule stood when this round was dealt."""
    phase: Phase = Phase.DEALING
    begun: bool = False
    """False from the previous round's end until this one's cards are dealt."""
    cleared: bool = False
    """The previous round's piles are known to be gone."""
    early_slap: Move | None = None
    """The slap that ends the round after all if the piles are gathered next."""
    turned_over_at: float | None = None
    break_began_at: float | None = None
    """When the last gap in this round began."""
    estimated: bool = False
    """Whether the camera says what it missed, so that a card found on top loses no count."""
    claimant: Seat | None = None
    """Whose slap the camera took for the last, so that a count alone cannot accuse them."""
    count_lost_at: float | None = None
    """When a break ended that may have hidden the end of a round."""
    counted: Mapping[tuple[str, str], tuple[float, int]] = field(default_factory=dict)
    """When people last counted each thing, such as ("left", "top"), and what they made it."""
    missed: list[tuple[float, Seat, Card, Pile]] = field(default_factory=list)

    @classmethod
    def dealt_from(cls, number: int, cards: Mapping[Seat, Count], rules: Rules) -> "Round":
        sides = {seat: Side.holding(cards[seat], rules.layout_piles) for seat in Seat}
        return cls(number, sides, rules.layout_piles, begun=number == 1, cleared=number == 1)

    @property
    def layout_size(self) -> int:
        return layout_size(self.layout_piles)

    def deal_again(self, cards: Mapping[Seat, Count]) -> None:
        """Before the first flip: the layouts were dealt from these holdings after all."""
        for seat, side in self.sides.items():
            fresh = Side.holding(cards[seat], self.layout_piles)
            side.start, side.left, side.reserve = fresh.start, fresh.left, fresh.reserve

    @property
    def unseen(self) -> str | None:
        """The doubt that hangs over any ruling on the whole round so far."""
        return None if self.unseen_until is None else "part of the round was not seen"

    def before_flips(self) -> "Round":
        """A separate copy of a round in which no card has been flipped."""
        return replace(
            self,
            sides={
                seat: replace(side, showing=[list(stack) for stack in side.showing])
                for seat, side in self.sides.items()
            },
            piles={pile: Centre(c.moves.copy(), c.size) for pile, c in self.piles.items()},
            missed=list(self.missed),
            flips_owed=self.flips_owed.copy(),
            queried=set(self.queried),
        )

    def owner(self, pile: Pile) -> Seat | None:
        return next((seat for seat in Seat if self.sides[seat].pile is pile), None)

    def is_closed(self, pile: Pile, seat: Seat, rules: Rules) -> bool:
        side = self.sides[seat]
        return rules.spent_pile == "closed" and side.closed_since is not None and side.pile is pile

    def possible_play(self, seat: Seat, rules: Rules) -> tuple[Card, Pile] | None:
        """A play that `seat` is known to have."""
        for pile, centre in self.piles.items():
            top = centre.top
            if top and top.card and top.rank_sure and not self.is_closed(pile, seat, rules):
                for card in self.sides[seat].playable():
                    if fits(card, top.card, rules):
                        return card, pile
        return None

    def stuck(self, rules: Rules) -> bool | None:
        """Whether neither player can play; None if that depends on cards not seen."""
        if self.phase is not Phase.PLAYING or self.unanswered_flip:
            return None
        if any(self.possible_play(seat, rules) for seat in Seat):
            return False
        tops_known = all(c.top is None or c.top.card for c in self.piles.values())
        sides_known = all(
            side.left.low > 0 and side.all_known(self.layout_piles) for side in self.sides.values()
        )
        return True if tops_known and sides_known else None

    def unsettle(self, plays: int, flips: int) -> None:
        """Each player may have made this many moves that are not in the log."""
        for side in self.sides.values():
            side.left = side.left.widened(fewer=plays)
            side.reserve = side.reserve.widened(fewer=flips)
        for centre in self.piles.values():
            centre.size = centre.size.widened(more=2 * plays + flips)
