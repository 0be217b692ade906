"""What nobody may enter, the dealer included, because it would meddle with a secret declaration.

No refusal here depends on what was declared, or trying would tell.
"""

from collections.abc import Sequence

from spitref.referee.log import UNDO, Draft, Entry, Header, numbered
from spitref.referee.super_spit.evening import Evening
from spitref.referee.super_spit.hand import Hand
from spitref.referee.super_spit.moves import Act
from spitref.referee.super_spit.reveals import reveals
from spitref.referee.super_spit.settlement import SuperSpitError


def check_correction(header: Header, entries: Sequence[Entry], draft: Draft) -> None:
    after = Evening(header, [*entries, *numbered(entries, [draft])])
    check_secrecy(Evening(header, entries), after)


def check_secrecy(before: Evening, after: Evening) -> None:
    """Raise unless the one entry that `after` adds to `before` may be added."""
    entry, shown = after.entries[-1], reveals(before)
    undone = entry.data.get("seq") if entry.type == UNDO else None
    revised = {e.move_id for e in before.entries if e.move_id == entry.move_id or e.seq == undone}
    for number, hand in before.hands.items():
        if number in shown:
            if not shown[number].changes:
                _check_fold_stays(hand, after.hands.get(number))
        elif hand.declaring:
            _check_untouched(hand, after.hands.get(number), revised)
            _check_reveal(after.hands[number], None if revised else entry)


def _check_untouched(hand: Hand, after: Hand | None, revised: set[str]) -> None:
    kept = {move.id for move in after.declaring} if after else set()
    added = kept - {move.id for move in hand.declaring}
    again = {move.player for move in after.declaring if move.id in added} if after else set()
    for move in hand.declaring:
        if move.id in revised or move.id not in kept or move.player in again:
            raise SuperSpitError(
                f"{hand.names[move.player]}'s declaration is secret: "
                "it cannot be changed or taken back until all are shown"
            )
    if after and after.names != hand.names:
        raise SuperSpitError("Who is dealt in cannot change once somebody has declared")


def _check_reveal(hand: Hand, new: Entry | None) -> None:
    if hand.revealed_by and not (new and hand.revealed_by.id == new.move_id):
        raise SuperSpitError(
            "That would show the declarations early: only the last player's own declaration "
            "or fold does that"
        )


def _check_fold_stays(hand: Hand, after: Hand | None) -> None:
    """Or folding, and taking it back, would be a way to look."""
    fold = hand.revealed_by
    if fold and fold.act is Act.FOLD and not fold.by_camera and after and fold.player in after.live:
        raise SuperSpitError(
            f"{hand.names[fold.player]}'s fold showed the declarations, so it cannot be taken back"
        )
