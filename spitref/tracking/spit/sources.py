"""What the layouts say about a card that turns up on a pile: whose it is, and whether it left."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from spitref.referee.cards import Card
from spitref.referee.seats import Seat
from spitref.tracking.centre.steps import RANK_WORTH_TRYING, readings
from spitref.tracking.evidence import Episode
from spitref.tracking.spit.layouts import ONE_PLACE, Lie
from spitref.tracking.suits import twin

HINDSIGHT_S = 3.0
"""What the layouts show later than this after an episode no longer bears on it."""
_READ_LATE_S = 0.25
"""The layouts are read less often than the piles, so a card may seem to linger this long."""
_CARRY_S = 0.5
_DAWDLING_S = 1.2
"""The scale on which a card that left its layout earlier becomes less likely to be this one."""
_MOST_MISSING = 4
_AT_REST = 0.7
_PLAINLY_SEEN = 2.4


class Source(NamedTuple):
    """One card against one player's side. All but the time run from 0 to 1."""

    left: float = 0.0
    """It lay there until just before."""
    owned: float = 0.0
    """It has lain there at some time."""
    glimpsed: float = 0.0
    """It has been read there, if only in passing."""
    stays: float = 0.0
    """It goes on lying there."""
    returns: float = 0.0
    """It is put down there soon after."""
    left_t: float = -math.inf
    """When it last lay there before, if it has left."""


class Missing(NamedTuple):
    """A card that has left a layout."""

    card: Card
    seat: Seat
    t: float
    """When it would have landed, if it went straight to a pile."""
    left: float
    """As in `Source`."""


class Sources(NamedTuple):
    cards: tuple[Card, ...]
    """What the card that showed may be, by its reading and by what has left the layouts."""
    of: Mapping[tuple[Card, Seat], Source]
    missing: tuple[Missing, ...]
    returned: Mapping[Card, float]
    """Cards that showed on this pile before, with when they last lay in a layout."""
    moves_on: bool
    """This one is soon left lying on the other pile, or further onto this one."""
    laid_out: frozenset[Seat]
    """Those with cards lying face up. The others may hold theirs."""
    in_hand: frozenset[tuple[Card, Seat]]
    """Cards that lay in the layout of a player who has none now."""
    waiting: frozenset[int]
    """The ranks that lay ready throughout."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Landing(Episode):
    sources: Sources
    opens_round: bool
    """The layouts are whole and no pile shows two cards, so one that lay there is a first flip."""
    buried: bool
    """The card seems to have reached a pile during a break."""

    def source(self, card: Card | None, seat: Seat) -> Source:
        known = self.sources.of
        if card and card not in self.sources.cards:
            card = twin(card)
        return known.get((card, seat), Source()) if card else Source()


def sources_of(episode: Episode, lies: Sequence[Lie], others: Sequence[Episode]) -> Sources:
    t = episode.t
    lies = [lie for lie in lies if lie.first_t < t + HINDSIGHT_S]
    by_card: dict[tuple[Card, Seat], list[Lie]] = {}
    for lie in lies:
        by_card.setdefault((lie.card, lie.seat), []).append(lie)
    missing = _missing(episode, by_card, lies)
    cards = _candidates(episode, missing)
    missing = tuple(each for each in missing if not _landed(each, episode, others))[:_MOST_MISSING]
    lain = [lie for lie in lies if lie.rested > _AT_REST]
    laid_out = frozenset(
        lie.seat for lie in lain if lie.place and lie.last_t > t and lie.first_t < t + 1
    )
    here = (each for each in others if each.pile is episode.pile and each.t < t and not each.stale)
    shown_before = {readings(each.card)[0] for each in here if each.card}
    look_alikes = _look_alikes(lain, shown_before)
    return Sources(
        cards=cards,
        of={
            (card, seat): _source(episode, by_card[card, seat])
            for card in cards
            for seat in Seat
            if (card, seat) in by_card
        },
        missing=missing,
        returned={
            lie.card: round(min(lie.last_t, t + 1), 1)
            for lie in sorted(lain, key=lambda lie: lie.last_t)
            if lie.card in shown_before and lie.card not in look_alikes
        },
        moves_on=_moves_on(episode, others),
        laid_out=laid_out,
        in_hand=frozenset((lie.card, lie.seat) for lie in lain if lie.seat not in laid_out),
        waiting=frozenset(
            lie.card.rank for lie in lain if lie.first_t < t - 1 and lie.last_t > t + _READ_LATE_S
        ),
    )


def _candidates(episode: Episode, missing: Sequence[Missing]) -> tuple[Card, ...]:
    if episode.card is None:
        return tuple(each.card for each in missing)
    rank_p = episode.card.rank_p
    alike = (m.card for m in missing if rank_p[m.card.rank - 1] >= RANK_WORTH_TRYING)
    return tuple(dict.fromkeys((*readings(episode.card), *alike)))


def _source(episode: Episode, own: Sequence[Lie]) -> Source:
    t, late_t = episode.t, episode.shown_t + _READ_LATE_S
    # A card that is fetched and put back starts a new lie as it passes over its old place.
    before = [
        lie
        for lie in own
        if lie.first_t < episode.shown_t and (lie.last_t < late_t or lie.first_t < t - _CARRY_S)
    ]
    left = max((_left(lie, t) for lie in before if lie.last_t < late_t), default=0.0)
    stays = max((lie.rested for lie in before if lie.last_t >= late_t), default=0.0)
    lain = (lie.last_t for lie in before if lie.last_t < late_t and lie.rested > _AT_REST)
    return Source(
        left_t=round(max(lain, default=-math.inf), 1),
        left=_rough(left),
        owned=_rough(max((lie.rested for lie in before), default=0.0)),
        glimpsed=_rough(max((lie.read for lie in before), default=0.0)),
        stays=_rough(stays * (1 - left)),
        returns=_rough(max((lie.rested for lie in own if lie not in before), default=0.0)),
    )


def _left(lie: Lie, t: float) -> float:
    """How well the card's leaving fits a landing at `t`."""
    early_s = t - _CARRY_S - (t if lie.gone_t is None else lie.gone_t)
    return (lie.rested + lie.read) / 2 * math.exp(-max(0.0, early_s) / _DAWDLING_S)


