"""Orders one pile's cards, and fills in between those plainly seen from the weaker evidence.

A jump in the ranks is weighed against a hidden play and a misreading. Each of those needs
evidence of its own, since decoding only legal moves would hide every foul. Weights are rough
log-odds.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise, permutations
from statistics import median

from spitref.referee.cards import Card
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules, fits
from spitref.tracking.spit.arms import Arms
from spitref.tracking.spit.landings import Evidence, Landing
from spitref.tracking.spit.rests import Rest

Chain = list[Landing]

ONE_PLAY_S = 0.22
"""Arms over the pile for less than this cannot have put down one more card."""
SHOWS_WITHIN_S = 0.15
"""A card is usually read this soon after it lands; any longer and a hand was in the way."""
ONE_READING = 0.6
"""A lesser weight is one faint reading, as a blurred card gives."""
_FOUL = -6.0
_UNKNOWN_CARD = -4.0
_UNDER_A_WHOLE_CARD = -4.0
"""For a card said to lie on one that still showed both its corners afterwards."""
_UNREAD_IN_VIEW = -2.5
"""For a card that would have lain on top with no arm near, and yet was not read."""
_AT_ONCE_S = 0.15
"""Two looks: a hand takes that long to cross the pile and leave its one card readable."""
_TWO_HANDS = 1.6
"""Times the share of a pile that a hand usually hides."""
_SECOND_CHOICE = 0.05
_LONGEST_RUN = 6
_MOST_CANDIDATES = 14
_MAY_COME_BACK_S = 1.0


@dataclass(frozen=True)
class Mender:
    """What it uses of `spares` is taken out of that list."""

    pile: Pile
    rules: Rules
    arms: Arms
    spares: list[Landing]
    glimpses: list[Rest]
    """Whatever was read on this pile, however it has been explained."""
    holds_cards: Callable[[Seat, float], bool]
    """Whether a player had cards in the hand, where the camera cannot read them."""

    @cached_property
    def rests(self) -> list[Rest]:
        """What was seen to lie there with no hand on it."""
        return [rest for rest in self.glimpses if rest.released]

    def mend(self, seen: Chain, now: float) -> Chain:
        seen = self._reread(self._ordered(seen))
        chain = seen[:1]
        for above in [*seen[1:], None] if seen else []:
            run = self._best_run(chain[-1], above, now)
            used = {landing.card for landing in run}
            self.spares[:] = [spare for spare in self.spares if spare.card not in used]
            chain += [*run, above] if above else run
        return chain

    def follows(self, below: Landing, landing: Landing) -> bool:
        if landing.flip or landing.card is None or below.card is None:
            return True
        return fits(landing.card, below.card, self.rules)

    def two_hands(self, landing: Landing) -> bool:
        """Whether more of the pile was hidden as the card came than one hand hides."""
        depths = [visit.depth for visits in self.arms.visits.values() for visit in visits]
        visits = self.arms.over(self.pile, landing.earliest, landing.latest)
        earlier = (visit for visit in visits if visit.start_t < landing.latest)
        return any(visit.depth > _TWO_HANDS * median(depths) for visit in earlier)

    def came_at_once(self, landing: Landing) -> bool:
        """Whether it showed as soon as one hand reached the open pile, so that none came first."""
        visits = self.arms.over(self.pile, landing.earliest, landing.latest + ONE_PLAY_S / 2)
        hidden_s = landing.latest - self.arms.busy_since(self.pile, landing.latest)
        return len(visits) == 1 and hidden_s < _AT_ONCE_S and not self.two_hands(landing)

    def could_land(self, spare: Landing, after_t: float, before_t: float) -> bool:
        """Whether the times allow it, and its player's arm was there."""
        if spare.pile not in (None, self.pile) and spare.evidence is not Evidence.CARRIED:
            return False
        start_t, end_t = max(spare.earliest, after_t), min(spare.latest, before_t)
        by_t = before_t if spare.evidence is Evidence.BURIED else math.inf
        return start_t <= end_t and any(
            spare.player in (None, visit.player) and visit.start_t < by_t
            for visit in self.arms.over(self.pile, start_t - 0.1, end_t)
        )

    def placed(self, spare: Landing, after_t: float, before_t: float) -> Landing:
        """The spare as a landing on this pile, during its player's last visit in that time."""
        if spare.evidence is Evidence.RESTED:
            return replace(spare, latest=min(spare.latest, before_t))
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
        )

    def _jumps(self, chain: Chain) -> int:
        return sum(not self.follows(below, landing) for below, landing in pairwise(chain))

    def _ordered(self, chain: Chain) -> Chain:
        """Cards that came to light together may have landed in any order."""
        for start in range(1, len(chain) - 1):
            group = chain[start : start + 3]
            while len(group) > 1 and not _may_precede(group[-1], group[0]):
                group.pop()
            around = chain[start - 1], chain[start + len(group) : start + len(group) + 1]
            best = min(
                permutations(group),
                key=lambda order: (
                    self._jumps([around[0], *order, *around[1]]),
                    sum(_lies_beneath(late, early) for early, late in combinations(order, 2)),
                ),
            )
            chain = [*chain[:start], *best, *chain[start + len(group) :]]
        return chain

    def _reread(self, chain: Chain) -> Chain:
        """An unsure card takes its second reading, if that fits where the first does not."""
        chain = list(chain)
        for at, landing in enumerate(chain):
            if landing.rank_sure or landing.rank_p is None or landing.card is None:
                continue
            before, after = chain[max(at - 1, 0) : at], chain[at + 1 : at + 2]
            readings = [
                replace(landing, card=Card(int(index) + 1, landing.card.suit), suit_sure=False)
                for index in landing.rank_p.argsort()[-2:-4:-1]
                if landing.rank_p[index] >= _SECOND_CHOICE
            ]
            chain[at] = min([landing, *readings], key=lambda c: self._jumps([*before, c, *after]))
        return chain

    def _best_run(self, below: Landing, above: Landing | None, now: float) -> Chain:
        """The likeliest cards between two that were seen, or on top of the last."""
        window = below.earliest, above.latest if above else now
        jump = above is not None and not self.follows(below, above)
        hidden_t = self.arms.busy_since(self.pile, window[1])
        at_once = above is not None and jump and self.came_at_once(above)
        weights = {}
        for spare in self.spares:
            if spare.latest < window[0] or spare.earliest > window[1]:
                continue
            returning = above is None and now - spare.earliest < _MAY_COME_BACK_S
            if above and at_once and self._came_without(above, spare, window[0], hidden_t):
                continue
            if (jump or spare.evidence > Evidence.BURIED) and self.could_land(spare, *window):
                landing = self.placed(spare, *window)
                settled = landing.evidence is Evidence.RESTED or not returning
                # Only a card that left a layout is believed to have come with the next one.
                open_until = math.inf if at_once and not landing.left_layout else hidden_t
                weight = self._weight(landing, below, open_until)
                weights[landing] = weight if settled else -math.inf
        if not jump and max(weights.values(), default=0) <= 0:
            return []
        best = sorted(weights, key=lambda landing: -weights[landing])
        weights = {c: weights[c] for c in best if c in best[:_MOST_CANDIDATES] or c.source}
        runs = list(self._runs([below], 0.0, weights, above))
        if above and jump and one_card_apart(below, above) and (card := self._hidden(below, above)):
            runs.append((_UNKNOWN_CARD - 0.5, [card]))
        return max(runs, key=lambda run: run[0])[1]

    def _came_without(
        self, above: Landing, spare: Landing, after_t: float, hidden_t: float
    ) -> bool:
        """Whether the hand that brought `above` at once, at `hidden_t`, did not bring the spare.

        A card in the air that would not make `above` fit is on its way somewhere else. A corner
        that only peeped is an older card's, and one faint reading is of `above` as it moved.
        """
        in_the_air = spare.evidence < Evidence.RESTED and not self.follows(spare, above)
        if in_the_air and not self.could_land(spare, after_t, hidden_t - _AT_ONCE_S):
            return True
        rest, player = spare.rest, spare.player
        if rest is None or spare.left_layout or rest.first_t < hidden_t:
            return False
        faint = rest.only_peeped or rest.weight < ONE_READING
        return faint and not (player and self.holds_cards(player, hidden_t))

    def _runs(
        self, chain: Chain, weight: float, weights: dict[Landing, float], above: Landing | None
    ) -> Iterator[tuple[float, Chain]]:
        fitting = above is None or self.follows(chain[-1], above)
        yield weight + (0 if fitting else _FOUL), chain[1:]
        if len(chain) > _LONGEST_RUN:
            return
        for landing, gain in weights.items():
            if not self.follows(chain[-1], landing):
                if landing.evidence is not Evidence.RESTED:
                    continue
                gain += _FOUL
            in_time = all(
                c.earliest <= landing.latest and c.card != landing.card for c in chain[1:]
            )
            if in_time and weight + gain > 1.3 * _FOUL:
                yield from self._runs([*chain, landing], weight + gain, weights, above)

    def _weight(self, landing: Landing, below: Landing, hidden_t: float) -> float:
        """For the card having landed, against its being a misreading or being somewhere else.

        Until `hidden_t` the pile was last in plain view.
        """
        read = float(landing.rest.rank_votes.max()) if landing.rest else 1.0
        known = landing.source is not None and landing.source.clear
        holding = landing.player is not None and self.holds_cards(landing.player, landing.latest)
        weight = {
            Evidence.RESTED: min(read / 2, 2.0) + (2.0 if landing.left_layout else 0.0),
            Evidence.CARRIED: 1.5 if known else -1.0,
            Evidence.MISSING: -0.7,
            Evidence.GLIMPSED: min(read, 2.0) - (3.0 if holding or known else 4.8),
            Evidence.BURIED: _UNKNOWN_CARD + (0.5 if holding else -1.0),
        }[landing.evidence]
        if landing.rest and landing.rest.buried and not (known or landing.rest.clear):
            weight = min(weight, min(read, 2.0) - 3.0)
        on_whole_card = below.rest is not None and below.rest.whole_t > landing.latest + 0.3
        if landing.elsewhere:
            weight = min(weight, _FOUL - 1)
        unread_in_view = landing.evidence < Evidence.RESTED and landing.latest < hidden_t - 0.25
        return weight + _UNDER_A_WHOLE_CARD * on_whole_card + _UNREAD_IN_VIEW * unread_in_view

    def _hidden(self, below: Landing, above: Landing) -> Landing | None:
        """A play of an unknown card between the two, if someone had the card and the time."""
        since = max(self.arms.busy_since(self.pile, above.latest), below.latest)
        chances = []
        for visit in self.arms.over(self.pile, below.earliest, above.latest):
            start_t, end_t = max(visit.start_t, below.latest), min(visit.end_t, above.latest)
            spare_s = end_t - start_t
            if visit.player is below.player and visit.start_t <= below.latest:
                spare_s -= ONE_PLAY_S
            if visit.player is above.player and visit.end_t >= above.earliest:
                spare_s -= ONE_PLAY_S / 2
            # Had the pile lain open since, the card would have been read, unless it is unreadable.
            covered = below.rest is not None and below.rest.whole_t < visit.end_t + 0.2
            unseen = visit.end_t >= since or covered
            if unseen and spare_s >= 0 and self.holds_cards(visit.player, start_t):
                chances.append((spare_s, start_t, end_t, visit.player))
        if not chances:
            return None
        _, start_t, end_t, player = max(chances)
        return Landing.unknown(player, self.pile, start_t, end_t)


def _may_precede(late: Landing, early: Landing) -> bool:
    soon = late.latest - early.latest < 2 * ONE_PLAY_S
    return late.earliest <= early.latest + ONE_PLAY_S / 2 or (soon and _lies_beneath(late, early))


def _lies_beneath(late: Landing, early: Landing) -> bool:
    """Whether a card came to light already covered, while the one seen before it lay on top."""
    if late.rest is None or early.rest is None or not late.rest.first.buried:
        return False
    return any(t > late.latest for t in early.rest.top_times)


def one_card_apart(below: Landing, landing: Landing) -> bool:
    """Whether a single card between them would make both legal."""
    if below.card is None or landing.card is None:
        return False
    return (landing.card.rank - below.card.rank) % 13 in (0, 2, 11)


def timed(chain: Chain) -> Chain:
    """Give each card a moment of contact, in the chain's order."""
    before_t = math.inf
    for landing in reversed(chain):
        guess = max(landing.earliest + SHOWS_WITHIN_S, landing.latest - 0.4)
        before_t = landing.t = min(guess, landing.latest, before_t - 0.01)
    return chain
