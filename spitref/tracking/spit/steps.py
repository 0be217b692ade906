"""What may have happened at each moment of a round of Spit."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action
from spitref.referee.seats import Seat
from spitref.referee.spit.position import Position
from spitref.tracking.centre import weigh
from spitref.tracking.centre.steps import (
    BREAK_S,
    CentreSteps,
    Moment,
    Option,
    in_order,
    wants_explaining,
)
from spitref.tracking.evidence import Episode
from spitref.tracking.scoring import Terms
from spitref.tracking.spit import ending
from spitref.tracking.spit.counts.expectation import Expectation
from spitref.tracking.spit.evidence import Gathering
from spitref.tracking.spit.grabs import Grab
from spitref.tracking.spit.hidden import JUST_LEFT, Chain, HiddenCards, played_since
from spitref.tracking.spit.odds import SLOWEST_ANSWER_S, MoveOdds, at_the_reserve, top_has_left
from spitref.tracking.spit.sources import Landing
from spitref.tracking.suits import twin

_FAR_FROM_OUT = 3


class SpitSteps(CentreSteps[Position]):
    width = 8
    """The layouts leave few histories in doubt."""

    def __init__(self, expected: Expectation) -> None:
        self._expected, self._odds = expected, MoveOdds(expected)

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
        return self._odds.lone_flip(position)

    def _too_late(self, position: Position, episode: Moment) -> bool:
        if not (
            super()._too_late(position, episode) and (flip := position.unanswered) and flip.seat
        ):
            return False
        expected = self._expected.is_spent(position, flip.seat.other) < 0.5
        return not expected or episode.t - flip.t > SLOWEST_ANSWER_S

    def _waited(self, position: Position) -> Position:
        return position.after_lone_flip()

    def _options(self, position: Position, episode: Moment) -> Iterator[Option]:
        if isinstance(episode, Grab):
            yield from ending.at_a_grab(position, episode, self._expected)
        elif isinstance(episode, Gathering):
            yield from ending.at_the_gathering(position, episode, self._expected)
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

    def _no_landing(self, position: Position, episode: Episode) -> Iterator[Option]:
        """A corner that peeps out from below does not show that a card that fitted was lifted."""
        stack, shown = position.stack(episode.pile), episode.card
        peeps = bool(stack and stack[0].fitted and shown and not (shown.whole or shown.released))
        for step, terms in super()._no_landing(position, episode):
            if not (peeps and step and step[0].act is Act.TAKE_BACK):
                yield step, terms

    def _cards(self, episode: Episode) -> Sequence[Card]:
        assert isinstance(episode, Landing)
        return episode.sources.cards

    def _ways_to_land(
        self, position: Position, episode: Episode, card: Card | None, t: float
    ) -> Iterator[Action]:
        """A card of the piles that shows again and does not fit has only been uncovered."""
        if card in position.down and not position.accepts(episode.pile, card):
            return
        for action in position.possible_actions(episode.pile, card, t):
            seat = action.origin and action.seat
            if not seat or at_the_reserve(position, episode, seat) > 0:
                yield action

    def _landings(self, position: Position, episode: Episode) -> Iterator[Option]:
        """Also a card that has left a layout, where none can be read."""
        assert isinstance(episode, Landing)
        yield from super()._landings(position, episode)
        if episode.card is None:
            for step, _, terms in HiddenCards(position, episode, self._odds).known():
                yield step, weigh.unread(episode) + terms

    def _landings_after_unseen_moves(
        self, position: Position, episode: Episode
    ) -> Iterator[Option]:
        """Also a flip, on a card that was covered before it could be read."""
        assert isinstance(episode, Landing)
        yield from super()._landings_after_unseen_moves(position, episode)
        if not (seat := position.owner(episode.pile)):
            return
        for first, before, terms in HiddenCards(position, episode, self._odds).known():
            for card, evidence in self._new_cards(position, episode)[:1]:
                t = in_order(before, episode, episode.t)
                flip = Action(Act.FLIP, episode.pile, seat, card, t)
                if first[0].card != card:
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
                own.left > JUST_LEFT and not played_since(position, card, seat, own.left_t)
                for seat, own in sources
            ):
                evidence = weigh.lying(episode, shown) + weigh.visible(episode, card)
                fresh = tuple(term for term in evidence if term[0] != "stale")
                return [(twin(card), (*fresh, ("layout_twin", 1.0))), *found]
        return found

    def _lifting(self, position: Position, episode: Episode) -> Terms:
        assert isinstance(episode, Landing)
        returned = ("take_back_returned", float(top_has_left(position, episode)))
        return (*super()._lifting(position, episode), returned)

    def _move(self, position: Position, action: Action, episode: Episode) -> Terms:
        assert isinstance(episode, Landing)
        return self._odds.of(position, action, episode)

    def _unseen_moves(self, position: Position, episode: Episode, card: Card) -> Iterator[Chain]:
        assert isinstance(episode, Landing)
        needed, lifted = wants_explaining(position, episode, card), list[Chain]()
        if needed or top_has_left(position, episode):
            t = in_order(position, episode, (episode.after_t + episode.t) / 2)
            lifted += self._lifted_unseen(position, episode, t)
        yield from (chain for chain in lifted if chain[1].accepts(episode.pile, card))
        hidden = HiddenCards(position, episode, self._odds)
        yield from hidden.leading_to(card, lifted, unknown=needed)
