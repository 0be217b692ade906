"""Turns looks into episodes at the centre piles, where the search branches. Knows no game."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping

from spitref.referee.seats import Pile
from spitref.tracking.cards import CardTrack, CardTracks
from spitref.tracking.evidence import Episode
from spitref.tracking.hands import Hands
from spitref.tracking.piles import PileEpisodes
from spitref.tracking.places import Places
from spitref.tracking.scoring import Terms, Weights
from spitref.tracking.suits import SuitSlips
from spitref.tracking.tops import top_terms
from spitref.vision.observations import Look, Point

_BREAK_S = 0.4
"""No camera that works leaves this long between looks."""
_LONGEST_LOOK_S = 0.1
"""No look counts for more time than this, however long since the last."""


class Episodes:
    def __init__(self, weights: Weights) -> None:
        self.places, self._hands, suits = Places(), Hands(), SuitSlips()
        self.piles = {pile: PileEpisodes(pile, self.places, self._hands, suits) for pile in Pile}
        self.no_faces_s = 0.0
        """For how long the piles have been watched with no face-up card showing on either."""
        self.on_look: Callable[[float, Pile, CardTrack, Terms], object] | None = None
        """Told the evidence for each card in each look; for fitting."""
        self._weights, self._cards = weights, CardTracks()
        self._t = -math.inf

    @property
    def changed_t(self) -> float:
        """When any episode last learnt something."""
        return max(pile.changed_t for pile in self.piles.values())

    def since(self, t: float) -> list[Episode]:
        """In time order. Recent ones are replaced, and may change places, as more is seen."""
        episodes = [episode for pile in self.piles.values() for episode in pile.since(t)]
        return sorted(episodes, key=lambda episode: episode.t)

    def move_to(self, spots: Mapping[Pile, Point]) -> None:
        """The table has been found, or found again: no card is where it was."""
        self.places.move_to(spots)
        self._cards = CardTracks()

    def see(self, look: Look) -> None:
        step_s, last_t, self._t = look.t - self._t, self._t, look.t
        if step_s > _BREAK_S or int(look.t) != int(last_t):
            self.places.find_sides(look.occlusion)
        self._hands.see(look, self.places)
        near = [each for each in look.detections if self.places.pile_at(each.centre)]
        tracks: dict[Pile | None, list[CardTrack]] = defaultdict(list)
        for track in self._cards.see(look, near):
            tracks[self.places.pile_at(track.detection.centre)].append(track)
        for pile, episodes in self.piles.items():
            episodes.unseen_s += step_s if step_s > _BREAK_S else 0.0
            episodes.see(look, self._odds(pile, tracks[pile], look), min(step_s, _LONGEST_LOOK_S))
        for card, t in filter(None, [pile.left_lying for pile in self.piles.values()]):
            for episodes in self.piles.values():
                episodes.note_landing(card, t, look.t)
        faces = any(pile.face_up for pile in self.piles.values())
        self.no_faces_s = 0.0 if faces else self.no_faces_s + min(step_s, _BREAK_S)

    def _odds(self, pile: Pile, tracks: list[CardTrack], look: Look) -> dict[CardTrack, float]:
        """The log-odds that each card is at rest on top."""
        odds = {}
        for track in tracks:
            terms = top_terms(track, tracks, look, self.places.spots[pile])
            odds[track] = self._weights.score(terms)
            if self.on_look:
                self.on_look(look.t, pile, track, terms)
        return odds
