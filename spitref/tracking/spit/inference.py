"""A round's moves, worked out afresh from all its evidence, so that later sights revise them."""

import math
from dataclasses import replace

from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.moves import Act, Move, Origin
from spitref.referee.spit.rules import LAYOUT_PILES
from spitref.tracking.spit.candidates import landings_of
from spitref.tracking.spit.centre import PILE_REACH
from spitref.tracking.spit.counts import MOST_MISSED, Counts, Opening
from spitref.tracking.spit.disturbance import lies_as_before
from spitref.tracking.spit.evidence import RoundEvidence
from spitref.tracking.spit.flips import blame_the_reserve
from spitref.tracking.spit.landings import Evidence, Landing, seat_of
from spitref.tracking.spit.layout import Layout, twinned_suits
from spitref.tracking.spit.piles import Piles, Told
from spitref.tracking.spit.slaps import Slap, SlapFinder
from spitref.tracking.spit.take_backs import lifted_of
from spitref.tracking.spit.trails import CARRY_S

_ALREADY_THERE_S = 0.25
"""A card that shows this soon after the table was found was lying there before."""
_GATHERING_S = 1.0


class Inference:
    def __init__(self, evidence: RoundEvidence, opening: Opening, told: Told) -> None:
        self._evidence, self._opening = evidence, opening
        self._rests = rests = evidence.rests()
        self._candidates = landings_of(rests, evidence.centre, evidence.now)
        self._in_rows = [rest for rest in rests if not evidence.centre.holds(rest.centre)]
        self._told = told
        self.layouts = {
            seat: Layout(
                seat, row, [r for r in self._in_rows if seat_of(r) is seat], rests, evidence.now
            )
            for seat, row in evidence.rows.items()
        }
        self._twinned = twinned_suits(self.layouts.values())
        self._found = self._already_there()
        self.piles = self._piles(until_t=evidence.bare_since or math.inf)
        self.slaps = self._slaps()
        if ending := self.ending:
            self._close(ending)

    @property
    def ending(self) -> Slap | None:
        return next((slap for slap in self.slaps if slap.ends_round), None)

    def moves(self) -> list[Move]:
        """In time order, with no ids. Nothing is said until a card is on a pile."""
        landings = self.piles.landings
        if not landings:
            return []
        end_t = self.ending.t if self.ending else self._evidence.bare_since or math.inf
        moves = self._opening_moves()
        moves += [self._move(each) for each in landings if each.evidence is not Evidence.TOLD]
        moves += [m for m in self._lifted() + self._layout_moves(landings) if m.t < end_t]
        moves += [
            Move(t=press.end_t, act=Act.TIDY, player=press.player, pile=press.pile)
            for press in self._finder().tidyings(landings[0].latest, end_t - _GATHERING_S)
            if not any(each.landing.latest < press.end_t < each.t + 1 for each in self.piles.lifted)
        ]
        moves += [self._slap_move(slap) for slap in self.slaps]
        return sorted(moves + self._closing_moves(landings[-1].t), key=lambda move: move.t)

    @property
    def _counts(self) -> Counts:
        return Counts(self._opening, self.piles, self.layouts, self._found)

    def _already_there(self) -> list[Landing]:
        """Cards on the piles from the start, if they are more than one pair of flips."""
        by_t = self._evidence.start_t + _ALREADY_THERE_S
        there = [c for c in self._candidates if c.evidence is Evidence.SEEN and c.latest <= by_t]
        lone_flips = len({each.pile for each in there}) == len(there)
        full_rows = all(
            self._evidence.rows[seat].most_piles >= min(left, LAYOUT_PILES)
            for seat, left in self._opening.left.items()
        )
        return [] if self._opening.fresh_deal and lone_flips and full_rows else there

    def _piles(self, until_t: float) -> Piles:
        """What shows after `until_t` was uncovered by gathering, not played."""
        tops = [_top([c for c in self._found if c.pile is pile]) for pile in Pile]
        candidates = [
            replace(each, evidence=min(each.evidence, Evidence.GLIMPSED))
            if each.latest > until_t and each.rest and not each.left_layout
            else replace(each, rank_sure=each.rank_sure and each not in self._found)
            for each in self._candidates
            if each.earliest <= until_t and (each in tops or each not in self._found)
        ]
        centre = self._evidence.centre
        lain = [rest for rest in self._rests if centre.distance(rest.centre) < PILE_REACH]
        rests = {pile: [r for r in lain if centre.pile_at(r.centre) is pile] for pile in Pile}
        piles = Piles(
            candidates, rests, self._evidence.arms, self._opening.rules, self._holds_cards
        )
        lifted = lifted_of(piles.seen, self._in_rows, centre, self._opening.rules)
        # A card that vanishes as the round ends is under the slap, unless it never lay there.
        gone = [
            e for e in lifted if e.t < until_t - (0.5 if e.had_landed and e.landing.let_go else 0.2)
        ]
        piles.set_aside(gone, centre)
        piles.obey(self._told)
        piles.work_out(self._evidence.now, centre, joined=bool(self._found))
        return piles

    def _holds_cards(self, player: Seat, t: float) -> bool:
        return self.layouts[player].picked_up(t)

    def _finder(self) -> SlapFinder:
        evidence = self._evidence
        return SlapFinder(
            evidence.arms, self.piles.landings, self._may_slap, self._unmoved, evidence.now
        )

    def _slaps(self) -> list[Slap]:
        landings = self.piles.landings
        if not landings:
            return []
        slaps = self._finder().find(after_t=landings[0].latest + 0.3)
        # By the count such a slap would end the round, yet play went on: the count is wrong.
        return [
            s for s in slaps if self._counts.left(s.player, s.t) > 0 or not self._play_went_on(s.t)
        ]

    def _may_slap(self, player: Seat, t: float) -> bool:
        return not self._play_went_on(t) and self._counts.may_slap(player, t)

    def _play_went_on(self, t: float) -> bool:
        gather_t = self._evidence.bare_since or math.inf
        later = (each for each in self.piles.landings if t + 0.5 < each.t < gather_t - 3)
        real = (
            each.left_layout or (each.flip and each.from_reserve)
            for each in later
            if each.rank_sure and not each.doubt
        )
        return sum(real) >= 2

    def _unmoved(self, pile: Pile, start_t: float, end_t: float) -> bool | None:
        """Whether the top card lay afterwards just as it had before; None if it was not seen."""
        tops = [each.rest for each in self.piles.chains[pile] if each.latest < start_t][-1:]
        if not tops or tops[0] is None:
            return True if pile not in self._evidence.centre.piles else None
        return lies_as_before(tops[0], self._rests, start_t, end_t)

    def _close(self, ending: Slap) -> None:
        self.piles = self._piles(until_t=ending.t + 0.1)
        for chain in self.piles.chains.values():
            for at, landing in enumerate(chain):
                if landing.player is ending.player:
                    landing.t = min(landing.t, ending.t - 0.002 * (len(chain) - at))
        for seat in Seat:
            if self._counts.trusted and self._counts.left(seat, ending.t) < 0:
                blame_the_reserve(self._counts.spent(seat, ending.t), self._evidence.arms)
        if self._counts.trusted and self._counts.looks_out(ending.player, ending.t):
            for _ in range(min(self._counts.left(ending.player, ending.t), MOST_MISSED)):
                self.piles.add_owed(ending.player, ending.t)

    def _opening_moves(self) -> list[Move]:
        if self._found or not self._opening.fresh_deal:
            return []
        # An arm that hid a pile throughout must not look like a misdeal.
        due = {seat: min(left, LAYOUT_PILES) for seat, left in self._opening.left.items()}
        first_t, piles = self.piles.landings[0].t, {}
        for seat, counted in self._evidence.dealt_piles.items():
            read = self.layouts[seat].places_before(first_t + CARRY_S)
            piles[seat] = due[seat] if due[seat] in (counted, read) else counted
        shown = self._evidence.deal_seen
        return [
            Move(
                t=self._evidence.start_t,
                act=Act.DEAL,
                player=seat,
                count=piles[seat] if piles[seat] == due[seat] or shown[seat] else None,
            )
            for seat in Seat
        ]

    def _move(self, landing: Landing) -> Move:
        act, origin = self._counts.kind(landing)
        doubt = landing.doubt
        twinned = landing.card is not None and landing.card.suit in self._twinned
        if origin is Origin.RESERVE and landing.player and not landing.straight_from_reserve:
            holding = self._holds_cards(landing.player, landing.t)
            doubt = doubt or ("the card may have been in the hand" if holding else None)
        return Move(
            t=landing.t,
            act=act,
            player=None if act is Act.JOIN else landing.player,
            card=landing.card,
            pile=landing.pile,
            origin=origin,
            doubt=doubt,
            rank_sure=landing.rank_sure,
            suit_sure=landing.suit_sure and not twinned,
        )

    def _slap_move(self, slap: Slap) -> Move:
        """A count is no ground for calling a slap early: the player's cards must be seen."""
        layout, doubt = self.layouts[slap.player], slap.doubt
        lying = any(rest.first_t < slap.t < rest.last_t for rest in layout.lain)
        held = any(slap.t < t < slap.t + CARRY_S for t in layout.row.backs_seen)
        if not (lying or held) and self._counts.left(slap.player, slap.t) > 0:
            doubt = "the player had no card in view"
        if not slap.ends_round and self._may_answer(slap):
            doubt = "the opponent's hand may have been there first"
        return Move(t=slap.t, act=Act.SLAP, player=slap.player, pile=slap.pile, doubt=doubt)

    def _may_answer(self, slap: Slap) -> bool:
        """Whether the opponent may have ended the round, though the count does not yet say so."""
        rival, arms = slap.player.other, self._evidence.arms
        left = self._counts.left(rival, slap.t)
        if (ending := self.ending) and ending.player is rival and ending.t <= slap.t:
            return left > 0 or self._evidence.now - ending.t < CARRY_S
        there = (v for pile in Pile for v in arms.over(pile, slap.t - 0.3, slap.t))
        near_the_end = left <= MOST_MISSED or self.layouts[rival].emptied_t is not None
        return near_the_end and any(visit.player is rival for visit in there)

    def _lifted(self) -> list[Move]:
        moves: list[Move] = []
        stayed = {(each.card, each.pile) for each in self.piles.landings}
        for lifted in self.piles.lifted:
            landed = replace(self._move(lifted.landing), suit_sure=False)
            back = Move(t=lifted.t, act=Act.TAKE_BACK, card=landed.card, pile=landed.pile)
            back = replace(back, player=landed.player)
            if any(m.card == landed.card and abs(m.t - landed.t) < CARRY_S / 2 for m in moves):
                continue
            if lifted.had_landed:
                # If the chain has a card landing meanwhile, this one cannot have lain on top.
                meanwhile = (
                    each
                    for each in self.piles.landings
                    if each.pile is landed.pile and landed.t <= each.t <= back.t + 0.3
                )
                moves += [] if any(meanwhile) else [landed, back]
            elif (landed.card, landed.pile) not in stayed:
                moves.append(replace(back, act=Act.WITHDRAW))
        return moves

    def _layout_moves(self, landings: list[Landing]) -> list[Move]:
        moves = []
        for seat, layout in self.layouts.items():
            moves += [move for move in layout.moves(landings) if not self._scoops(seat, move)]
            emptied_t = layout.emptied_t
            if emptied_t is None or self._counts.left(seat, emptied_t + CARRY_S / 2) <= 0:
                continue
            # Cards played as the rest were lifted count in the player's favour.
            t = emptied_t + CARRY_S / 4
            surplus = self._counts.left(seat, t) - self._opening.rules.hand_size
            inferred = surplus <= self._counts.miscount(seat, t, self._candidates)
            held = any(t - 0.5 < seen_t < t + CARRY_S for seen_t in layout.row.backs_seen)
            doubt = "a play may have been missed" if inferred or not held else None
            moves.append(Move(t=t, act=Act.PICK_UP, player=seat, doubt=doubt))
        return moves

    def _scoops(self, player: Seat, move: Move) -> bool:
        """A player who may pick the layout up may well heap it together first."""
        if not (move.card and move.onto) or move.card.rank == move.onto.rank:
            return False
        return self._counts.left(player, move.t) <= self._opening.rules.hand_size

    def _closing_moves(self, last_t: float) -> list[Move]:
        gather_t = self._evidence.bare_since
        if gather_t is None or not self._evidence.gathered:
            return []
        player, pile = self._evidence.taker(gather_t)
        moves = [Move(t=gather_t, act=Act.GATHER, player=player, pile=pile)]
        if self.ending or not self._counts.reserves_spent():
            return moves
        stuck = Move(t=last_t + 0.01, act=Act.STALEMATE)
        left = [self._counts.left(seat, gather_t) for seat in Seat]
        if min(left) <= 0:
            return moves
        turned_over = self._opening.rules.stalemate == "turn_over" and not any(
            layout.emptied_t for layout in self.layouts.values()
        )
        return [stuck] if turned_over else [stuck, *moves]


def _top(landings: list[Landing]) -> Landing | None:
    """Of cards found lying together, the one that no other hides a corner of."""
    rests = [(each, each.rest) for each in landings if each.rest]
    best = max(rests, key=lambda pair: (pair[1].two_corners, pair[1].weight), default=None)
    return best[0] if best else None
