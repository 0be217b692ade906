"""Tells slaps from plays, hovering and tidying."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from spitref.referee.seats import Pile, Seat
from spitref.tracking.spit.arms import PALM_LOST_S, Arms, Press, Visit
from spitref.tracking.spit.landings import Landing

_SHORTEST_S = 0.2
"""A hand that lays a card is gone sooner."""
_ON_THE_PILE = 0.55
"""Card lengths from the pile's middle to the palm's."""
_AFTER_LAST_CARD_S = 0.6
"""A hand that stays on its last card for this long has slapped it."""
_ANSWER_S = 1.2
"""Later than this, the other hand has come to gather a pile."""
_TOO_CLOSE_S = 0.2
"""Within this only a photo finish can order two slaps, so the one that was allowed goes first."""
_COVERS_PILE = 0.3
_ACCUSING_S = 0.3
_SQUARELY = 0.3
"""Fingers that tidy a pile leave the palm farther out than this."""
_BRIEF_S = 0.5
"""A hand that thinks it has won the pile stays longer."""
_STILL = 0.1
_STRIKE = 0.5
"""Card lengths in the quarter second before contact; a hovering hand drifts in."""
_SETTLE_S = 0.3
"""After the hand lifts: time to see whether it left a card or moved the pile."""
_LONG_HOLD_S = 1.5


@dataclass(frozen=True)
class Slap:
    t: float
    player: Seat
    pile: Pile
    doubt: str | None = None
    ends_round: bool = False


@dataclass(frozen=True)
class SlapFinder:
    arms: Arms
    landings: list[Landing]
    may_slap: Callable[[Seat, float], bool]
    unmoved: Callable[[Pile, float, float], bool | None]
    """Whether a pile lay after that time as it had before, where that was seen."""
    now: float

    def find(self, after_t: float) -> list[Slap]:
        """The slaps that came too early, then the one that ends the round and its answer."""
        # A palm with no arm of that player's behind it is the other player's, mistaken.
        presses = [
            press
            for press in self.arms.presses
            if press.start_t > after_t
            and any(
                v.player is press.player
                for v in self.arms.over(press.pile, press.start_t, press.end_t)
            )
        ]
        held = [
            press
            for press in presses
            if (press.held_s >= _SHORTEST_S and press.off_centre <= _ON_THE_PILE)
            or self._pinned(press, _SQUARELY)
        ]
        # A player who may slap is believed on less.
        likely = [press for press in presses if press in held or self._pinned(press, _ON_THE_PILE)]
        allowed = [slap for press in likely if (slap := self._allowed(press))]
        covered = self._covered(after_t)
        allowed += [slap for slap in covered if not _any_near(allowed, slap.player, slap.t)]
        first = min(allowed, key=lambda slap: slap.t, default=None)
        early: list[Slap] = []
        for press in held:
            in_play = first is None or press.start_t < first.t - _TOO_CLOSE_S
            if (
                in_play
                and self._struck(press)
                and not _any_near(early, press.player, press.start_t)
            ):
                early.append(Slap(press.start_t, press.player, press.pile, self._doubt(press)))
        if first is None:
            return early
        answers = [
            Slap(max(press.start_t, first.t + 0.001), press.player, press.pile)
            for press in held
            if press.player is not first.player
            and -_TOO_CLOSE_S <= press.start_t - first.t <= _ANSWER_S
            and not self._laid(press)
        ]
        return [*early, first, *(answers or self._answers_by_arm(first))[:1]]

    def tidyings(self, after_t: float, before_t: float) -> list[Press]:
        """The presses that laid no card and left a pile lying otherwise."""
        found: list[Press] = []
        for press in self.arms.presses:
            if (
                after_t < press.start_t < press.end_t < min(before_t, self.now - _SETTLE_S)
                and press.held_s >= _ACCUSING_S
                and not any(press.start_t - other.end_t < _LONG_HOLD_S for other in found)
                and not any(
                    each.pile is press.pile and -0.3 < each.t - press.start_t < press.held_s + 0.3
                    for each in self.landings
                )
                and self._tidied(press)
            ):
                found.append(press)
        return found

    def _pinned(self, press: Press, reach: float) -> bool:
        """Whether the palm struck the pile, and was lost only under the opponent's."""
        return press.off_centre <= reach and any(
            visit.player is not press.player
            and press.start_t < visit.start_t <= press.end_t + _SHORTEST_S / 2
            and visit.depth >= _COVERS_PILE
            and visit.end_t - visit.start_t >= _AFTER_LAST_CARD_S
            for visit in self.arms.over(press.pile, press.start_t, press.end_t + _SHORTEST_S)
        )

    def _stays(self, pile: Pile, visit: Visit) -> bool:
        """Whether the arm stays on the pile, or its palm does once the other arm hides it."""
        return visit.end_t - visit.start_t >= _AFTER_LAST_CARD_S or any(
            (press.player, press.pile) == (visit.player, pile)
            and 0 < press.start_t - visit.end_t < PALM_LOST_S
            and press.held_s >= _AFTER_LAST_CARD_S
            for press in self.arms.presses
            if visit.depth >= _COVERS_PILE
        )

    def _answers_by_arm(self, first: Slap) -> list[Slap]:
        """Of two palms on one pile only one may be found, but the second arm shows."""
        return [
            Slap(max(visit.start_t + 0.05, first.t + 0.001), visit.player, first.pile)
            for visit in self.arms.over(first.pile, first.t, first.t + _ANSWER_S)
            if visit.player is not first.player
            and -_TOO_CLOSE_S <= visit.start_t - first.t <= _ANSWER_S / 2
            and visit.depth >= _COVERS_PILE
            and visit.end_t - visit.start_t >= _AFTER_LAST_CARD_S / 2
        ]

    def _laid(self, press: Press) -> Landing | None:
        for landing in reversed(self.landings):
            same_hand = landing.player is press.player and landing.pile is press.pile
            if same_hand and press.start_t - 0.15 <= landing.t <= press.end_t + 0.1:
                return landing
        return None

    def _allowed(self, press: Press) -> Slap | None:
        t = press.start_t
        if laid := self._laid(press):
            t = laid.t + 0.1
            if press.end_t - laid.t < _AFTER_LAST_CARD_S:
                return None
        if not self.may_slap(press.player, t):
            return None
        return Slap(t, press.player, press.pile, ends_round=True)

    def _covered(self, after_t: float) -> list[Slap]:
        """A palm that the other hand lands on at once is never found, but its arm stays."""
        return [
            Slap(visit.start_t + 0.05, visit.player, pile, ends_round=True)
            for pile in Pile
            for visit in self.arms.over(pile, after_t, self.now)
            if visit.start_t > after_t
            and self._stays(pile, visit)
            and self.may_slap(visit.player, visit.start_t - 0.1)
            and (
                visit.depth >= _COVERS_PILE
                or any(
                    press.pile is pile and visit.overlaps(press.start_t, press.end_t)
                    for press in self.arms.presses
                    if press.held_s >= _SHORTEST_S
                )
            )
        ]

    def _struck(self, press: Press) -> bool:
        decided = self.now - press.end_t >= _SETTLE_S or press.held_s >= _LONG_HOLD_S
        return (
            decided
            and press.held_s >= _ACCUSING_S
            and press.approach >= _STRIKE
            and not self._laid(press)
            and not self._tidied(press)
        )

    def _tidied(self, press: Press) -> bool:
        if press.off_centre <= _SQUARELY or (unmoved := self._unmoved(press)):
            return False
        return unmoved is False or press.held_s < _BRIEF_S

    def _unmoved(self, press: Press) -> bool | None:
        return self.unmoved(press.pile, press.start_t, press.end_t)

    def _doubt(self, press: Press) -> str | None:
        settled = press.path[1:-1] or press.path
        middle = np.median(settled, axis=0)
        wander = np.percentile([math.dist(xy, middle) for xy in settled], 90)
        unmoved = self._unmoved(press)
        reach = _ON_THE_PILE if unmoved else _SQUARELY
        if press.off_centre > reach or wander > _STILL or unmoved is False:
            return "the hand may only have hovered or tidied the pile"
        return None


def _any_near(slaps: list[Slap], player: Seat, t: float) -> bool:
    return any(slap.player is player and abs(slap.t - t) < _LONG_HOLD_S for slap in slaps)
