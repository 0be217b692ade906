"""Turns what is done in a hand into where each card and arm is when. Units are card lengths."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from spitref.referee.cards import Card
from spitref.simulator.super_spit.play import Deed, Do

Point = tuple[float, float]

FLIGHT_S = 0.35
_EDGE = (2.0, 1.15)
"""From the picture's edge to the middle of a row, across and down."""
_DEALING_S = 0.7
"""From one card to the next."""
_NOTICE_S = 1.8
"""How long the dealer takes to see that a second common card is due."""
_BET_S = 1.6
_LONGEST_REACH = 9.0
"""From the shoulder. Whatever must go further is tossed."""


@dataclass(frozen=True)
class Spot:
    xy: Point
    angle_deg: float


@dataclass
class Piece:
    """A card that slides from `origin` to `spot`, arriving at `t`, and lies there `until`."""

    card: Card | None
    """None while it is face down."""
    origin: Point
    spot: Spot
    t: float
    until: float = math.inf
    layer: float = 0.0


@dataclass(frozen=True)
class Reach:
    """A player's arm gets to `xy` at `t`, and stays for `hold_s`."""

    player: int
    shoulder: Point
    xy: Point
    t: float
    hold_s: float = 0.0


@dataclass
class Staging:
    size_wh: Point
    pieces: list[Piece] = field(default_factory=list)
    reaches: list[Reach] = field(default_factory=list)
    chips: list[tuple[float, float, Point]] = field(default_factory=list)
    """Each lies from one time to another."""
    timed: list[list[tuple[float, Deed]]] = field(default_factory=list)
    """For each hand, what was done and when it was complete."""
    duration_s: float = 0.0


def stage(hands: Sequence[Sequence[Deed]], players: int, size_wh: Point, seed: int) -> Staging:
    stager = _Stager(players, size_wh, random.Random(seed))
    for deeds in hands:
        stager.play(deeds)
    stager.staging.duration_s = stager.t
    return stager.staging


def _seats(players: int, size_wh: Point, turn: float) -> list[Spot]:
    """Evenly round an oval, each row facing the middle."""
    half = np.divide(size_wh, 2)
    angles = np.linspace(0, math.tau, 721)
    oval = (half - _EDGE) * np.column_stack([np.cos(angles), np.sin(angles)])
    along = np.cumsum(np.hypot(*np.diff(oval, axis=0).T))
    seats = []
    for player in range(players):
        at = int(np.searchsorted(along, (turn + player / players) % 1 * along[-1]))
        (x, y), (dx, dy) = half + oval[at], oval[at] - oval[at + 1]
        seats.append(Spot((float(x), float(y)), math.degrees(math.atan2(dy, dx))))
    return seats


