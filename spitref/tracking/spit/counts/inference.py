"""Takes a round's moves and breaks through `Holdings`, and says what the log's counts lack."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from spitref.referee.centre.counts import NONE, Count
from spitref.referee.centre.moves import Act, Origin
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.estimates import Estimate
from spitref.referee.spit.position import Position
from spitref.referee.spit.rules import Rules
from spitref.tracking.centre.events import Event
from spitref.tracking.centre.steps import ANSWERED_WITHIN_S, BREAK_S
from spitref.tracking.spit.counts import unseen
from spitref.tracking.spit.counts.holdings import HELD, PILE, RESERVE, Column, Holdings
from spitref.tracking.spit.evidence import Break, RoundEvidence
from spitref.tracking.spit.odds import SLOWEST_ANSWER_S

_EVEN_DEAL, _AS_TOLD = 0.8, 0.995
"""That a game starts as the log has it: with an even split, which may only be assumed, or not."""
_SWAPPED, _OFF_BY_ONE, _ANYTHING = 0.02, 0.01, 0.002
"""That the piles are taken the other way round, that a card strays, or that all is dealt anew."""
_MISSEEN = 0.002
"""That a flip was invented, or that its partner was missed."""
_MISCOUNTED_PILES = 0.02
_MISTAKEN_END = 1e-5
"""That a round ends with nobody out or stuck, as when it is given up."""
_JOINED_AFTER_S = 20.0
"""How long a round is taken to have gone on when the camera first sees it."""
_USUAL_PLAYS_PER_S, _LOOKS_AFTER_S = 0.8, 1.5


@dataclass(frozen=True)
class Counted:
    holdings: Holdings
    estimates: list[tuple[float, Estimate]]
    """What the log lacks, and when."""

    @cached_property
    def top_cards(self) -> Count:
        """At the deal."""
        first = self.holdings.first
        dealt = first[:, HELD[Seat.TOP]] + first[:, RESERVE[Seat.TOP]]
        return self.holdings.counts(np.column_stack([dealt] * len(Column)))[Column.TOP_HELD]

    def next_deal(self, taken: Pile, rules: Rules) -> np.ndarray:
        """The chances for the top player's cards, who is to take the pile `taken`."""
        ways, size = self.holdings, rules.deck_size + 1
        ruled, swapped = (
            np.bincount(ways.cards_of(Seat.TOP, pile).clip(0, size - 1), ways.p, size)
            for pile in (taken, taken.other)
        )
        return _blurred(ruled + _SWAPPED * swapped)


def deal_as_logged(top: Count, rules: Rules, *, first: bool) -> np.ndarray:
    """The chances for the top player's cards, from the log alone."""
    cards = np.arange(rules.deck_size + 1)
    if first and top.exact:
        likely = _EVEN_DEAL if top.best == rules.shares()[Seat.TOP] else _AS_TOLD
        return np.where(cards == top.best, likely, (1 - likely) / rules.deck_size)
    fall = np.exp(-np.abs(cards - top.best) / (0.2 + top.spread / 4))
    return _blurred(fall * ((top.low <= cards) & (cards <= top.high)))


def _blurred(p: np.ndarray) -> np.ndarray:
    spread = np.convolve(p / p.sum(), (_OFF_BY_ONE, 1, _OFF_BY_ONE), "same")
    return np.asarray(spread + _ANYTHING / len(p))


class _Move(NamedTuple):
    act: Act
    seat: Seat
    pile: Pile
    from_reserve: bool = False
    alone: bool = False


class _Break(NamedTuple):
    until: float
    stretch: unseen.Stretch
    top_pile: Pile | None


class _End(NamedTuple):
    t: float
    seat: Seat
    stuck: bool


def count(
    start: Holdings,
    events: Sequence[Event[Position]],
    evidence: RoundEvidence,
    dealt: Mapping[Seat, int | None],
    *,
    rules: Rules,
    since_t: float,
    stuck: bool,
) -> Counted:
    """`dealt` is how many piles each layout was seen to have, and `stuck` tells a stalemate."""
    steps: list[tuple[float, _Move | _Break | _End]] = []
    last = events[-1].action if events else None
    unknown = evidence.hid_the_end(last.t) if last and last.act is Act.GATHER else None
    breaks = [each for each in evidence.breaks if each.until > since_t and each != unknown]
    joined = next((e for e in events if e.action.act is Act.JOIN), None)
    if joined and not any(each.until <= joined.action.t + BREAK_S for each in breaks):
        breaks.insert(0, Break(joined.action.t - _JOINED_AFTER_S, joined.action.t))
    top_pile = events[-1].before.top_pile if events else None
    for each, until_t in zip(breaks, [*(b.t for b in breaks[1:]), np.inf], strict=False):
        stretch = _stretch(each, until_t, events, evidence)
        steps.append((each.t, _Break(each.until, stretch, top_pile)))
    for event in events:
        act, pile, seat, _, t, origin, ignored = event.action
        if seat and act in (Act.FLIP, Act.PLAY, Act.TAKE_BACK):
            alone = act is Act.FLIP and _is_alone(event, events, breaks, evidence.now)
            steps.append((t, _Move(act, seat, pile, origin is Origin.RESERVE, alone)))
        elif seat and act is Act.SLAP and not ignored:
            steps.append((t, _End(t, seat, stuck)))
    in_order = tuple(step for _, step in sorted(steps, key=lambda step: step[0]))
    return _counted(start, in_order, tuple(dealt.items()), rules)


