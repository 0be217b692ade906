"""The cards of one hand as they are dealt, and what is wrong with the deal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from spitref.referee.cards import DECK, Card
from spitref.referee.super_spit.flags import Flag, Kind
from spitref.referee.super_spit.moves import Face, Move
from spitref.referee.super_spit.rankings import HAND_SIZE
from spitref.referee.super_spit.rules import COMMON_CARDS, UP_CARDS

_SAME_STREET_S = 3.0
"""Two cards to one player within this time had no betting between them."""
_ORDINALS = ("first", "second", "third")


@dataclass(frozen=True)
class Dealt:
    """A card, and the move that put it where it is."""

    card: Card
    move: Move


@dataclass(frozen=True)
class Pair:
    """The first pair to show, which brings the second common card after `street`."""

    player: str
    cards: tuple[Dealt, Dealt]
    street: int


class Dealing:
    """Takes the moves in time order. Streets are numbered by their up card, 1 to 3.

    A table need not enter its up cards; without them nothing is said about the deal.
    """

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self.live = list(names)
        self.up: dict[str, list[Dealt]] = {seat: [] for seat in names}
        self.common: list[Dealt] = []
        self.shown: dict[str, Move] = {}
        self.replaced: dict[str, Move] = {}
        self.kept: set[str] = set()
        self.discards: list[Dealt] = []
        self.pair: Pair | None = None
        self.due: Move | None = None
        """The move after which the second common card fell due."""
        self.all_dealt = False
        self.flags: list[Flag] = []
        self._spare: list[Dealt] = []
        self._skipped: set[str] = set()
        self._folded_with: dict[str, int] = {}

    @property
    def street(self) -> int:
        return min(UP_CARDS, max(len(cards) for cards in self.up.values()))

    @property
    def awaits_common(self) -> bool:
        return self.due is not None and len(self.common) < COMMON_CARDS and len(self.live) > 1

    def has_street(self, street: int) -> bool:
        """Whether everybody still in has this street's card."""
        return all(len(self.up[seat]) >= street for seat in self.live)

    def cards_of(self, seat: str) -> list[Dealt]:
        """As much of a player's own five as is known."""
        show = self.shown.get(seat)
        shown = [Dealt(card, show) for card in show.cards] if show else []
        return shown if len(shown) >= HAND_SIZE else self.up[seat] + shown

    def deal_up(self, dealt: Dealt) -> None:
        seat, cards = dealt.move.player, self.up[dealt.move.player]
        if any(d.card == dealt.card and d.move.by_camera != dealt.move.by_camera for d in cards):
            return  # Tapped in and also seen.
        cards.append(dealt)
        if len(cards) > UP_CARDS:
            self._extra(dealt.move, f"{self._names[seat]} has more than three up cards")
            return
        self._check_turn(dealt, len(cards))
        if len(self.common) == COMMON_CARDS and self.pair and len(cards) <= self.pair.street:
            if seat not in self._skipped:
                late = f"{self._names[seat]} had yet to get this street's card"
                self._early(late, sure=False)
        else:
            self._look_for_pair(seat)
        self._call_if_due(dealt.move)

    def deal_common(self, dealt: Dealt) -> None:
        move = dealt.move
        if len(self.common) == COMMON_CARDS:
            self._spare.append(dealt)
            reason = f"{dealt.card.pretty} is a third spit card: there are never more than two"
            self._flag(Flag(Kind.THIRD_COMMON, move, reason, not move.doubt, card=dealt.card))
            return
        self.common.append(dealt)
        if len(self.common) == 1:
            for seat in self.live:
                self._look_for_pair(seat)
            self._call_if_due(move)
        elif self.street and self.pair is None:
            self._early("no pair shows", sure=self.has_street(self.street) and self._all_clear())
        elif self.street == 1:
            self._early("a pair on the first street waits for the second up cards", not move.doubt)

    def fold(self, move: Move) -> None:
        self.live.remove(move.player)
        known = len(self.up[move.player])
        if move.by_camera and 0 < known < self.street and self.has_street(self.street):
            # Everybody else had this street's card while they were still in.
            self._skip(move, move.player)
        last_down = self.all_dealt or not known or known >= UP_CARDS
        self._folded_with[move.player] = HAND_SIZE if last_down else known + 1
        if len(self.live) > 1:
            self._call_if_due(move)

    def replace(self, move: Move) -> None:
        seat, name = move.player, self._names[move.player]
        self.move_on(move, UP_CARDS + 1)
        if seat in self.replaced:
            self._extra(move, f"{name} replaced a second card")
        self.replaced[seat] = move
        cards = self.up[seat]
        place = next((i for i, dealt in enumerate(cards) if dealt.card == move.old), len(cards))
        self.discards += cards[place : place + 1]
        cards[place : place + 1] = [Dealt(move.card, move)] if move.card else []
        if move.got is Face.DOWN and move.gave is Face.UP:
            reason = f"{name} gave an up card and got a down card"
        elif move.got is Face.UP and move.gave is Face.DOWN:
            reason = f"{name} gave a down card and got an up card"
        else:
            return
        self._flag(Flag(Kind.SWAPPED_CARD, move, reason, not move.by_camera, seat, move.old))

    def show(self, move: Move) -> None:
        self.move_on(move, UP_CARDS + 1)
        held = self.shown.get(move.player)
        if held is None or held.by_camera or not move.by_camera:
            self.shown[move.player] = move

    def move_on(self, move: Move, street: int) -> None:
        """`move` shows that play has reached `street`, so those before it should be complete."""
        if self.all_dealt:
            return
        self.all_dealt = street > UP_CARDS
        # Nobody is accused of a misdeal for having tapped in only some of the cards.
        for seat in self.live if self.street and (move.by_camera or not self.all_dealt) else ():
            if len(self.up[seat]) < street - 1:
                self._skip(move, seat)
        self.expect_common(move, street - 1)

    def _skip(self, move: Move, seat: str) -> None:
        if seat not in self._skipped:
            self._skipped.add(seat)
            reason = f"{self._names[seat]} got no {_ORDINALS[len(self.up[seat])]} up card"
            self._flag(Flag(Kind.SKIPPED_CARD, move, reason, False, seat))

    def expect_common(self, move: Move, street: int) -> None:
        """By `move`, the common cards that belong to `street` should have been dealt."""
        if any(flag.kind is Kind.MISSING_COMMON for flag in self.flags) or not self.street:
            return
        if street and not self.common:
            reason = "The first spit card was not dealt"
            self._flag(Flag(Kind.MISSING_COMMON, move, reason, sure=False))
        elif self.pair and self.pair.street <= street and len(self.common) < COMMON_CARDS:
            self.due = self.due or move
            reason = f"Play went on without the second spit card: {self.pair_in_words()}"
            sure = not any(dealt.move.doubt for dealt in self.pair.cards)
            self._flag(Flag(Kind.MISSING_COMMON, move, reason, sure))

    def pair_in_words(self) -> str:
        if self.pair is None:
            return "no pair shows"
        first, second = self.pair.cards
        name = self._names[self.pair.player]
        if first in self.common:
            return f"{name}'s {second.card.pretty} pairs the spit card"
        return f"{name} shows {first.card.pretty} and {second.card.pretty}"

    def close(self) -> None:
        """Look over all the cards once the moves have been taken."""
        if self.due and self.shown:
            self.expect_common(self.due, UP_CARDS)
        for seat, show in self.shown.items():
            if (count := len(self.cards_of(seat))) > HAND_SIZE:
                self._extra(show, f"{self._names[seat]} has {count} cards, not five")
            elif count == HAND_SIZE and not show.by_camera:
                # The camera had missed the card.
                missed = Kind.SKIPPED_CARD, seat
                self.flags = [flag for flag in self.flags if (flag.kind, flag.player) != missed]
        places = [(dealt, "a spit card", False) for dealt in self.common + self._spare]
        places += [(dealt, "discarded", True) for dealt in self.discards]
        for seat, name in self._names.items():
            places += [(d, f"{name}'s", seat not in self.live) for d in self.cards_of(seat)]
        self._find_duplicates(sorted(places, key=lambda place: place[0].move.t))

    def _find_duplicates(self, places: Sequence[tuple[Dealt, str, bool]]) -> None:
        reshuffled = self._most_cards_used() > len(DECK)
        first: dict[Card, tuple[str, bool]] = {}
        for dealt, holder, mucked in places:
            move, card = dealt.move, dealt.card
            earlier = first.get(card)
            drawn_late = move.gave is not None or bool(move.cards)
            if earlier and not (earlier[1] and reshuffled and drawn_late):
                where = f"{holder} twice" if holder == earlier[0] else f"{earlier[0]} and {holder}"
                reason = f"{card.pretty} is a duplicate: it is {where}"
                self._flag(
                    Flag(Kind.DUPLICATE_CARD, move, reason, False, move.player or None, card)
                )
            first[card] = holder, mucked

    def _most_cards_used(self) -> int:
        """Down cards are replaced unseen, so anybody who is not known to have kept may have."""
        held = [self._folded_with.get(seat, HAND_SIZE) for seat in self._names]
        may_replace = sum(
            cards == HAND_SIZE and seat not in self.kept
            for seat, cards in zip(self._names, held, strict=True)
        )
        return sum(held) + len(self.common) + may_replace

    def _check_turn(self, dealt: Dealt, street: int) -> None:
        """A player two cards ahead got one too many, or the others were passed over."""
        seat = dealt.move.player
        others = [other for other in self.live if other != seat]
        if all(len(self.up[other]) <= street - 2 for other in others) and street > 1:
            at_once = dealt.move.t - self.up[seat][-2].move.t < _SAME_STREET_S
            if len(others) > 1 or at_once:
                self._extra(dealt.move, f"{self._names[seat]} got two cards on one street")
                return
        self.move_on(dealt.move, street)

    def _look_for_pair(self, seat: str) -> None:
        if self.pair or self.replaced:
            return
        seen = self.common[:1]
        for street, dealt in enumerate(self.up[seat][:UP_CARDS], 1):
            if match := next((d for d in seen if d.card.rank == dealt.card.rank), None):
                self.pair = Pair(seat, (match, dealt), max(street, 2))
                return
            seen.append(dealt)

    def _call_if_due(self, move: Move) -> None:
        waiting = self.due is None and len(self.common) == 1
        if waiting and self.pair and self.has_street(self.pair.street):
            self.due = move

    def _all_clear(self) -> bool:
        cards = [dealt for held in (self.common, *self.up.values()) for dealt in held]
        return not any(dealt.move.doubt for dealt in cards)

    def _early(self, why: str, sure: bool) -> None:
        if not any(flag.kind is Kind.EARLY_COMMON for flag in self.flags):
            dealt = self.common[-1]
            reason = f"The second spit card came early: {why}"
            self._flag(Flag(Kind.EARLY_COMMON, dealt.move, reason, sure, card=dealt.card))

    def _extra(self, move: Move, reason: str) -> None:
        if any(flag.kind is Kind.EXTRA_CARD and flag.player == move.player for flag in self.flags):
            return
        self._flag(Flag(Kind.EXTRA_CARD, move, reason, not move.by_camera, move.player, move.card))

    def _flag(self, flag: Flag) -> None:
        self.flags.append(flag)
