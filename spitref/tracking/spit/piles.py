"""The likeliest history of both centre piles."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act, Move
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import Rules, fits
from spitref.tracking.spit.arms import Arms
from spitref.tracking.spit.centre import SQUARELY, Centre
from spitref.tracking.spit.chain import SHOWS_WITHIN_S, Chain, Mender, timed
from spitref.tracking.spit.doubts import doubt_of, raise_doubts
from spitref.tracking.spit.flips import (
    TOGETHER_S,
    is_answered,
    mark_faint_reserve_plays,
    mark_flips,
    unmark_reserve_plays,
)
from spitref.tracking.spit.landings import Evidence, Landing
from spitref.tracking.spit.owed import Owed
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.take_backs import Lifted, name_taker, restore_winner, touched_and_lifted
from spitref.tracking.spit.touches import touches_of

_SAME_MOVE_S = 0.5
_LET_GO_S = 1.5
"""A card that is still under its hand may yet be taken away, so it is not accused before this."""


@dataclass(frozen=True)
class Told:
    """What people have said: `moves` stand, and the camera's `overruled` ones do not."""

    moves: Sequence[Move] = ()
    overruled: Sequence[Move] = ()

    def covers(self, move: Move) -> bool:
        """Whether a person has already added, changed or removed this move."""
        return any(
            (said.act, said.player, said.pile) == (move.act, move.player, move.pile)
            and (said.card == move.card or move.card is None)
            and abs(said.t - move.t) < 2 * _SAME_MOVE_S
            for said in (*self.moves, *self.overruled)
        )


