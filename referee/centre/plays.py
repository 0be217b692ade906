"""Whether a card may lie where it landed: its rank, a lost race, a second copy."""

from itertools import pairwise

from spitref.referee.centre.flags import Kind, rank_doubt
from spitref.referee.centre.match import CentreMatch
from spitref.referee.centre.moves import Move
from spitref.referee.centre.ranks import fits
from spitref.referee.centre.table import Centre

RACE_S = 1.0
"""A hand already on its way cannot stop for a card that landed this recently."""
TAKE_BACK_S = 2.5
"""How long the loser of a race has to notice and lift their card."""


def check_rank(match: CentreMatch, move: Move, centre: Centre) -> bool:
    """Flags a card that does not fit, and says whether it did so."""
    top, rules = centre.top, match.rules
    if top is None or top.card is None or move.card is None or fits(move.card, top.card, rules):
        return False
    # A card that is about to be lifted off again does not spoil the run beneath it.
    staying = [m for m in centre.moves if id(m) not in match.taken_back]
    if staying and (staying[-1].card is None or fits(move.card, staying[-1].card, rules)):
        return False
    doubt = rank_doubt(move, top)
    if _lost_race(match, move, centre):
        if id(move) in match.taken_back:
            return False
        deadline = move.t + TAKE_BACK_S
        if match.timeline.known_until < deadline or match.timeline.gap_before(deadline):
            doubt = doubt or "it lost a race to the pile, and is no foul if it is taken back"
    if match.timeline.too_close(move):
        doubt = doubt or "the race to the pile was too close to call"
    reason = f"{move.card.pretty} does not go on {top.card.pretty}"
    allow = ("same_rank", "yes") if move.card.rank == top.card.rank else None
    match.flag(Kind.WRONG_RANK, move, reason, doubt=doubt, since=top, allow=allow)
    return True


def _lost_race(match: CentreMatch, move: Move, centre: Centre) -> bool:
    """Whether the card fitted the pile until the opponent got there, a moment ago."""
    for above, below in pairwise(reversed(centre.moves)):
        if above.player is move.player or move.t - above.t > RACE_S:
            break
        if move.card is None or below.card is None or fits(move.card, below.card, match.rules):
            return True
    return False


def lift(match: CentreMatch, take_back: Move) -> Move | None:
    """Takes the card off its pile, and gives the move that put it there, if that was seen."""
    round_ = match.round
    for centre in round_.piles.values():
        for landed in centre.moves:
            if match.taken_back.get(id(landed)) is take_back:
                centre.moves.remove(landed)
                centre.size = centre.size.plus(-1).widened(more=bool(take_back.doubt))
                if round_.unanswered_flip is landed:
                    round_.unanswered_flip = None
                return landed
    return None


def check_duplicate(match: CentreMatch, move: Move) -> None:
    """Each card exists once, so one that lies in the centre is nowhere else."""
    if move.card is None or not (move.rank_sure and move.suit_sure):
        return
    rank = move.card.rank
    for pile, centre in match.round.piles.items():
        for other in centre.moves:
            same = other.card and other.card.rank == rank and other.card == move.card
            if same and other.rank_sure and other.suit_sure and id(other) not in match.taken_back:
                reason = f"{move.card.pretty} is already in the {pile} pile"
                match.flag(Kind.DUPLICATE_CARD, move, reason, since=other)
                return
