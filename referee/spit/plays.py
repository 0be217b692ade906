"""Cards played on the centre piles, raced for and taken back."""

from collections import deque
from itertools import pairwise

from spitref.referee.centre.flags import Kind, name_of, rank_doubt
from spitref.referee.centre.moves import Act, Move, Origin
from spitref.referee.centre.timeline import PHOTO_FINISH_S, Step
from spitref.referee.seats import Pile, Seat
from spitref.referee.spit.flips import FLIP_GRACE_S, check_waited
from spitref.referee.spit.layout import check_duplicate
from spitref.referee.spit.match import Match
from spitref.referee.spit.rules import fits
from spitref.referee.spit.table import Centre, Phase, Round

RACE_S = 1.0
"""A hand already on its way cannot stop for a card that landed this recently."""
TAKE_BACK_S = 2.5
"""How long the loser of a race has to notice and lift their card."""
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
        _check_rank(match, move, round_.piles[move.pile])
        _check_open(match, move, move.pile)
    check_waited(match, move)
    check_duplicate(match, move)
    if move.origin is Origin.RESERVE:
        match.flag(Kind.RESERVE_PLAY, move, f"{name_of(move)} was played from the reserve")
    if id(move) not in match.taken_back:
        round_.last_play_t = move.t
    _spend(round_, move)
    _land(round_, move)


def take_back(match: Match, move: Move) -> None:
    round_ = match.round
    for centre in round_.piles.values():
        for landed in centre.moves:
            if match.taken_back.get(id(landed)) is move:
                centre.moves.remove(landed)
                centre.size = centre.size.plus(-1).widened(more=bool(move.doubt))
                _return(round_, landed, move)
                return
    if round_.phase is Phase.PLAYING and round_.unseen_until is None:
        match.impossible(move, "A card was taken back that was not seen on the pile")


def _return(round_: Round, landed: Move, move: Move) -> None:
    if (seat := landed.player) is None:
        return
    side = round_.sides[seat]
    if landed.act is Act.FLIP or landed.origin is Origin.RESERVE:
        side.reserve = side.reserve.plus(1).widened(fewer=bool(move.doubt))
        if round_.unanswered_flip is landed:
            round_.unanswered_flip = None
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


def _check_rank(match: Match, move: Move, centre: Centre) -> None:
    top, rules = centre.top, match.rules
    if top is None or top.card is None or move.card is None or fits(move.card, top.card, rules):
        return
    # A card that is about to be lifted off again does not spoil the run beneath it.
    staying = [m for m in centre.moves if id(m) not in match.taken_back]
    if staying and (staying[-1].card is None or fits(move.card, staying[-1].card, rules)):
        return
    doubt = rank_doubt(move, top)
    if _lost_race(match, move, centre):
        if id(move) in match.taken_back:
            return
        deadline = move.t + TAKE_BACK_S
        if match.timeline.known_until < deadline or match.timeline.gap_before(deadline):
            doubt = doubt or "it lost a race to the pile, and is no foul if it is taken back"
    reason = f"{move.card.pretty} does not go on {top.card.pretty}"
    allow = ("same_rank", "yes") if move.card.rank == top.card.rank else None
    match.flag(Kind.WRONG_RANK, move, reason, doubt=doubt, since=top, allow=allow)


def _lost_race(match: Match, move: Move, centre: Centre) -> bool:
    """Whether the card fitted the pile until the opponent got there, a moment ago."""
    for above, below in pairwise(reversed(centre.moves)):
        if above.player is move.player or move.t - above.t > RACE_S:
            break
        if move.card is None or below.card is None or fits(move.card, below.card, match.rules):
            return True
    return False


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


def _land(round_: Round, move: Move) -> None:
    if move.pile is None:
        for centre in round_.piles.values():
            centre.lose_sight(move.t)
            centre.size = centre.size.widened(more=1)
        return
    centre = round_.piles[move.pile]
    centre.moves.append(move)
    centre.size = centre.size.plus(1).widened(fewer=bool(move.doubt))
