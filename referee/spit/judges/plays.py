"""Cards played on the centre piles, raced for and taken back."""

from spitref.referee.centre.flags import Kind, name_of
from spitref.referee.centre.flips import FLIP_GRACE_S, check_waited
from spitref.referee.centre.moves import Act, Move, Origin
from spitref.referee.centre.plays import check_duplicate, check_rank, lift
from spitref.referee.centre.timeline import PHOTO_FINISH_S
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.match import Match
from spitref.referee.spit.table import Phase, Round


def play(match: Match, move: Move) -> None:
    round_ = match.round
    if not round_.cleared and not round_.begun:
        # A card already in the air when the slap lands is nothing to remark on.
        if match.result and move.t - match.result["t"] > PHOTO_FINISH_S:
            match.impossible(move, "A card was played after the round had ended")
        return
    if round_.early_slap and move.t - round_.early_slap.t > PHOTO_FINISH_S:
        round_.early_slap = None
    _check_admitted(match, move)
    round_.begun, round_.phase = True, Phase.PLAYING
    if move.pile is not None:
        check_rank(match, move, round_.piles[move.pile])
        _check_open(match, move, move.pile)
    check_waited(match, move)
    check_duplicate(match, move)
    if move.origin is Origin.RESERVE:
        match.flag(Kind.RESERVE_PLAY, move, f"{name_of(move)} was played from the reserve")
    if id(move) not in match.taken_back:
        round_.last_play_t = move.t
    _spend(round_, move)
    round_.land(move)


def take_back(match: Match, move: Move) -> None:
    round_ = match.round
    if landed := lift(match, move):
        _return(round_, landed, move)
    elif round_.phase is Phase.PLAYING and round_.unseen_until is None:
        match.impossible(move, "A card was taken back that was not seen on the pile")


def _return(round_: Round, landed: Move, move: Move) -> None:
    if (seat := landed.player) is None:
        return
    side = round_.sides[seat]
    if landed.act is Act.FLIP or landed.origin is Origin.RESERVE:
        side.reserve = side.reserve.plus(1).widened(fewer=bool(move.doubt))
    else:
        side.left = side.left.plus(1).widened(fewer=bool(move.doubt))
        if landed.card and side.showing:
            side.showing.append([landed.card])


def _check_admitted(match: Match, move: Move) -> None:
    round_ = match.round
    side = round_.sides[move.player] if move.player else None
    if round_.phase is Phase.DEALING:
        if round_.unseen_until is None:
            match.impossible(move, "A card was played before the first flip")
        round_.unsettle(plays=0, flips=1)
    elif move.pile and round_.piles[move.pile].top is None:
        if round_.unanswered_flip is None:
            match.impossible(move, "A card was played on the empty spot")
    elif side and side.left.high == 0 and move.origin is not Origin.RESERVE:
        match.impossible(move, "A card was played by a player with no cards left")
        round_.unsettle(plays=1, flips=1)
        side.left = side.left.widened(more=2)


def _check_open(match: Match, move: Move, pile: Pile) -> None:
    round_ = match.round
    if move.player is None or not round_.is_closed(pile, move.player, match.rules):
        return
    lone_flip = round_.sides[move.player].closed_since
    if lone_flip and round_.piles[pile].top and move.t - lone_flip.t > FLIP_GRACE_S:
        match.flag(
            Kind.CLOSED_PILE,
            move,
            f"{name_of(move)} went on the player's own pile after the opponent had flipped alone",
            doubt=lone_flip.doubt or round_.unseen,
            since=lone_flip,
            allow=("spent_pile", "open"),
        )


def _spend(round_: Round, move: Move) -> None:
    """A doubted play may not have happened, or may have been the opponent's."""
    doubted = bool(move.doubt)
    for seat in Seat:
        side = round_.sides[seat]
        if seat is not move.player:
            if doubted or move.player is None:
                side.left = side.left.widened(fewer=1)
        elif move.origin is Origin.RESERVE:
            side.reserve = side.reserve.plus(-1).widened(more=doubted)
            side.left = side.left.widened(fewer=doubted)
        else:
            side.left = side.left.plus(-1).widened(more=doubted)
        if side.showing and move.player in (seat, None):
            side.lift(move.card)
