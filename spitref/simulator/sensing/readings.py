"""What the card reader makes of one index: mostly the truth, and the same mistake twice."""

import cmath
import math
import random

import numpy as np

from spitref.referee.cards import SUITS, Card, Suit
from spitref.simulator.arms import Flight
from spitref.simulator.lies import Lie
from spitref.simulator.luck import Luck
from spitref.simulator.script import JOKER
from spitref.simulator.sensing.noise import ReadingNoise
from spitref.simulator.sensing.occlusion import placed
from spitref.vision.observations import Detection, Point

WHOLE = 4
"""An index is tested for hiding at this many points: three on the rank, and the suit."""
_GLYPH_POINTS = (0, -0.03 - 0.04j, 0.03 + 0.04j, 0.12j)
_COURT_RISK = 3
_FAINT_RISK = 4
"""How much more often a half-hidden index is misread when it hardly seems one at all."""
_COVERED_BIAS = 1.6
"""A card's centre is harder to tell when other cards hide its edges."""
_CLUTTER_SEEMS_COVERED = 0.8
_JOKER_AS_JACK = 0.7


class Reader:
    """A card's marks are its indices, and then a pip or picture if that passes for one."""

    def __init__(self, noise: ReadingNoise, seed: int) -> None:
        self._noise, self._seed, self._luck = noise, seed, Luck(seed, "reading")
        x, y = noise.index_xy
        corners = ((-x, -y, 1), (x, y, -1), (x, -y, 1), (-x, y, -1))[: noise.corners]
        self._indices = [(complex(x, y), upright) for x, y, upright in corners]
        self._marks: dict[Card, list[tuple[complex, int]]] = {}
        self._habits: dict[tuple[object, ...], list[float]] = {}

    def points(self, card: Lie | Flight) -> list[complex]:
        """`WHOLE` points for each of its marks, the first of which is the rank's glyph."""
        turn = placed(card, 1) - card.xy
        return [
            card.xy + (glyph + upright * point) * turn
            for glyph, upright in self._marks_of(card.card)
            for point in _GLYPH_POINTS
        ]

    def read(
        self, thing: Lie | Flight, mark: int, shown: int, *, covered: bool
    ) -> Detection | None:
        """`shown` of the mark's points are in view; `covered` says if a card lies on this one."""
        noise, luck = self._noise, self._luck
        if shown < 2 or luck.happens(noise.dropouts):
            return None
        key = (thing.card, mark, thing.t if isinstance(thing, Lie) else None)
        unseen, bias_size, bias_way, slant, *errors = self._habit(key)
        if unseen < noise.unreadable:
            return None
        is_index = mark < noise.corners
        rank, suit, presence, rank_belief, suit_belief = (
            self._index(thing.card, errors, self._habit((*key, shown)) if shown < WHOLE else None)
            if is_index and thing.card.rank != JOKER.rank
            else self._clutter(thing.card, errors)
        )
        glyph, upright = self._marks_of(thing.card)[mark]
        # A false index is taken to be in the corner of a card that lies somewhere else.
        centre = placed(thing, 0 if is_index else glyph - upright * self._indices[0][0])
        bias = noise.centre_bias * (_COVERED_BIAS if covered else 1) * -math.log(1 - bias_size)
        centre += cmath.rect(bias, math.tau * bias_way) + luck.offset(noise.centre_jitter)
        mistaken, lean, *_ = self._habit((*key, covered, "on top"))
        mistakes = noise.wrong_overlaps if is_index or covered else _CLUTTER_SEEMS_COVERED
        bold, lean = noise.boldness, 3 * (lean - 0.5)
        on_top = (
            self._vague(0.05, bold, 2 * lean * (bold - 1))
            if covered != (mistaken < mistakes)
            else self._vague(0.8, 1 / math.sqrt(bold), lean / 2)
        )
        heading = thing.angle_deg - 90 * upright + luck.gauss(0, 3) + 4 * (slant - 0.5)
        return Detection(
            xy=as_point(placed(thing, glyph) + luck.offset(0.005)),
            heading=math.remainder(math.radians(heading), math.tau),
            centre=as_point(centre),
            rank_p=_spread(rank - 1, self._vague(rank_belief, bold), 13),
            suit_p=_spread(suit, self._vague(suit_belief, math.sqrt(bold)), 4, runner_up=3 - suit),
            presence=self._vague(presence, bold),
            on_top=on_top,
        )

    def _index(
        self, card: Card, errors: list[float], half_hidden: list[float] | None
    ) -> tuple[int, int, float, float, float]:
        noise, luck = self._noise, self._luck
        rank, suit, presence, belief = card.rank, SUITS.index(card.suit), 0.98, 0.99
        if half_hidden:
            presence, belief = 0.2 + 0.7 * half_hidden[0], 0.5 + 0.45 * half_hidden[1]
            if half_hidden[2] < noise.half_hidden_misreads * (
                _FAINT_RISK if presence < 0.45 else 1
            ):
                rank = 1 + int(13 * half_hidden[3])
        suit_belief = belief
        if errors[0] < noise.stubborn_ranks:
            rank, belief = 1 + int(13 * errors[1]), min(belief, 0.5 + 0.4 * errors[2])
        if luck.happens(noise.wrong_ranks):
            rank, belief = luck.randint(1, 13), min(belief, luck.uniform(0.6, 1))
        if errors[3] < noise.stubborn_suits:
            suit, suit_belief = 3 - suit, min(suit_belief, 0.55 + 0.44 * errors[2])
        elif luck.happens(noise.wrong_suits):
            suit = 3 - suit
        if noise.clubs_as_spades and SUITS[suit] is Suit.CLUBS:
            suit = SUITS.index(Suit.SPADES)
        return rank, suit, presence, belief, suit_belief

    def _clutter(self, card: Card, errors: list[float]) -> tuple[int, int, float, float, float]:
        presence, belief = 0.05 + 0.7 * errors[0] ** 3, 0.45 + 0.45 * errors[2]
        jack = card == JOKER and errors[3] < _JOKER_AS_JACK
        return (
            11 if jack else 1 + int(13 * errors[1]),
            SUITS.index(card.suit),
            presence,
            belief,
            0.7,
        )

    def _marks_of(self, card: Card) -> list[tuple[complex, int]]:
        """Each mark's glyph on the upright card, and 1 if it reads upright there or else -1."""
        if card not in self._marks:
            chance, x, y, way, *_ = self._habit((card, "clutter"))
            risk = self._noise.clutter * (_COURT_RISK if card.rank > 10 else 1)
            false = (complex(0.36 * (x - 0.5), 0.6 * (y - 0.5)), 1 if way < 0.5 else -1)
            self._marks[card] = [*self._indices, false] if chance < risk else self._indices
        return self._marks[card]

    def _habit(self, key: tuple[object, ...]) -> list[float]:
        """Chance that falls the same way whenever the same `key` is read."""
        if key not in self._habits:
            rng = random.Random(f"{self._seed} {key}")
            self._habits[key] = [rng.random() for _ in range(8)]
        return self._habits[key]

    def _vague(self, p: float, boldness: float, lean: float = 0.0) -> float:
        shift = self._noise.vagueness * (lean + self._luck.gauss(0, 0.6))
        return 1 / (1 + math.exp(boldness * math.log((1 - p) / p) - shift))


def as_point(xy: complex) -> Point:
    return xy.real, xy.imag


def _spread(index: int, belief: float, choices: int, runner_up: int | None = None) -> np.ndarray:
    """A `runner_up` takes most of what is not believed."""
    doubt = 1 - belief
    rival = 0.0 if runner_up is None else 0.85 * doubt
    p = np.full(choices, (doubt - rival) / (choices - 1))
    if runner_up is not None:
        p[runner_up] += rival
    p[index] = belief
    return p
