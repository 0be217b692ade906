"""Turns each fresh inference into the few log entries that differ from what was committed."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise

from spitref.referee.centre.moves import Act, Move
from spitref.referee.log import RETRACT, Draft

_SAME_MOVE_S = 0.35
_SAME_CARD_S = 3.0
_WORTH_RETIMING_S = 0.25
_LANDINGS = (Act.FLIP, Act.PLAY)


def differences(logged: Iterable[Draft], inferred: Iterable[Draft]) -> list[Draft]:
    """What makes a log that holds `logged` hold `inferred`. Entries are matched by `move_id`."""
    old = {draft.move_id: draft for draft in logged}
    news = [draft for draft in inferred if old.pop(draft.move_id, None) != draft]
    return [*(Draft(move_id=gone.move_id, type=RETRACT, t=gone.t) for gone in old.values()), *news]


class MoveDiffer:
    """The camera's moves of one round as the log has them, for moves inferred without an id."""

    def __init__(self) -> None:
        self.moves: list[Move] = []

    def update(self, moves: list[Move], overruled: Collection[str]) -> list[Draft]:
        """A person has had the last word on the ids in `overruled`, so those are left alone."""
        free = [move for move in self.moves if move.id not in overruled]
        pairs: dict[int, Move] = {}
        for same in (_same_card, _same_moment):
            for at, move in enumerate(moves):
                near = [] if at in pairs else [old for old in free if same(old, move)]
                if near:
                    pairs[at] = min(near, key=lambda old: abs(old.t - move.t))
                    free.remove(pairs[at])
        kept = [_kept(pairs.get(at), move) for at, move in enumerate(moves)]
        times = pairwise((held.t, move.t) for held, move in zip(kept, moves, strict=True))
        if any(held > then or (held == then and t < then_t) for (held, t), (then, then_t) in times):
            # The order decides rulings, so a small change of time now matters.
            kept = [replace(held, t=move.t) for held, move in zip(kept, moves, strict=True)]
        # Most moves are as they were, and need not be spelt out to be compared.
        changed = [at for at, move in enumerate(kept) if move != pairs.get(at)]
        was = [*free, *(pairs[at] for at in changed if at in pairs)]
        drafts = differences(map(_draft, was), (_draft(kept[at]) for at in changed))
        self.moves = kept + [move for move in self.moves if move.id in overruled]
        return drafts


def _draft(move: Move) -> Draft:
    return Draft(move_id=move.id, type=move.act, t=move.t, data=move.as_data())


def _kept(old: Move | None, move: Move) -> Move:
    if old is None:
        # Not a counter: an interrupted game goes on with a new differ in the same log.
        return replace(move, id=f"m{secrets.token_hex(4)}")
    return replace(move, id=old.id, t=old.t if abs(old.t - move.t) < _WORTH_RETIMING_S else move.t)


def _same_kind(old: Move, move: Move) -> bool:
    if old.act in _LANDINGS and move.act in _LANDINGS:
        return old.pile is move.pile
    return old.act is move.act and old.player is move.player


def _same_card(old: Move, move: Move) -> bool:
    return abs(old.t - move.t) < _SAME_CARD_S and _same_kind(old, move) and old.card == move.card


def _same_moment(old: Move, move: Move) -> bool:
    return abs(old.t - move.t) < _SAME_MOVE_S and _same_kind(old, move)
