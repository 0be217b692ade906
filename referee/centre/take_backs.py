"""Which card a take-back lifts off its pile."""

from collections import deque

from spitref.referee.centre.moves import Act, Move
from spitref.referee.centre.timeline import Step
from spitref.referee.seats import Pile

LATEST_TAKE_BACK_S = 60.0
"""Long enough to watch the evidence and argue."""
TAKE_BACK_DEPTH = 8
"""Nobody digs a card out from deeper in a pile than this."""


def pair_take_backs(steps: list[Step]) -> dict[int, Move]:
    """The take-back that undoes each move, by the move's `id()`."""
    landed = {pile: deque[Move](maxlen=TAKE_BACK_DEPTH) for pile in (*Pile, None)}
    undone = {}
    for step in steps:
        if not isinstance(step, Move):
            continue
        if step.act in (Act.FLIP, Act.PLAY):
            landed[step.pile].append(step)
        elif step.act in (Act.GATHER, Act.DEAL):
            for moves in landed.values():
                moves.clear()
        elif step.act is Act.TAKE_BACK:
            piles = [landed[step.pile]] if step.pile else landed.values()
            recent = [move for pile in piles for move in pile]
            if found := [move for move in recent if _could_undo(step, move)]:
                move = max(found, key=lambda m: (bool(m.card and m.card == step.card), m.t))
                undone[id(move)] = step
                landed[move.pile].remove(move)
    return undone


def _could_undo(take_back: Move, move: Move) -> bool:
    if take_back.t - move.t > LATEST_TAKE_BACK_S:
        return False
    if take_back.card and move.card:
        same_player = take_back.player in (None, move.player)
        return take_back.card == move.card or (
            take_back.card.rank == move.card.rank and same_player
        )
    return take_back.player is None or move.player in (None, take_back.player)
