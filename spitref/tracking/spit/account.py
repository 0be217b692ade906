"""Puts what was inferred of a round as moves for the log, each with any reason to doubt it."""

import math
from dataclasses import replace

from spitref.referee.centre.moves import Act, Move, Origin
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.rules import LAYOUT_PILES
from spitref.tracking.spit.counts import MOST_MISSED
from spitref.tracking.spit.inference import Inference
from spitref.tracking.spit.landings import Evidence, Landing
from spitref.tracking.spit.layout import twinned_suits
from spitref.tracking.spit.slaps import Slap
from spitref.tracking.spit.trails import CARRY_S

_GATHERING_S = 1.0


class Account:
    def __init__(self, inference: Inference) -> None:
        self._inference, self._ending = inference, inference.ending
        self._evidence, self._opening = inference.evidence, inference.opening
        self._piles, self._layouts = inference.piles, inference.layouts
        self._counts = inference.counts
        self._twinned = twinned_suits(self._layouts.values())

    def moves(self) -> list[Move]:
        """In time order, with no ids. Nothing is said until a card is on a pile."""
        landings = self._piles.landings
        if not landings:
            return []
        end_t = self._ending.t if self._ending else self._evidence.bare_since or math.inf
        moves = self._opening_moves()
        moves += [self._move(each) for each in landings if each.evidence is not Evidence.TOLD]
        moves += [m for m in self._lifted() + self._layout_moves(landings) if m.t < end_t]
        moves += [
            Move(t=press.end_t, act=Act.TIDY, player=press.player, pile=press.pile)
            for press in self._inference.finder().tidyings(landings[0].latest, end_t - _GATHERING_S)
            if not any(
                each.landing.latest < press.end_t < each.t + 1 for each in self._piles.lifted
            )
        ]
        moves += [self._slap_move(slap) for slap in self._inference.slaps]
        return sorted(moves + self._closing_moves(landings[-1].t), key=lambda move: move.t)

    def _opening_moves(self) -> list[Move]:
        if self._inference.found or not self._opening.fresh_deal:
            return []
        # An arm that hid a pile throughout must not look like a misdeal.
        due = {seat: min(left, LAYOUT_PILES) for seat, left in self._opening.left.items()}
        first_t, piles = self._piles.landings[0].t, {}
        for seat, counted in self._evidence.dealt_piles.items():
            read = self._layouts[seat].places_before(first_t + CARRY_S)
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
            holding = self._layouts[landing.player].picked_up(landing.t)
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
        layout, doubt = self._layouts[slap.player], slap.doubt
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
        if (ending := self._ending) and ending.player is rival and ending.t <= slap.t:
            return left > 0 or self._evidence.now - ending.t < CARRY_S
        there = (v for pile in Pile for v in arms.over(pile, slap.t - 0.3, slap.t))
        near_the_end = left <= MOST_MISSED or self._layouts[rival].emptied_t is not None
        return near_the_end and any(visit.player is rival for visit in there)

    def _lifted(self) -> list[Move]:
        moves: list[Move] = []
        stayed = {(each.card, each.pile) for each in self._piles.landings}
        for lifted in self._piles.lifted:
            landed = replace(self._move(lifted.landing), suit_sure=False)
            back = Move(t=lifted.t, act=Act.TAKE_BACK, card=landed.card, pile=landed.pile)
            back = replace(back, player=landed.player)
            if any(m.card == landed.card and abs(m.t - landed.t) < CARRY_S / 2 for m in moves):
                continue
            if lifted.had_landed:
                # If the chain has a card landing meanwhile, this one cannot have lain on top.
                meanwhile = (
                    each
                    for each in self._piles.landings
                    if each.pile is landed.pile and landed.t <= each.t <= back.t + 0.3
                )
                moves += [] if any(meanwhile) else [landed, back]
            elif (landed.card, landed.pile) not in stayed:
                moves.append(replace(back, act=Act.WITHDRAW))
        return moves

    def _layout_moves(self, landings: list[Landing]) -> list[Move]:
        moves = []
        for seat, layout in self._layouts.items():
            moves += [move for move in layout.moves(landings) if not self._scoops(seat, move)]
            emptied_t = layout.emptied_t
            if emptied_t is None or self._counts.left(seat, emptied_t + CARRY_S / 2) <= 0:
                continue
            # Cards played as the rest were lifted count in the player's favour.
            t = emptied_t + CARRY_S / 4
            surplus = self._counts.left(seat, t) - self._opening.rules.hand_size
            inferred = surplus <= self._counts.miscount(seat, t, self._inference.candidates)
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
        if self._ending or not self._counts.reserves_spent():
            return moves
        stuck = Move(t=last_t + 0.01, act=Act.STALEMATE)
        left = [self._counts.left(seat, gather_t) for seat in Seat]
        if min(left) <= 0:
            return moves
        turned_over = self._opening.rules.stalemate == "turn_over" and not any(
            layout.emptied_t for layout in self._layouts.values()
        )
        return [stuck] if turned_over else [stuck, *moves]
