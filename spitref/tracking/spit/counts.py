"""How many cards each player has left, and where those that they played came from."""

from collections.abc import Mapping
from dataclasses import dataclass

from spitref.referee.centre.moves import Act, Origin
from spitref.referee.seats import Seat
from spitref.referee.spit.rules import Rules
from spitref.tracking.spit.landings import Evidence, Landing
from spitref.tracking.spit.layout import Layout, twinned_suits
from spitref.tracking.spit.piles import Piles
from spitref.tracking.spit.trails import CARRY_S

MOST_MISSED = 2
"""More cards than this unaccounted for are likelier to be hidden in a hand."""
_EMPTY_HANDS_S = 0.6
_SPENDING = {(Act.PLAY, origin) for origin in (Origin.LAYOUT, Origin.HAND, None)}


@dataclass(frozen=True, kw_only=True)
class Opening:
    """How things stood when the evidence began."""

    rules: Rules
    left: Mapping[Seat, int]
    reserve: Mapping[Seat, int]
    counted: bool = True
    """Whether those numbers can be trusted."""
    fresh_deal: bool = True


@dataclass(frozen=True)
class Counts:
    opening: Opening
    piles: Piles
    layouts: Mapping[Seat, Layout]
    found: list[Landing]
    """The cards that already lay on the piles."""

    @property
    def trusted(self) -> bool:
        return self.opening.counted and not self.found

    def left(self, player: Seat, t: float) -> int:
        """In the layout and the hand, by the plays so far."""
        return self.opening.left[player] - len(self.spent(player, t))

    def spent(self, player: Seat, t: float) -> list[Landing]:
        """The plays from the layout and the hand."""
        plays = (each for each in self.piles.landings if each.t <= t and each.player is player)
        return [each for each in plays if self.kind(each) in _SPENDING]

    def kind(self, landing: Landing) -> tuple[Act, Origin | None]:
        if any(landing.rest is each.rest for each in self.found):
            return Act.JOIN, None
        if landing.flip:
            return Act.FLIP, None
        if landing.left_layout:
            return Act.PLAY, Origin.LAYOUT
        off_reserve = landing.from_reserve and not landing.source
        if off_reserve and landing.straight_from_reserve:
            return Act.PLAY, Origin.RESERVE
        if landing.player and self.layouts[landing.player].picked_up(landing.t):
            # A hand that holds cards may only have brushed the reserve; the count tells.
            surplus = off_reserve and self._played_too_many(landing.player)
            return Act.PLAY, Origin.RESERVE if surplus else Origin.HAND
        return Act.PLAY, Origin.RESERVE if off_reserve else None

    def looks_out(self, player: Seat, t: float) -> bool:
        """No pile on the table, no card in the hand, and no play afterwards."""
        layout = self.layouts[player]
        later = (each for each in self.piles.landings if each.player is player and each.t > t)
        return (
            layout.emptied_t is not None
            and layout.emptied_t <= t
            and not any(t < seen_t < t + _EMPTY_HANDS_S for seen_t in layout.row.backs_seen)
            and layout.now >= t + _EMPTY_HANDS_S
            and not any(each.t < t + 3 * CARRY_S for each in later)
        )

    def may_slap(self, player: Seat, t: float) -> bool:
        left = {seat: self.left(seat, t) for seat in Seat}
        if self.opening.rules.who_may_slap == "either":
            return any(left[seat] <= 1 or self.looks_out(seat, t) for seat in Seat)
        if left[player] <= 0:
            return True
        return (left[player] <= MOST_MISSED or not self.trusted) and self.looks_out(player, t)

    def miscount(self, player: Seat, t: float, candidates: list[Landing]) -> int:
        """By how many cards the count of the player's plays may be short."""
        before = [each for each in self.piles.landings if each.t < t and not each.flip]
        unowned = sum(
            not each.left_layout and not self.layouts[player.other].picked_up(each.t)
            for each in before
            if each.player is player.other
        )
        lifted = (each for each in self.piles.lifted if each.t < t and not each.seen_again)
        taken_back = sum(each.landing.player is player for each in lifted)
        played = {each.card for each in before}
        vanished = sum(
            each.evidence is Evidence.MISSING and each.player is player and each.card not in played
            for each in candidates
            if each.latest < t - CARRY_S
        )
        doubted = sum(each.doubt is not None for each in before)
        # Where two cards read alike, a play of either may be lost, and the next one with it.
        lost = MOST_MISSED if twinned_suits(self.layouts.values()) else 0
        return 1 + unowned + taken_back + vanished + doubted + lost

    def reserves_spent(self) -> bool:
        flips = [each.player for each in self.piles.landings if each.flip]
        return all(flips.count(seat) >= cards for seat, cards in self.opening.reserve.items())

    def _played_too_many(self, player: Seat) -> bool:
        plays = [e for e in self.piles.landings if e.player is player and not e.flip]
        seen = sum(each.evidence >= Evidence.SEEN and not each.doubt for each in plays)
        return self.trusted and seen > self.opening.left[player]
