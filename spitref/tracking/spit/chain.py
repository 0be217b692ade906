"""Weighs each jump in a pile's ranks: a wrong order, a hidden play, a misreading or a foul.

The innocent explanations are tried first, but each needs evidence of its own. Decoding only
legal moves would hide every foul.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, permutations

from spitref.referee.cards import SUITS, Card
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules, fits
from spitref.tracking.spit.arms import Arms
from spitref.tracking.spit.landings import Evidence, Landing
from spitref.tracking.spit.rests import look_alike

Chain = list[Landing]

_RACE_S = 0.8
"""A card that lands this soon after the opponent's was already on its way."""
_ONE_PLAY_S = 0.22
"""Arms over the pile for less than this before a card shows cannot have put down two."""
_LONG_HIDDEN_S = 0.75
"""Long enough for a card that no layout ever showed to be turned and played."""
_SECOND_CHOICE = 0.03
_MOST_FOULS_ON_A_PILE = 3
"""Past this, a deck that the reader gets wrong is likelier than so much cheating."""


@dataclass(frozen=True)
class Mender:
    """Mends one pile's chain of cards. What it uses of `spares` is taken out of that list."""

    pile: Pile
    rules: Rules
    arms: Arms
    spares: list[Landing]
    holds_cards: Callable[[Seat, float], bool]
    """Whether a player had cards in the hand, where the camera cannot read them."""

    def mend(self, chain: Chain) -> Chain:
        at, fouls = 1, 0
        while at < len(chain):
            if not self.follows(chain[at - 1], chain[at]):
                jumps = self._jumps(chain)
                better = (c for c in self._explanations(chain, at) if self._jumps(c) < jumps)
                if (mended := next(better, None)) is not None:
                    self._use(chain, mended)
                    chain, at, fouls = mended, 1, 0
                    continue
                fouls += 1
                chain[at].doubt = self.doubt(chain, at, fouls)
            at += 1
        return chain

    def add_carried(self, chain: Chain, now: float) -> Chain:
        """Hidden plays that leave no jump: a card that was carried here and never seen again goes
        in where it fits, alone or with a second that went missing."""
        strong = [s for s in self.spares if s.evidence >= Evidence.MISSING and s.earliest < now - 1]
        for carried in (
            s for s in strong if s.evidence is Evidence.CARRIED and s.pile is self.pile
        ):
            for at in range(1, len(chain)):
                window = chain[at - 1].earliest, chain[at].latest
                if not self.could_land(carried, *window):
                    continue
                here = {s: self.placed(s, *window) for s in strong if self.could_land(s, *window)}
                pairs = (
                    p for p in permutations(here, 2) if carried in p and p[0].card != p[1].card
                )
                for run in [(carried,), *pairs]:
                    mended = [*chain[:at], *(here[spare] for spare in run), *chain[at:]]
                    if not self._jumps(mended[at - 1 : at + len(run) + 1]):
                        self._use(chain, mended)
                        return self.add_carried(mended, now)
        return chain

    def follows(self, below: Landing, landing: Landing) -> bool:
        if landing.flip or landing.card is None or below.card is None:
            return True
        return fits(landing.card, below.card, self.rules)

    def could_land(self, spare: Landing, after_t: float, before_t: float) -> bool:
        """Whether the times allow it, and its player's arm was there."""
        if spare.pile not in (None, self.pile) and spare.evidence is not Evidence.CARRIED:
            return False
        start_t, end_t = max(spare.earliest, after_t), min(spare.latest, before_t)
        return start_t <= end_t and any(
            spare.player in (None, visit.player)
            for visit in self.arms.over(self.pile, start_t - 0.1, end_t)
        )

    def placed(self, spare: Landing, after_t: float, before_t: float) -> Landing:
        """The spare as a landing on this pile, during its player's last visit in that time."""
        start_t, end_t = max(spare.earliest, after_t), min(spare.latest, before_t)
        visits = self.arms.over(self.pile, start_t - 0.1, end_t)
        visit = [v for v in visits if spare.player in (None, v.player)][-1]
        end_t = max(start_t, min(end_t, visit.end_t))
        return replace(
            spare,
            pile=self.pile,
            player=visit.player,
            earliest=min(max(start_t, visit.start_t), end_t),
            latest=end_t,
            rank_sure=False,
            suit_sure=False,
            doubt="the card was not seen on the pile",
        )

    def _jumps(self, chain: Chain) -> int:
        return sum(not self.follows(below, landing) for below, landing in pairwise(chain))

    def _use(self, chain: Chain, mended: Chain) -> None:
        used = {landing.card for landing in mended if landing not in chain}
        self.spares[:] = [spare for spare in self.spares if spare.card not in used]

    def _explanations(self, chain: Chain, at: int) -> Iterator[Chain]:
        yield from self._reordered(chain, at)
        below, landing = chain[at - 1], chain[at]
        window = below.earliest, landing.latest
        spares = sorted(
            (self.placed(s, *window) for s in self.spares if self.could_land(s, *window)),
            key=lambda spare: -spare.evidence,
        )
        likely = [spare for spare in spares if spare.evidence > Evidence.BURIED]
        for spare in likely:
            yield [*chain[:at], spare, *chain[at:]]
        for weak in (at, at - 1):
            if self._may_be_a_ghost(chain[weak]):
                yield chain[:weak] + chain[weak + 1 :]
            for reread in self._other_readings(chain[weak]):
                yield [*chain[:weak], reread, *chain[weak + 1 :]]
        strong = [spare for spare in likely if spare.evidence >= Evidence.MISSING]
        for first, second in permutations(likely[:6], 2):
            if first.card != second.card and (first in strong or second in strong):
                yield [*chain[:at], first, second, *chain[at:]]
        if _one_card_apart(below, landing) and (hider := self._hider(below, landing)):
            for spare in spares:
                if spare.player is hider.player:
                    yield [*chain[:at], spare, *chain[at:]]
            yield [*chain[:at], hider, *chain[at:]]

    def _reordered(self, chain: Chain, at: int) -> Iterator[Chain]:
        """Cards that came to light together may have landed in any order."""
        for start, length in ((at - 1, 2), (at, 2), (at - 2, 2), (at - 1, 3), (at - 2, 3), (at, 3)):
            if start < 1 or start + length > len(chain):
                continue
            for order in permutations(chain[start : start + length]):
                if all(
                    one.earliest <= other.latest
                    for i, one in enumerate(order)
                    for other in order[i + 1 :]
                ):
                    yield [*chain[:start], *order, *chain[start + length :]]

    @staticmethod
    def _may_be_a_ghost(landing: Landing) -> bool:
        if landing.evidence is not Evidence.SEEN or landing.rest is None or landing.from_reserve:
            return False
        vouched = landing.source is not None and landing.source.released
        return not (vouched or landing.rest.two_corners or landing.flip)

    @staticmethod
    def _other_readings(landing: Landing) -> Iterator[Landing]:
        if landing.rank_sure or landing.rank_p is None or landing.card is None:
            return
        for index in landing.rank_p.argsort()[::-1][:3]:
            if landing.rank_p[index] >= _SECOND_CHOICE and index + 1 != landing.card.rank:
                card = Card(int(index) + 1, landing.card.suit)
                yield replace(landing, card=card, rank_p=None, suit_sure=False)

    def _hider(self, below: Landing, landing: Landing) -> Landing | None:
        """A play of an unknown card between the two, if someone had the card and the time."""
        since = max(self.arms.busy_since(self.pile, landing.latest), below.latest)
        chances = []
        for visit in self.arms.over(self.pile, below.earliest, landing.latest):
            start_t, end_t = max(visit.start_t, below.latest), min(visit.end_t, landing.latest)
            spare_s = end_t - start_t
            if visit.player is below.player and visit.start_t <= below.latest:
                spare_s -= _ONE_PLAY_S
            if visit.player is landing.player and visit.end_t >= landing.earliest:
                spare_s -= _ONE_PLAY_S
            # Had the pile lain open since, the card would have been read, unless it is unreadable.
            unseen = visit.end_t >= since or _lost_a_corner(below, visit.start_t, since)
            if unseen and spare_s >= 0 and self.holds_cards(visit.player, start_t):
                chances.append((spare_s, start_t, end_t, visit.player))
        if not chances:
            return None
        _, start_t, end_t, player = max(chances)
        return Landing(
            card=None,
            evidence=Evidence.BURIED,
            earliest=start_t,
            latest=end_t,
            pile=self.pile,
            player=player,
            doubt="the card was not seen on the pile",
        )

    def doubt(self, chain: Chain, at: int, fouls: int) -> str | None:
        """Why the jump at `at` may be no foul after all."""
        below, landing = chain[at - 1], chain[at]
        if landing.doubt or landing.evidence is Evidence.TOLD:
            return landing.doubt
        if fouls > _MOST_FOULS_ON_A_PILE:
            return "so many cards do not fit that the deck may be misread"
        if landing.from_reserve or (landing.source is None and landing.rest is None):
            return "the card may have come from the reserve"
        if landing.card and below.card and look_alike(landing.card, below.card):
            return "one card may have been read twice"
        if at > 1 and self.follows(chain[at - 2], landing):
            if not self.follows(chain[at - 2], below):
                return "the card below may have been misread or taken back"
            if below.player is not landing.player and landing.earliest - below.latest < _RACE_S:
                return "both cards raced to the pile"
        if at + 1 < len(chain) and self._misread_between(below, landing, chain[at + 1]):
            return "the next card suggests that this one was misread"
        return self._doubt_of_view(below, landing)

    def _misread_between(self, below: Landing, landing: Landing, above: Landing) -> bool:
        if above.flip or self.follows(landing, above) or not (above.card and below.card):
            return False
        others = (Card(rank, SUITS[0]) for rank in range(1, 14))
        return any(
            fits(card, below.card, self.rules) and fits(above.card, card, self.rules)
            for card in others
        )

    def _doubt_of_view(self, below: Landing, landing: Landing) -> str | None:
        since = max(self.arms.busy_since(self.pile, landing.latest), below.latest)
        if _lost_a_corner(below, below.latest + 0.5, since - 0.2):
            return "a card that could not be read may lie between"
        window = max(below.earliest, since - 0.2), landing.latest
        if any(
            spare.evidence > Evidence.BURIED
            and self.could_land(spare, *window)
            and (self.follows(spare, landing) or self.follows(below, spare))
            for spare in self.spares
        ):
            return "another card may have been played under the hands"
        hidden_s = landing.latest - since
        visitors = {visit.player for visit in self.arms.over(self.pile, since, landing.latest)}
        blind = any(self.holds_cards(player, since) for player in visitors)
        if _one_card_apart(below, landing):
            room_s = _ONE_PLAY_S if blind else _LONG_HIDDEN_S
        else:
            room_s = _LONG_HIDDEN_S if blind else 3 * _LONG_HIDDEN_S
        return "hands hid the pile just before" if hidden_s > room_s else None


def _one_card_apart(below: Landing, landing: Landing) -> bool:
    """Whether a single card between them would make both legal."""
    if below.card is None or landing.card is None:
        return False
    return (landing.card.rank - below.card.rank) % 13 in (0, 2, 11)


def _lost_a_corner(landing: Landing, start_t: float, end_t: float) -> bool:
    """Whether something other than a hand came to hide one of the card's corners in that time."""
    stays = landing.rest.stays if landing.rest else []
    return any(s.reads > 1 and s.released and start_t < (s.gone_t or -1) < end_t for s in stays)
