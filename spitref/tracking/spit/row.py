"""Which places of a player's layout hold a pile, whatever its cards are."""

from dataclasses import dataclass

import numpy as np

from spitref.tracking.spit.places import BARE, HIDDEN, NARROWEST_PILE, PILE, Places, piles_in, runs
from spitref.vision.observations import ARM, Look, Surface

_HALF_HEIGHT = 0.5
_PILE_SHARE = 0.45
"""Of a column through the row; piles are never in a perfect line."""
_ARM_SHARE = 0.25
_STEADY_S = 0.25
"""Longer than a carried card takes to pass."""
_CLEAR_OF_HANDS = 0.75
"""Cards nearer than this to a hand may be held in it."""
_IS_CARD = np.isin(list(Surface), (Surface.FACE, Surface.BACK))
_IS_ARM = np.isin(list(Surface), list(ARM.values()))


@dataclass(eq=False)
class NewPile:
    """A pile where the table had been bare since `bare_t`."""

    t: float
    bare_t: float
    x: float


class Row:
    def __init__(self, y: float) -> None:
        self.y = y
        self.new_piles: list[NewPile] = []
        self.places = Places()
        self.piles = 0
        """How many have lain in plain view for a while; arms may hide more."""
        self.most_piles = 0
        self.pile_seen_t = -np.inf
        """When a pile last lay there with no hand near it."""
        self.backs_seen: list[float] = []
        """The times at which a card's back showed on this side, on the table or in a hand."""
        self.wholly_seen = False
        """Whether the row has lain for a while with no arm over it."""
        self._showing = self._since = self._bare_t = np.empty(0)
        self._counts: list[tuple[float, int]] = []

    def see(self, look: Look) -> None:
        occlusion = look.occlusion
        band = occlusion.window((0, self.y), occlusion.cells.shape[1], _HALF_HEIGHT)
        if not band.size:
            return
        cards = _IS_CARD[band].sum(axis=0) >= _PILE_SHARE * len(band)
        showing = np.where(_IS_ARM[band].sum(axis=0) > _ARM_SHARE * len(band), HIDDEN, cards)
        if not self._showing.size:
            self._showing, self._since = showing, np.full(len(showing), look.t)
            self._bare_t = np.full(len(showing), np.nan)
        self._since = np.where(showing == self._showing, self._since, look.t)
        self._showing = showing
        steady = look.t - self._since >= _STEADY_S
        bare = (showing == BARE) & (look.t - self._since >= _STEADY_S / 2)
        self._bare_t[bare] = look.t
        lying = steady & (showing == PILE)
        # A carried card passes over a bare place, but nothing makes a pile look bare.
        settled = (showing == BARE) | (look.t - self._since >= _STEADY_S / 2)
        self.places.note(look.t, np.where(settled, showing, HIDDEN), occlusion.cells_per_card)
        self._count(look, lying)
        side = occlusion.window((0, 2 * self.y), occlusion.cells.shape[1], 1.4 * abs(self.y))
        if np.count_nonzero(side == Surface.BACK.value) > 0.15 * occlusion.cells_per_card**2:
            self.backs_seen.append(look.t)
        self.wholly_seen |= bool(steady.all() and (showing != HIDDEN).all())

    def _count(self, look: Look, lying: np.ndarray) -> None:
        per_card = look.occlusion.cells_per_card
        piles = piles_in(lying, per_card)
        for start, end in runs(lying):
            width, x = (end - start) / per_card, ((start + end) - len(lying)) / 2 / per_card
            if width < NARROWEST_PILE:
                continue
            if look.occlusion.hidden((x, self.y), _CLEAR_OF_HANDS) < 0.02:
                self.pile_seen_t = look.t
            was_bare = np.count_nonzero(~np.isnan(self._bare_t[start:end])) / per_card
            if was_bare >= max(NARROWEST_PILE, 0.7 * width):
                bare_t = float(np.nanmedian(self._bare_t[start:end]))
                self.new_piles.append(NewPile(look.t - _STEADY_S, bare_t, x))
            self._bare_t[start:end] = np.nan
        self._counts = [*(c for c in self._counts if look.t - c[0] <= _STEADY_S), (look.t, piles)]
        self.piles = min(count for _, count in self._counts)
        self.most_piles = max(self.most_piles, self.piles)
