"""How likely Spit makes each move, and which cards may have been laid unseen."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

from spitref.referee.cards import SUITS, Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action
from spitref.referee.centre.ranks import fits
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.position import Position
from spitref.tracking.centre import weigh
from spitref.tracking.centre.steps import (
    BREAK_S,
    JUST_BEFORE_S,
    CentreSteps,
    Moment,
    Option,
    Step,
    in_order,
    wants_explaining,
)
from spitref.tracking.evidence import Episode
from spitref.tracking.scoring import Terms
from spitref.tracking.spit import ending
from spitref.tracking.spit.counts.expectation import Expectation, nats
from spitref.tracking.spit.evidence import Gathering, Grab
from spitref.tracking.spit.sources import Landing, Missing
from spitref.tracking.suits import twin

_MOST_UNSEEN, _MOST_UNKNOWN = 3, 2
"""Cards in a row that never showed on their pile; and those that no layout showed either."""
_CONFUSED = 0.1
"""A deck whose suits slip more than this has two cards that read alike."""
_JUST_LEFT = 0.7
_BACK_HOME_S = 0.6
"""A card that seems to lie in its layout this long after it was played is truly there."""
_CLAIMED_BY_S = 1.2
_FAR_FROM_OUT = 3

Chain = tuple[Step, Position, Terms]


class SpitSteps(CentreSteps[Position]):
    width = 8
    """The layouts leave few histories in doubt."""

    def __init__(self, expected: Expectation) -> None:
        self.expected = expected

    def situation(self, state: Position, episode: Moment) -> Hashable:
        if not isinstance(episode, Landing):
            return state
        down = self._which_are_down(state, episode)
        missing = tuple(each.card in state.down for each in episode.sources.missing)
        held = tuple(min(cards, _FAR_FROM_OUT) for cards in state.held)
        counts = held, state.reserves, state.spent, state.counted
        across = tuple(laid.ranks for laid in state.stack(episode.pile.other)[:1])
        piles = state.stack(episode.pile), across, state.last_t, state.unanswered, state.top_pile
        return piles, state.over, counts, down, missing

    def layout(self, state: Position) -> Hashable:
        return state.left, state.right, state.unanswered, state.top_pile, state.claim

    def lone_flip(self, position: Position) -> Terms:
        if (flip := position.unanswered) is None or flip.seat is None:
            return ()
        return (("count", nats(self.expected.is_spent(position, flip.seat.other))),)

    def _waited(self, position: Position) -> Position:
        return position.after_lone_flip()

    def _options(self, position: Position, episode: Moment) -> Iterator[Option]:
        if isinstance(episode, Grab):
            yield from ending.at_a_grab(position, episode, self.expected)
        elif isinstance(episode, Gathering):
            yield from ending.at_the_gathering(position, episode, self.expected)
        elif not isinstance(episode, Landing):
            raise TypeError(f"Spit has no steps for {episode!r}")
        elif position.over:
            yield from ending.after_the_end(position, episode)
        elif episode.buried:
            down = position.down.union(episode.sources.cards[:1])
            yield from self._no_landing(replace(position, down=down), episode)
        elif episode.unseen_s <= BREAK_S:
            yield from super()._options(position, episode)
        elif episode.opens_round and not position.stack(episode.pile) and position.counted:
            yield from super()._options(position, replace(episode, unseen_s=0.0))
        else:
            # Whatever happened in the break is for the counts to work out.
            yield from self._no_landing(position, episode)

    def _cards(self, episode: Episode) -> Sequence[Card]:
        assert isinstance(episode, Landing)
        return episode.sources.cards

    def _ways_to_land(
        self, position: Position, episode: Episode, card: Card | None, t: float
    ) -> Iterator[Action]:
        for action in position.possible_actions(episode.pile, card, t):
            seat = action.origin and action.seat
            if not seat or at_the_reserve(position, episode, seat) > 0:
                yield action

    def _landings(self, position: Position, episode: Episode) -> Iterator[Option]:
        yield from super()._landings(position, episode)
        if episode.card is None:
            for step, _, terms in self._one_more(((), position, ()), episode):
                if step[0].card:
                    yield step, weigh.unread(episode) + terms

    def _landings_after_unseen_moves(
        self, position: Position, episode: Episode
    ) -> Iterator[Option]:
        """Also flips, on a card that was covered before it could be read."""
        yield from super()._landings_after_unseen_moves(position, episode)
        assert isinstance(episode, Landing)
        seat = position.owner(episode.pile)
        for card, evidence in (
            self._new_cards(position, episode)[:1] if seat and episode.sources.missing else ()
        ):
            for first, before, terms in self._one_more(((), position, ()), episode):
                if first[0].card and first[0].card != card:
                    t = in_order(before, episode, episode.t)
                    flip = Action(Act.FLIP, episode.pile, seat, card, t)
                    yield (*first, flip), evidence + terms + self._landing(before, flip, episode)

    def _holder(self, episode: Episode, card: Card) -> tuple[Seat, Terms]:
        assert isinstance(episode, Landing) and episode.card
        owners = [seat for seat in Seat if episode.source(card, seat).owned > 0.5]
        seat = owners[0] if len(owners) == 1 else super()._holder(episode, card)[0]
        own, shown = episode.source(card, seat), episode.card
        return seat, (
            ("held_from_layout", own.glimpsed),
            ("held_returns", max(own.returns, own.stays)),
            ("held_moves_on", float(episode.sources.moves_on)),
            ("held_off_pile", shown.off_pile * (1 - shown.released)),
        )

    def _new_cards(self, position: Position, episode: Episode) -> list[tuple[Card, Terms]]:
        """A card does not land on itself; but its look-alike may just have left a layout."""
        assert isinstance(episode, Landing)
        stack = position.stack(episode.pile)
        top = stack[0].action.card if stack else None
        found = [each for each in super()._new_cards(position, episode) if each[0] != top]
        if (shown := episode.card) and (card := episode.sources.cards[0]) in position.down:
            sources = ((seat, episode.source(card, seat)) for seat in Seat)
            if twin(card) not in position.down and any(
                own.left > _JUST_LEFT and not _played_since(position, card, seat, own.left_t)
                for seat, own in sources
            ):
                evidence = weigh.lying(episode, shown) + weigh.visible(episode, card)
                fresh = tuple(term for term in evidence if term[0] != "stale")
                return [(twin(card), (*fresh, ("layout_twin", 1.0))), *found]
        return found

    def _lifting(self, position: Position, episode: Episode) -> Terms:
        returned = ("take_back_returned", float(_top_has_left(position, episode)))
        return (*super()._lifting(position, episode), returned)

    def _move(self, position: Position, action: Action, episode: Episode) -> Terms:
        """Once a player is out, a claim soon follows and not another card."""
        assert action.seat
        late = action.t - position.last_t > _CLAIMED_BY_S
        out = late and self.expected.is_out(position, action.seat.other) > 0.9
        terms: Terms = (("after_out", float(out)),)
        if position.flips_on_alone(action):
            position, terms = position.after_lone_flip(), terms + self.lone_flip(position)
        return self._from_where(position, action, episode) + terms

    def _from_where(self, position: Position, action: Action, episode: Episode) -> Terms:
        assert isinstance(episode, Landing) and action.seat
        seat, waiting = action.seat, position.unanswered
        own, other = episode.source(action.card, seat), episode.source(action.card, seat.other)
        laid_out = seat in episode.sources.laid_out
        seen = min(1.0, episode.card.seen) if episode.card and action.card else 0.0
        if waiting and (action.act is Act.PLAY or seat is waiting.seat):
            position = self._unhurried(position)
        if action.act is Act.PLAY and action.origin is None:
            return (
                *weigh.playing(position, action),
                ("count", nats(1 - self.expected.is_out(position, seat))),
                ("on_absent_card", float(_top_has_left(position, episode))),
                ("moves_on", float(episode.sources.moves_on and action.card is not None)),
                ("layout_left", own.left),
                ("layout_owned", own.owned),
                ("layout_glimpsed", own.glimpsed),
                ("layout_stays", own.stays),
                ("layout_returns", own.returns),
                ("layout_opponents", max(0.0, other.owned + other.glimpsed - 2 * own.owned) / 2),
                ("from_nowhere", (1 - own.glimpsed) * laid_out),
                ("unseen_from_nowhere", (1 - own.glimpsed) * laid_out * (1 - seen)),
            )
        from_the_reserve: Terms = (
            ("on_absent_card", float(_top_has_left(position, episode))),
            ("count", nats(1 - self.expected.is_spent(position, seat))),
            ("flip_from_layout", max(own.left, other.left) * max(own.owned, other.owned)),
            ("flip_stays", max(own.stays, other.stays)),
        )
        if action.act is Act.PLAY:
            side = ("reserve_play_from_side", at_the_reserve(position, episode, seat))
            return (
                *weigh.playing(position, action),
                ("reserve_play_holding", float(not laid_out)),
                *from_the_reserve,
                ("reserve_play", 1.0),
                side,
            )
        return self._flipping(position, action, episode) + from_the_reserve

    def _flipping(self, position: Position, flip: Action, episode: Landing) -> Terms:
        assert flip.seat
        terms = weigh.flipping(position, flip, episode)
        if position.unanswered or not position.stack(flip.pile):
            return terms
        cards = (Card(rank, SUITS[0]) for rank in episode.sources.waiting)
        unstuck = any(position.accepts(pile, card) for card in cards for pile in Pile)
        alone = self.expected.is_spent(position, flip.seat.other)
        return (*terms, ("flip_unstuck", float(unstuck)), ("flip_alone", round(alone, 1)))

    def _unseen_moves(self, position: Position, episode: Episode, card: Card) -> Iterator[Chain]:
        pile, needed = episode.pile, wants_explaining(position, episode, card)
        chains: list[Chain] = [((), position, ())]
        if needed or _top_has_left(position, episode):
            t = in_order(position, episode, (episode.after_t + episode.t) / 2)
            chains += self._lifted_unseen(position, episode, t)
            yield from (chain for chain in chains[1:] if chain[1].accepts(pile, card))
        for _ in range(_MOST_UNSEEN):
            chains = [
                longer
                for chain in chains
                for longer in self._one_more(chain, episode, unknown=needed)
                if longer[0][-1].card != card or episode.suit_slip > _CONFUSED
            ]
            fitting = [chain[1].accepts(pile, card) for chain in chains]
            for chain in compress(chains, fitting):
                yield _from_the_hand(chain, position, episode, card)
            chains = [
                chain
                for chain, done in zip(chains, fitting, strict=True)
                if sum(action.card is None for action in chain[0]) < (1 if done else _MOST_UNKNOWN)
            ]

    def _one_more(self, chain: Chain, episode: Episode, unknown: bool = False) -> Iterator[Chain]:
        """The chain with one more card that fits and never showed."""
        assert isinstance(episode, Landing)
        (step, position, terms), pile = chain, episode.pile
        terms += weigh.unseen(episode)
        latest_t = episode.t - JUST_BEFORE_S * (_MOST_UNSEEN - len(step))
        for missing in episode.sources.missing if position.stack(pile) else ():
            if position.accepts(pile, missing.card) and (card := _free(missing, position)):
                t = in_order(position, episode, min(missing.t, latest_t))
                play = Action(Act.PLAY, pile, missing.seat, card, t)
                known: Terms = (
                    *weigh.playing(self._unhurried(position), play),
                    ("count", nats(1 - self.expected.is_out(position, missing.seat))),
                    ("on_absent_card", float(_top_has_left(position, episode))),
                    ("unseen_known", 1.0),
                    ("unseen_left", missing.left),
                    ("unseen_late", min(max(0.0, missing.t - episode.shown_t), 0.5)),
                    ("unseen_twin", float(card != missing.card and episode.suit_slip < _CONFUSED)),
                )
                yield (*step, play), position.after(play), terms + known
        if unknown and len(step) < _MOST_UNKNOWN:
            t = in_order(position, episode, min((episode.after_t + episode.t) / 2, latest_t))
            for action in position.possible_actions(pile, None, t):
                if action.act is Act.PLAY or not step:
                    weighed = self._move(position, action, episode)
                    yield (*step, action), position.after(action), terms + weighed

    def _unhurried(self, position: Position) -> Position:
        """Nobody waits for the flip of a player who has no reserve."""
        waiting = position.unanswered
        alone = waiting and waiting.seat and self.expected.is_spent(position, waiting.seat.other)
        return replace(position, unanswered=None) if alone and alone > 0.5 else position


def at_the_reserve(position: Position, episode: Episode, seat: Seat) -> float:
    """How plainly their hand had just been there, if it lies beside their centre pile."""
    hand = episode.hands[seat]
    return hand.side if position.owner(episode.pile) is seat else hand.other_side


def _top_has_left(position: Position, episode: Episode) -> bool:
    """Whether the card that is thought to be on top has been seen in a layout since."""
    assert isinstance(episode, Landing)
    stack = position.stack(episode.pile)
    if not stack or (play := stack[0].action).act is not Act.PLAY or play.card is None:
        return False
    return episode.sources.returned.get(play.card, -math.inf) > play.t + _BACK_HOME_S


def _free(missing: Missing, position: Position) -> Card | None:
    """The card that has left the layout, unless it is in a pile already."""
    if missing.card not in position.down:
        return missing.card
    other, left_t = twin(missing.card), missing.t - _BACK_HOME_S / 2
    played = _played_since(position, missing.card, missing.seat, left_t)
    return (
        other if missing.left > _JUST_LEFT and other not in position.down and not played else None
    )


def _played_since(position: Position, card: Card, seat: Seat, t: float) -> bool:
    """Whether that player has laid such a card since about `t`, or may have, deeper in a pile."""
    for pile in Pile:
        landed = [
            laid.action for laid in position.stack(pile) if laid.action.t > t - _BACK_HOME_S / 2
        ]
        alike = (each for each in landed if each.card and each.card.rank == card.rank)
        if len(landed) > 1 or any(each.seat is seat for each in alike):
            return True
    return False


def _from_the_hand(chain: Chain, before: Position, episode: Episode, card: Card) -> Chain:
    """An unknown card is likelier if its player is known to hold one that would do."""
    assert isinstance(episode, Landing)
    step, after, terms = chain
    if len(step) > 1 or step[0].card or step[0].act is not Act.PLAY:
        return chain
    known = any(
        seat is step[0].seat
        and held not in before.down
        and before.accepts(episode.pile, held)
        and fits(card, held, before.rules)
        for held, seat in episode.sources.in_hand
    )
    return step, after, (*terms, ("unseen_in_hand", float(known)))