@lru_cache(maxsize=2)
def _counted(
    ways: Holdings,
    steps: Sequence[_Move | _Break | _End],
    dealt: Sequence[tuple[Seat, int | None]],
    rules: Rules,
) -> Counted:
    for seat, piles in dealt:
        if piles is not None and piles <= rules.layout_piles:
            due = np.minimum(ways.now[:, HELD[seat]], rules.layout_piles)
            ways = ways.given(due == piles, _MISCOUNTED_PILES)
    for step in steps:
        if isinstance(step, _Move):
            ways = _after_move(ways, step)
        elif isinstance(step, _Break):
            ways = ways.changed(*unseen.seated(unseen.during(step.stretch), step.top_pile))
            ways = ways.given(ways.now.min(axis=1) >= 0, _MISSEEN)
        else:
            ways = _at_the_end(ways.changed(*unseen.miscounts()), step, rules)
    lacking: list[tuple[float, Estimate]] = []
    stretches = (step for step in steps if not isinstance(step, _Move))
    for step, rows in zip(stretches, ways.changes, strict=True):
        changes = ways.counts(rows)
        if isinstance(step, _Break):
            lacking.append((step.until, _estimate(changes, None)))
        elif lacking or any(change != NONE for change in changes.values()):
            out = ways.count(ways.now[:, HELD[step.seat]]) == NONE
            estimate = _estimate(changes, step.seat if out else None)
            lacking.append((step.t, replace(estimate, claims=step.seat)))
        else:
            lacking.append((step.t, Estimate(claims=step.seat)))
    return Counted(ways, lacking)


def _estimate(gains: Mapping[Column, Count], out: Seat | None) -> Estimate:
    return Estimate(
        left={seat: astuple(gains[column]) for seat, column in HELD.items()},
        reserve={seat: astuple(gains[column]) for seat, column in RESERVE.items()},
        piles={pile: astuple(gains[column]) for pile, column in PILE.items()},
        out=out,
    )


def _after_move(ways: Holdings, move: _Move) -> Holdings:
    own = (RESERVE if move.act is Act.FLIP or move.from_reserve else HELD)[move.seat]
    if move.act is Act.FLIP:
        ways = ways.given(ways.now[:, own] > 0, _MISSEEN)
    if move.alone:
        ways = ways.given(ways.now[:, RESERVE[move.seat.other]] <= 0, _MISSEEN)
    return ways.moved(own, PILE[move.pile], -1 if move.act is Act.TAKE_BACK else 1)


def _at_the_end(ways: Holdings, end: _End, rules: Rules) -> Holdings:
    held = ways.now[:, list(HELD.values())]
    if end.stuck:
        due = (ways.now[:, list(RESERVE.values())] == 0).all(axis=1)
    elif rules.who_may_slap == "finisher":
        due = ways.now[:, HELD[end.seat]] == 0
    else:
        due = held.min(axis=1) <= (rules.who_may_slap == "either")
    return ways.given(due & (held >= 0).all(axis=1), _MISTAKEN_END)


def _is_alone(
    flip: Event[Position], events: Sequence[Event[Position]], breaks: Sequence[Break], now: float
) -> bool:
    """Flips are paired by their order, since an answer may be slow."""
    t, seat, waiting = flip.action.t, flip.action.seat, flip.before.unanswered
    if waiting and waiting.seat is not seat:
        return False
    if any(b.t - SLOWEST_ANSWER_S < t < b.until + ANSWERED_WITHIN_S for b in breaks):
        return False
    later = (each for each in events if each.action.act is Act.FLIP and each.at > flip.at)
    if following := next(later, None):
        return following.action.seat is seat or following.before.unanswered is None
    return now - t > SLOWEST_ANSWER_S or any(
        each.before.after(each.action).over for each in events[-1:]
    )


def _stretch(
    gap: Break, next_t: float, events: Sequence[Event[Position]], evidence: RoundEvidence
) -> unseen.Stretch:
    tops = []
    for pile in Pile:
        here = (e for e in events if e.action.pile is pile and gap.t < e.action.t < next_t)
        found = [event for event in here if event.action.act is Act.JOIN]
        stack = found[0].before.stack(pile) if found else ()
        before, after = stack[0].action.card if stack else None, found and found[-1].action.card
        tops.append((before, after or None) if found and after != before else None)
    plays = [e.action.t for e in events if e.action.act is Act.PLAY and e.action.t < gap.t]
    played_s = gap.t - events[0].action.t if plays else 0.0
    rate = (len(plays) + 5 * _USUAL_PLAYS_PER_S) / (played_s + 5)
    departed = tuple(_departed(seat, gap, events, evidence) for seat in Seat)
    return unseen.Stretch(round(gap.until - gap.t, 1), round(rate, 1), tuple(tops), departed)


def _departed(
    seat: Seat, gap: Break, events: Sequence[Event[Position]], evidence: RoundEvidence
) -> int | None:
    lain = list(evidence.layouts.lain(seat))
    before = {lie.card for lie in lain if lie.first_t < gap.t and lie.stands(gap.t - 0.01)}
    after = {lie.card for lie in lain if lie.last_t > gap.until}
    if not (before and after) or evidence.now < gap.until + _LOOKS_AFTER_S:
        return None
    played = {event.action.card for event in events if event.action.act is Act.PLAY}
    return len(before - after - played)