class _Stager:
    def __init__(self, players: int, size_wh: Point, dice: random.Random) -> None:
        self.staging, self.t, self._dice = Staging(size_wh), 1.0, dice
        self._seats = _seats(players, size_wh, dice.random())
        self._middle = Spot((size_wh[0] / 2, size_wh[1] / 2), 0.0)
        self._pitch = dice.uniform(0.4, 0.5 if players > 6 else 0.75)
        self._dealer = 0
        self._held: dict[int | None, list[tuple[Card | None, Piece]]] = {}

    def play(self, deeds: Sequence[Deed]) -> None:
        self._dealer = ((deeds[0].player or 0) - 1) % len(self._seats)
        self._held = {player: [] for player in (None, *range(len(self._seats)))}
        timed = []
        for deed in deeds:
            timed.append((self._do(deed), deed))
        self.staging.timed.append(timed)

    def _do(self, deed: Deed) -> float:
        player = deed.player or 0
        match deed.do:
            case Do.DOWN | Do.UP | Do.COMMON:
                return self._deal(deed)
            case Do.DUE:
                self.t += _NOTICE_S
                return self.t - _NOTICE_S
            case Do.BET:
                self.t += _BET_S
                xy = self._off(self._middle, 2.2, 0, wobble=0.45).xy
                self._reach(player, xy, hold_s=self._dice.uniform(0, 0.6))
                self.staging.chips.append((self.t, math.inf, xy))
                self.t += _BET_S / 2
            case Do.FOLD:
                self._fold(player)
            case Do.REPLACE | Do.SWAP:
                self._replace(deed)
            case Do.SHOW:
                self._show(player)
            case Do.GATHER:
                self._gather()
        return self.t

    def _off(self, spot: Spot, right: float, inward: float, wobble: float = 0.04) -> Spot:
        """A place as the player who sits at `spot` sees it, a little untidily."""
        right, inward = (each + self._dice.uniform(-wobble, wobble) for each in (right, inward))
        cos, sin = math.cos(math.radians(spot.angle_deg)), math.sin(math.radians(spot.angle_deg))
        xy = spot.xy[0] + right * cos + inward * sin, spot.xy[1] + right * sin - inward * cos
        return Spot(xy, spot.angle_deg + self._dice.uniform(-6, 6))

    def _reach(self, player: int, xy: Point, hold_s: float = 0.0) -> None:
        shoulder = self._off(self._seats[player], 1.0, -4.5).xy
        share = min(1.0, _LONGEST_REACH / math.dist(shoulder, xy))
        x, y = np.add(shoulder, share * np.subtract(xy, shoulder))
        self.staging.reaches.append(Reach(player, shoulder, (x, y), self.t, hold_s))

    def _lay(self, card: Card | None, spot: Spot, origin: Point | None = None) -> Piece:
        origin = origin or self._off(self._seats[self._dealer], 0, 1.6).xy
        piece = Piece(card, origin, spot, self.t, layer=self.t)
        self.staging.pieces.append(piece)
        return piece

    def _deal(self, deed: Deed) -> float:
        self.t += _DEALING_S * self._dice.uniform(0.8, 1.3)
        held = self._held[deed.player]
        if deed.player is None:
            spot = self._off(self._middle, 0.85 * (len(held) - 0.7), 0, wobble=0.06)
        else:
            spot = self._off(self._seats[deed.player], self._pitch * (len(held) - 2), 0)
        piece = self._lay(None if deed.do is Do.DOWN else deed.card, spot)
        held.append((deed.card, piece))
        # The dealer's arm follows the card for part of its way.
        x, y = np.add(piece.origin, 0.3 * np.subtract(spot.xy, piece.origin))
        self._reach(self._dealer, (x, y))
        return self.t

    def _muck(self, piece: Piece) -> None:
        piece.until = self.t - FLIGHT_S
        spot = self._off(self._middle, -2.4, 0, wobble=0.3)
        self._lay(None, Spot(spot.xy, self._dice.uniform(0, 180)), piece.spot.xy)

    def _fold(self, player: int) -> None:
        self.t += 1.0
        self._reach(player, self._seats[player].xy, hold_s=0.3)
        stay = self._dice.random() < 0.3
        self.t += FLIGHT_S
        for _, piece in self._held[player]:
            if stay:
                piece.until = self.t - FLIGHT_S
                self._lay(None, self._off(self._seats[player], 0, 0, 0.15), piece.spot.xy)
            else:
                self._muck(piece)

    def _replace(self, deed: Deed) -> None:
        player = deed.player or 0
        held = self._held[player]
        place = [card for card, _ in held].index(deed.old)
        old = held[place][1]
        self.t += 2.0
        self._reach(player, old.spot.xy)
        self.t += FLIGHT_S
        self._muck(old)
        self.t += 1.2
        face_up = old.card is not None and deed.do is Do.REPLACE
        new = self._lay(deed.card if face_up else None, self._off(old.spot, 0, 0, wobble=0.08))
        # It is tucked into the row, or just dropped on top.
        new.layer = old.layer if self._dice.random() < 0.5 else new.layer
        held[place] = deed.card, new
        self.t += 1.0

    def _show(self, player: int) -> None:
        self.t += 1.2
        self._reach(player, self._seats[player].xy, hold_s=0.2)
        for card, piece in self._held[player]:
            if piece.card is None:
                piece.until = self.t - FLIGHT_S
                self._lay(card, self._off(piece.spot, 0, 0.3), piece.spot.xy).layer = piece.layer

    def _gather(self) -> None:
        self.t += 5.0
        self._reach(self._dealer, self._middle.xy, hold_s=0.5)
        for piece in self.staging.pieces:
            piece.until = min(piece.until, self.t + self._dice.uniform(0, 0.8))
        self.staging.chips = [(a, min(b, self.t), xy) for a, b, xy in self.staging.chips]
        self.t += 4.0
