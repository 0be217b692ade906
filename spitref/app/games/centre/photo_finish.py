"""Calls for a photo finish when two moves of the tracker's are too close for it to order."""

import secrets
from collections.abc import Mapping, Sequence
from itertools import combinations

from spitref.app.games.watcher import Recall
from spitref.media.frames.frame import Sound
from spitref.referee.centre.moves import Act, Move
from spitref.referee.log import VERDICT, Draft
from spitref.referee.seats import Pile
from spitref.vision.hands import HandFinder
from spitref.vision.observations import Point
from spitref.vision.slaps import Attempt, Verdict, judge_finish
from spitref.vision.table.geometry import Table

_SLAPS_APART_S = 0.45
_CARDS_APART_S = 0.25
_AROUND_S = 0.6
"""The frames that a verdict needs before the first contact and after the second."""


class PhotoFinish:
    def __init__(self, hands: HandFinder, recall: Recall, sounds: Sequence[Sound] = ()) -> None:
        """`sounds` are the last few seconds', and their owner keeps them up to date."""
        self._hands, self._recall, self._sounds = hands, recall, sounds
        self._judged: set[frozenset[str]] = set()

    def verdicts(
        self,
        moves: Sequence[Move],
        now: float,
        table: Table,
        spots: Mapping[Pile, Point],
        *,
        both_out: bool = False,
    ) -> list[Draft]:
        """One for each new contest among the latest moves, once its frames are all there.

        `both_out` says that the last two cards were each player's last, wherever they went.
        """
        recent = [m for m in moves if m.act in _CONTACTS and 0 <= now - _AROUND_S - m.t < 2]
        drafts = []
        for one, other in combinations(recent, 2):
            key = frozenset((one.id, other.id))
            if key in self._judged or not (
                _contest(one, other, moves) or (both_out and _last_cards(one, other, moves))
            ):
                continue
            self._judged.add(key)
            attempts = {
                m.player: Attempt(m.t, m.pile, with_card=m.act is not Act.SLAP, card=m.card)
                for m in (one, other)
                if m.player and m.pile
            }
            if len(attempts) < 2:
                continue
            frames = self._recall(one.t - _AROUND_S, other.t + _AROUND_S)
            verdict = judge_finish(
                frames, table.to_table, spots, self._hands, attempts, list(self._sounds)
            )
            if verdict and verdict.margin_ms is not None and _may_stand(verdict, one, other):
                data = verdict.as_json() | {"moves": [one.id, other.id]}
                del data["shout"]  # The slap itself says so.
                move_id = f"v{secrets.token_hex(4)}"
                drafts.append(Draft(move_id=move_id, type=VERDICT, t=one.t, data=data))
        return drafts


_CONTACTS = (Act.SLAP, Act.PLAY, Act.WITHDRAW)


def _may_stand(verdict: Verdict, *moves: Move) -> bool:
    """A card that was withdrawn never landed, so it cannot have won or drawn."""
    return all(verdict.first not in (m.player, None) for m in moves if m.act is Act.WITHDRAW)


def _contest(one: Move, other: Move, moves: Sequence[Move]) -> bool:
    """Two slaps, a card against a slap, or two cards of which one went back."""
    if one.player is other.player:
        return False
    apart_s, acts = abs(other.t - one.t), {one.act, other.act}
    if acts == {Act.SLAP}:
        return apart_s <= _SLAPS_APART_S
    if apart_s > _CARDS_APART_S:
        return False
    if Act.SLAP in acts:
        slaps = [m for m in moves if m.act is Act.SLAP and abs(m.t - one.t) <= 2 * _SLAPS_APART_S]
        return len(slaps) == 1
    went_back = (m.card for m in moves if m.act in (Act.TAKE_BACK, Act.WITHDRAW))
    return one.pile is other.pile and any(card in (one.card, other.card) for card in went_back)


def _last_cards(one: Move, other: Move, moves: Sequence[Move]) -> bool:
    last = {move.player: move for move in moves if move.act is Act.PLAY}
    return {*last.values()} == {one, other} and abs(other.t - one.t) <= _SLAPS_APART_S
