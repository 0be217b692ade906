"""A seat is its player's own: its name, and what is entered from the phone that holds it."""

from collections.abc import Collection, Mapping, Sequence

from spitref.errors import SpitrefError
from spitref.referee.log import Draft, Entry, Header, standing
from spitref.referee.super_spit.evening import Evening
from spitref.referee.super_spit.hand import Stage
from spitref.referee.super_spit.moves import Act
from spitref.referee.super_spit.reveals import reveals
from spitref.referee.super_spit.settlement import SuperSpitError

_PLAYERS_ACTS = frozenset({Act.BET, Act.FOLD, Act.REPLACE, Act.KEEP, Act.DECLARE})


class SeatError(SpitrefError):
    """A move that is somebody else's to enter."""


def check_players(header: Header, entries: Sequence[Entry], names: Mapping[str, str]) -> None:
    """Chips and debts go with the seat. Its name may be respelt, but not dropped or moved."""
    current = standing(entries)
    used = {s for e in current for s in (e.data.get("player"), *(e.data.get("players") or ()))}
    seats = {name: seat for seat, name in names.items()}
    for seat, name in header.players.items():
        if seat in used and name and (seat not in names or seats.get(name, seat) != seat):
            raise SuperSpitError(
                f"{name} has played, and keeps seat {seat} with its chips and debts. "
                "A player who goes home stays on the list, and leaves the table"
            )


def is_a_players_move(draft: Draft, entries: Sequence[Entry]) -> bool:
    """As opposed to the dealer's, or a correction."""
    return draft.type in _PLAYERS_ACTS and all(e.move_id != draft.move_id for e in entries)


def check_player(header: Header, entries: Sequence[Entry], draft: Draft, seat: str) -> None:
    """Raise unless the holder of `seat` may enter this move, which `admit` has passed."""
    evening = Evening(header, entries)
    hand = evening.last_hand
    if draft.data["player"] != seat:
        raise SeatError("You may act for your own seat alone")
    if hand is None or draft.data["hand"] != hand.number or hand.stage is Stage.SETTLED:
        raise SeatError("That hand is over: only the host may change it")
    secret, betting = hand.number not in reveals(evening), hand.stage is Stage.BETTING
    if draft.type == Act.DECLARE and evening.setup.declare != "phones":
        raise SeatError("Tonight's declarations are by fist, and the dealer enters them")
    if not secret and not (betting and draft.type in (Act.BET, Act.FOLD)):
        raise SeatError("The declarations have been shown: only the host may change the hand")
    # The dealer may go on and skip the others' replacements; a player may not.
    replacing = hand.stage is Stage.REPLACING
    if draft.type != Act.FOLD and replacing != (draft.type in (Act.REPLACE, Act.KEEP)):
        raise SeatError("It is not the time for that move")


def check_dealer(
    header: Header, entries: Sequence[Entry], draft: Draft, held: Collection[str]
) -> None:
    """Raise if this takes a secret choice from a player whose phone holds one of these seats."""
    if draft.type not in (Act.DECLARE, Act.FOLD) or draft.data["player"] not in held:
        return
    evening, seat = Evening(header, entries), draft.data["player"]
    hand = evening.hands.get(draft.data["hand"])
    if evening.setup.declare != "phones" or hand is None or hand.number in reveals(evening):
        return
    if draft.type == Act.DECLARE or hand.declaring:
        raise SeatError(
            f"{evening.names[seat]} declares or folds on their own phone. "
            "If they cannot, free their seat under Share"
        )