class Piles:
    def __init__(
        self,
        candidates: list[Landing],
        rests: Mapping[Pile, list[Rest]],
        arms: Arms,
        rules: Rules,
        holds_cards: Callable[[Seat, float], bool],
    ) -> None:
        self._rules, self._arms, self._holds_cards = rules, arms, holds_cards
        self._seen = _each_once([each for each in candidates if each.evidence is Evidence.SEEN])
        self._spares = [each for each in candidates if each.evidence < Evidence.SEEN]
        self._menders = {
            pile: Mender(pile, rules, arms, self._spares, rests[pile], holds_cards) for pile in Pile
        }
        self.chains: dict[Pile, Chain] = {pile: [] for pile in Pile}
        self.lifted: list[Lifted] = []

    @property
    def seen(self) -> list[Landing]:
        return self._seen

    @property
    def landings(self) -> list[Landing]:
        return sorted((each for chain in self.chains.values() for each in chain), key=lambda c: c.t)

    def set_aside(self, lifted: list[Lifted], centre: Centre) -> None:
        touched = touched_and_lifted(self._spares, self._seen, centre)
        for each in lifted:
            self._seen.remove(each.landing)
            name_taker(each, self._arms)
            restore_winner(each, self._seen, self._arms)
            # Should the next card fit only this one, then it was never lifted.
            self._spares.append(
                replace(each.landing, evidence=Evidence.GLIMPSED, elsewhere=each.seen_again)
            )
        gone = {each.landing.rest for each in touched}
        self._spares[:] = [spare for spare in self._spares if spare.rest not in gone]
        for each in touched:
            restore_winner(each, self._seen, self._arms)
        self.lifted = lifted + touched
        self._seen = _each_once(self._seen)

    def obey(self, told: Told) -> None:
        for move in (*told.overruled, *told.moves):
            near = [
                each
                for each in self._seen
                if each.pile is move.pile
                and (abs(each.latest - move.t) < _SAME_MOVE_S or move in told.moves)
                and each.card == move.card
            ] or [
                each
                for each in self._seen
                if move in told.overruled
                and each.pile is move.pile
                and each.earliest <= move.t <= each.latest
            ]
            if near and move.act in (Act.FLIP, Act.PLAY):
                self._seen.remove(near[0])
        self._seen += [
            Landing(
                card=move.card,
                evidence=Evidence.TOLD,
                earliest=move.t,
                latest=move.t,
                pile=move.pile,
                player=move.player,
                flip=move.act is Act.FLIP,
                rank_sure=True,
            )
            for move in told.moves
            if move.act in (Act.FLIP, Act.PLAY) and move.pile
        ]
        self._seen.sort(key=lambda each: each.latest)

    def work_out(self, now: float, centre: Centre, *, joined: bool) -> None:
        reserves_seen_t = centre.reserve_seen_t
        self._add_faint_flips()
        mark_flips(
            self._seen,
            self._arms,
            self._rules,
            self._holds_cards,
            joined=joined,
            reserves_seen=bool(reserves_seen_t),
        )
        for faint in [c for c in self._seen if c.evidence is Evidence.RESTED and not c.flip]:
            self._seen.remove(faint)
            self._spares.append(faint)
        self._add_unseen_flips(now)
        unmark_reserve_plays(self._seen, self._arms, self._rules, reserves_seen_t)
        for pile, mender in self._menders.items():
            seen = [each for each in self._seen if each.pile is pile]
            chain = mender.mend(self._settled(seen, mender, now, centre), now)
            if (
                chain[1:]
                and not mender.follows(*chain[-2:])
                and self._unsettled(chain[-1], now, centre)
            ):
                chain.pop()
            raise_doubts(chain, mender)
            self.chains[pile] = timed(chain)
            known = chain + [each.landing for each in self.lifted if each.landing.pile is pile]
            self.lifted += touches_of(pile, self._arms.visits[pile], known, mender.glimpses, centre)
        mark_faint_reserve_plays(self.landings, self._arms, self._holds_cards)
        for each in self.lifted:
            self._judge_lifted(each.landing)

    def unclear(self) -> Iterator[tuple[Pile, float, float, bool]]:
        """The stretches in which a card may have landed unseen, and whether a foul hangs on it."""
        for pile, chain in self.chains.items():
            for below, landing in pairwise(chain):
                jump = not self._menders[pile].follows(below, landing)
                if jump or below.evidence < Evidence.RESTED:
                    yield pile, self._arms.busy_since(pile, landing.latest), landing.latest, jump
        for spare in self._spares:
            carried = spare.evidence is Evidence.CARRIED and not spare.elsewhere
            known = spare.source is not None and spare.source.two_corners
            pile_of = spare.pile if carried and known else None
            if pile_of and self._arms.over(pile_of, spare.earliest, spare.latest):
                yield pile_of, spare.last_t, spare.last_t + _SAME_MOVE_S, False

    def accused(self) -> set[tuple[Card | None, Pile | None]]:
        """The cards that would be called as not fitting, those lifted again included."""
        unfit = [
            landing
            for pile, chain in self.chains.items()
            for below, landing in pairwise(chain)
            if not self._menders[pile].follows(below, landing)
        ]
        unfit += [each.landing for each in self.lifted if each.had_landed]
        return {(each.card, each.pile) for each in unfit if each.doubt is None}

    def would_jump(self, card: Card, pile: Pile) -> bool:
        """Whether the card is not on that pile yet, and does not go on its top."""
        cards = [landing.card for landing in self.chains[pile]]
        top = cards[-1] if cards else None
        return top is not None and card not in cards and not fits(card, top, self._rules)

    def add_owed(self, player: Seat, before_t: float) -> None:
        """The player has no cards left, yet one is not in the record."""
        Owed(self.chains, self._menders, self._spares, self._arms).add(player, before_t)

    def _settled(self, seen: Chain, mender: Mender, now: float, centre: Centre) -> Chain:
        """Without the cards that do not fit and may still be in the air, whatever follows them."""
        kept = seen[:1]
        for landing in seen[1:]:
            in_the_air = not landing.let_go and self._unsettled(landing, now, centre)
            squarely = landing.rest and centre.distance(landing.rest.centre) < SQUARELY
            if not in_the_air or squarely or mender.follows(kept[-1], landing):
                kept.append(landing)
        return kept

    def _unsettled(self, landing: Landing, now: float, centre: Centre) -> bool:
        """Whether it is too soon to accuse a card: it may be taken away, or prove to be a flip."""
        rest = landing.rest
        if rest is None or landing.pile is None or now - landing.last_t > _LET_GO_S:
            return False
        if now - landing.latest > _LET_GO_S:
            return not rest.released
        visits = self._arms.over(landing.pile, now, now)
        hand_off = all(visit.player is not landing.player for visit in visits)
        squarely = centre.distance(rest.centre) < SQUARELY
        alone = sum((rest.released, squarely, hand_off and rest.whole_t >= now)) >= 2
        # A card that still shows in the layout may be this one's twin.
        source = landing.source
        vouched = (
            landing.left_layout and source is not None and source.clear and source.last_t < now
        )
        no_flip = len(centre.reserves) == len(Pile) and not self._arms.came_from_reserve(now)
        return not (alone and (vouched or (no_flip and rest.clear)) and not landing.from_reserve)

    def _add_faint_flips(self) -> None:
        """A flip need not fit, so the chain cannot vouch for it; a hand from the reserve does."""
        faint = [s for s in self._spares if s.evidence is Evidence.RESTED and not s.left_layout]
        for spare in sorted(faint, key=lambda s: -s.rest.weight if s.rest else 0):
            rivals = (each for each in self._seen if each.pile is spare.pile)
            if any(abs(each.latest - spare.latest) < _SAME_MOVE_S / 2 for each in rivals):
                continue
            touches = self._arms.reserve_visits
            if any(v.player is spare.player and 0 < spare.latest - v.end_t < 0.7 for v in touches):
                self._spares.remove(spare)
                self._seen.append(spare)
        self._seen.sort(key=lambda each: each.latest)

    def _add_unseen_flips(self, now: float) -> None:
        """One flip with no partner, while the other hand also went from its reserve to its pile."""
        for flip in [each for each in self._seen if each.flip and each.pile and each.player]:
            assert flip.pile and flip.player
            pile, player = flip.pile.other, flip.player.other
            around = flip.latest - TOGETHER_S, flip.latest + TOGETHER_S
            there = [each for each in self._seen if each.pile is pile]
            if now < around[1] or is_answered(flip, self._seen):
                continue
            since_t = max(
                [around[0], *(e.latest for e in there if e.flip and e.latest < flip.latest)]
            )
            touches = (v for v in self._arms.reserve_visits if v.overlaps(since_t, flip.latest))
            visits = [
                v
                for v in self._arms.over(pile, *around)
                if v.player is player
                and not any(v.overlaps(e.earliest, e.latest + SHOWS_WITHIN_S) for e in there)
            ]
            if visits and any(touch.player is player for touch in touches):
                t = min(visits[0].start_t, flip.latest)
                new = (
                    r for r in self._menders[pile].rests if visits[0].overlaps(r.first_t, r.first_t)
                )
                read = max((r for r in new if r.clear), key=lambda r: r.weight, default=None)
                unseen = Landing.unknown(player, pile, t, t)
                self._seen.append(replace(unseen, flip=True, card=read.card if read else None))
        self._seen.sort(key=lambda each: each.latest)

    def _judge_lifted(self, landing: Landing) -> None:
        assert landing.pile
        landing.t = landing.latest
        below = [each for each in self.chains[landing.pile] if each.t <= landing.t]
        if below and not self._menders[landing.pile].follows(below[-1], landing):
            landing.doubt = doubt_of([*below, landing], len(below), self._menders[landing.pile])
            if landing.rest and not (landing.rest.released and landing.rest.two_corners):
                landing.doubt = landing.doubt or "the card may only have hovered"
            if not landing.left_layout and self._arms.came_from_reserve(landing.latest):
                landing.doubt = landing.doubt or "the card may have come from the reserve"


def _each_once(seen: list[Landing]) -> list[Landing]:
    """In time order. A card that seems to land on itself, from nowhere, was only pushed."""
    kept: list[Landing] = []
    for landing in sorted(seen, key=lambda each: each.latest):
        below = next((each for each in reversed(kept) if each.pile is landing.pile), None)
        if below and below.card == landing.card and below.let_go and not landing.left_layout:
            below.last_t = max(below.last_t, landing.last_t)
        else:
            kept.append(landing)
    return kept
