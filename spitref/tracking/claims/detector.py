"""Picks the claims out of the looks as they come."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from spitref.referee.seats import Pile, Seat
from spitref.tracking.claims.odds import EDGES_S, SUREST, Network, features, fitted_network
from spitref.tracking.claims.signals import TRACKS, Signal, SignalReader, at_pile
from spitref.vision.observations import Look, Point

LEAST_ODDS = -4.5
_ONE_CLAIM_S = 0.35
"""A hand cannot claim a pile twice in less."""
_TIMED_WITHIN_S = 0.15
_LOST_S = 0.15
"""The mask may lose a hand for this long."""
_AFTERMATH_S = 0.5
"""After the hand has gone: time to see whether the pile has too."""
_LONGEST_STAY_S = 4.0
_GAP_S = 0.6
"""Looks further apart than this say nothing of what came between."""
_BARE, _COVERED = 0.6, 0.35
"""Shares of a pile's spot that show the table."""
_LEAST_SHOWN = 1.0
"""Looks' worth of the whole spot."""


@dataclass(frozen=True)
class Claim:
    """A hand that was on a pile, or on the empty spot, from `t` to `end_t`."""

    t: float
    end_t: float
    player: Seat
    pile: Pile
    odds: float
    """Nats that it claims the pile, rather than lays a card, hovers, tidies or passes over."""
    dragged: bool
    """The pile went home with it."""
    settled: bool
    """It will not be revised."""


class Claims:
    """`found` is in time order. Those not yet `settled` may change or go at the next look."""

    def __init__(self, least_odds: float = LEAST_ODDS, network: Network | None = None) -> None:
        self.found: list[Claim] = []
        self._reader = SignalReader()
        self._tracks = [
            _Track(seat, pile, network or fitted_network(), least_odds) for pile, seat in TRACKS
        ]
        self._unsettled = 0

    def see(self, look: Look, spots: Mapping[Pile, Point]) -> None:
        """`spots` are the middles of both piles, or of where they would be."""
        if (signals := self._reader.read(look, spots)) is not None:
            self.take(look.t, signals)

    def take(self, t: float, signals: np.ndarray) -> None:
        """As `see`, for a look that a `SignalReader` has read."""
        rows = zip(self._tracks, signals, at_pile(signals).tolist(), strict=True)
        fresh = [claim for track, row, there in rows for claim in track.take(t, row, there)]
        earliest_t = min((claim.t for claim in fresh), default=math.inf)
        tail = []
        while self._unsettled or (self.found and self.found[-1].t > earliest_t):
            if (claim := self.found.pop()).settled:
                tail.append(claim)
            else:
                self._unsettled -= 1
        self.found += sorted(tail + fresh, key=lambda claim: claim.t)
        self._unsettled = sum(not claim.settled for claim in fresh)


class _Track:
    """One player at one pile, over the last few seconds."""

    def __init__(self, seat: Seat, pile: Pile, network: Network, least_odds: float) -> None:
        self._seat, self._pile, self._network = seat, pile, network
        self._least_odds = least_odds
        self._times, self._odds = np.zeros(0), np.zeros(0)
        self._signals = np.zeros((0, len(Signal)), np.float32)
        self._there = np.zeros(0, bool)
        self._settled_t = -math.inf
        """The look at which the last settled claim was likeliest."""

    def take(self, t: float, row: np.ndarray, there: bool) -> list[Claim]:
        """The claims that this look settles, and those still open."""
        gap = len(self._times) > 0 and t - self._times[-1] > _GAP_S
        cut_short = self._claims(math.inf) if gap else []
        # A claim is kept until it is settled, with the looks from before it.
        keep = self._times > (math.inf if gap else t - _LONGEST_STAY_S - _GAP_S + EDGES_S[0])
        self._times, self._there = (
            np.append(self._times[keep], t),
            np.append(self._there[keep], there),
        )
        self._signals = np.vstack([self._signals[keep], row])
        self._odds = np.append(self._odds[keep], -math.inf)
        due = self._there & (self._times > t - EDGES_S[-1])
        if due.any() and len(self._times) > 1:
            inputs = features(self._times, self._signals, self._times[due])
            self._odds[due] = self._network.odds(inputs)
        return cut_short + self._claims(t)

    def _claims(self, now: float) -> list[Claim]:
        times, odds, claims = self._times, self._odds, list[Claim]()
        undecided = times > self._settled_t + _ONE_CLAIM_S
        for peak in np.flatnonzero(undecided & (odds > self._least_odds)).tolist():
            near = np.flatnonzero(np.abs(times - times[peak]) <= _ONE_CLAIM_S)
            if near[odds[near].argmax()] == peak:
                claims.append(self._claim(peak, now, all(each.settled for each in claims)))
                if claims[-1].settled:
                    self._settled_t = times[peak]
        return claims

    def _claim(self, peak: int, now: float, may_settle: bool) -> Claim:
        times, odds = self._times, self._odds
        close = np.abs(times - times[peak]) <= _TIMED_WITHIN_S
        # Relative odds, softened: chances themselves are all but 1 on both sides of a plain blow.
        t = float(np.average(times[close], weights=np.exp((odds[close] - odds[peak]) / 2)))
        stay = times[peak:][self._there[peak:]]
        breaks = np.flatnonzero(np.diff(stay) > _LOST_S + np.diff(times).max())
        end_t = max(t, float(stay[breaks[0] if len(breaks) else -1]))
        over = now - end_t > _AFTERMATH_S and now - times[peak] > EDGES_S[-1] + _ONE_CLAIM_S
        settled = may_settle and bool(over or now - times[peak] > _LONGEST_STAY_S)
        nats = min(float(odds[peak]), SUREST)
        return Claim(t, end_t, self._seat, self._pile, nats, self._dragged(t, end_t), settled)

    def _dragged(self, t: float, end_t: float) -> bool:
        """Whether cards lay on the spot before, and the table shows there after."""
        times, bare = self._times, self._signals[:, Signal.BARE]
        before = bare[(times > t + EDGES_S[0]) & (times < t)]
        after = self._signals[(times > end_t) & (times <= end_t + _AFTERMATH_S)].sum(axis=0)
        # The rival's hand may lie where the pile was.
        shown = after[Signal.SEEN] - after[Signal.RIVAL_ON] - after[Signal.ARM_ON]
        gone = after[Signal.BARE] > _BARE * max(shown, _LEAST_SHOWN)
        return bool(gone and before.max(initial=0) < _COVERED)