def _missing(
    episode: Episode, by_card: Mapping[tuple[Card, Seat], list[Lie]], lies: Sequence[Lie]
) -> tuple[Missing, ...]:
    """The likeliest first. One that shows in a layout afterwards went nowhere."""
    found, hidden_t = [], episode.shown_t - episode.hidden_s
    for (card, seat), own in by_card.items():
        lie = max(reversed(own), key=lambda each: each.rested > _AT_REST)
        if lie.last_t >= episode.shown_t + _READ_LATE_S or lie.read < 0.5:
            continue
        left = _left(lie, hidden_t) * (0.6 if lie.gone_t is None else 1)
        if left > 0.15 and not _covered(lie, lies, by_card):
            last_t = max(each.last_t for each in own if each.first_t < episode.shown_t + 1)
            found.append(Missing(card, seat, round(last_t + _CARRY_S / 2, 1), _rough(left)))
    return tuple(sorted(found, key=lambda each: -each.left))


def _landed(missing: Missing, by: Episode, episodes: Sequence[Episode]) -> bool:
    """Whether it has lain on a pile in plain view since."""
    return any(
        missing.t - _CARRY_S < each.shown_t <= by.shown_t
        and each.card
        and each.card.seen >= _PLAINLY_SEEN
        and not each.stale
        and readings(each.card)[0] == missing.card
        for each in episodes
    )


def _look_alikes(lain: Sequence[Lie], cards: Collection[Card]) -> set[Card]:
    """Those of these cards that have seemed to lie in two places at once, or on both sides."""
    lies = [lie for lie in lain if lie.card in cards]
    return {
        one.card
        for one, other in combinations(lies, 2)
        if one.card == other.card
        and (one.seat is not other.seat or other.first_t < one.last_t - _CARRY_S)
    }


def _moves_on(episode: Episode, others: Sequence[Episode]) -> bool:
    if (shown := episode.card) is None:
        return False
    return any(
        0 < each.shown_t - episode.shown_t < HINDSIGHT_S
        and each.card
        and each.card.seen >= _PLAINLY_SEEN
        and not each.stale
        and readings(each.card)[0] == readings(shown)[0]
        and (each.pile is not episode.pile or each.card.off_pile < shown.off_pile - 0.3)
        for each in others
    )


def _rough(share: float) -> float:
    """So that the search is not run again for every small change."""
    return round(share * 4) / 4


def _covered(lie: Lie, lies: Sequence[Lie], by_card: Mapping[tuple[Card, Seat], list[Lie]]) -> bool:
    """Whether a card of its rank was moved onto it."""
    return any(
        other.card.rank == lie.card.rank
        and other.card != lie.card
        and other.rested > _AT_REST
        and -_READ_LATE_S < other.first_t - lie.last_t < _DAWDLING_S
        and math.dist(other.xy, lie.xy) < ONE_PLACE
        and by_card[other.card, other.seat][0] is not other
        for other in lies
    )
