"""Counts that are given in mid-game. A person's outrank the camera's."""

from collections.abc import Iterable, Mapping

from spitref.referee.centre.counts import NONE, Count
from spitref.referee.centre.moves import Act, Move
from spitref.referee.centre.timeline import COUNTS, Note, Step
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.match import Match
from spitref.referee.spit.rules import Rules
from spitref.referee.spit.table import Phase, Round, Side

_SAME_MOMENT_S = 1.0
"""A game's clock stands at its last frame while the camera is off, and the gap starts there."""


def round_starts(steps: Iterable[Step], rules: Rules) -> dict[int, dict[Seat, int]]:
    """The cards held at the start of each round for which they were given, by its number."""
    notes = [step for step in steps if isinstance(step, Note) and step.type == COUNTS]
    return {
        note.data["for_round"]: rules.shares(note.data["cards"])
        for note in sorted(notes, key=lambda note: note.by_person)
        if "for_round" in note.data and "cards" in note.data
    }


def recount(match: Match, note: Note) -> None:
    round_ = match.round
    given: dict[tuple[str, str], int] = {
        (name, key): number
        for name in ("left", "reserve", "piles")
        for key, number in note.data.get(name, {}).items()
    }
    if "cards" in note.data:
        shares = match.rules.shares(note.data["cards"])
        given |= {("cards", seat): number for seat, number in shares.items()}
    if note.by_person:
        round_.counted = {**round_.counted, **{what: (note.t, n) for what, n in given.items()}}
    else:
        given = {what: number for what, number in given.items() if what not in round_.counted}
    _apply(match, given)
    if all(("left", seat) in given for seat in Seat):
        round_.unseen_until = None


def keep_counts_since(match: Match, t: float) -> None:
    """A break has begun at `t`. What people counted during it holds, and nothing from before."""
    round_ = match.round
    since = max([t - _SAME_MOMENT_S, *(move.t for move in laid_since(round_, t))])
    round_.counted = {what: told for what, told in round_.counted.items() if told[0] >= since}
    _apply(match, {what: number for what, (_, number) in round_.counted.items()})


def laid_since(round_: Round, t: float) -> list[Move]:
    moves = (move for centre in round_.piles.values() for move in centre.moves)
    return [move for move in moves if move.t > t and move.act is not Act.JOIN]


def _apply(match: Match, given: Mapping[tuple[str, str], int]) -> None:
    round_ = match.round
    cards = {seat: given["cards", seat] for seat in Seat if ("cards", seat) in given}
    # While the count is unbroken, the cards reach back to the deal instead: see `round_starts`.
    if cards and round_.count_lost_at is not None:
        _start_from(match, cards, round_.count_lost_at)
    for (name, key), number in given.items():
        if name == "piles":
            round_.piles[Pile(key)].size = Count.exactly(number)
        elif name != "cards":
            setattr(round_.sides[Seat(key)], name, Count.exactly(number))


def _start_from(match: Match, cards: Mapping[Seat, int], lost_at: float) -> None:
    """How far the round had come by the end of the break is unknown, unless it had not begun."""
    round_, laid = match.round, laid_since(match.round, lost_at)
    first = next(match.timeline.ahead(Act.FLIP, Act.PLAY, Act.SLAP, Act.JOIN), None)
    undealt = round_.phase is Phase.DEALING and (first is None or first.act is Act.FLIP)
    for seat, side in round_.sides.items():
        dealt = Side.holding(Count.exactly(cards[seat]), round_.layout_piles)
        own = [move.act for move in laid if move.player is seat]
        for name, spent in (("left", own.count(Act.PLAY)), ("reserve", own.count(Act.FLIP))):
            if (name, seat) in round_.counted:
                continue
            most = getattr(dealt, name).plus(-spent).best
            same_deal = side.start.best == cards[seat]
            best = min(getattr(side, name).best, most) if same_deal else most
            setattr(side, name, Count.exactly(most) if undealt else Count(best, 0, most))
        side.start = dealt.start
    if undealt:
        for centre in round_.piles.values():
            centre.size = NONE
