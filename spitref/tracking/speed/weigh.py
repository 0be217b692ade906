"""The evidence for a step of Speed: what shows, what the hands did, and what the game expects."""

import math
from collections.abc import Sequence

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act
from spitref.referee.seats import Seat
from spitref.referee.speed.position import Action, Position
from spitref.referee.speed.rules import fits
from spitref.tracking.evidence import Episode
from spitref.tracking.scoring import Terms

_LONGEST_PAUSE_S = 4.0
_BROUGHT = 0.25
"""A card that shows as its player's hand advances this far was not lying there already."""
_MOMENT_S = 0.5
"""The scale on which a flip is hasty, or its answer late."""
_NEXT_TO_NOTHING = 0.1
"""Of a hand's depth over a pile."""


def visible(episode: Episode, top: Card | None) -> Terms:
    """What is explained if this card lies on top throughout."""
    if top is None or episode.card is None:
        return ()
    rank_p, card_p = episode.card.says(top)
    seen, plain = episode.card.seen, episode.card.plain
    return ("rank_seen", seen * rank_p), ("card_seen", seen * card_p), ("plain", plain * rank_p)


def landing(position: Position, action: Action, episode: Episode) -> Terms:
    assert action.seat
    hand = episode.hands[action.seat]
    absent = math.exp(-hand.depth / _NEXT_TO_NOTHING)
    return (
        ("hand_on_card", episode.card.touched[action.seat is Seat.BOTTOM] if episode.card else 0.0),
        ("hand_deep", hand.depth),
        ("hand_elsewhere", hand.elsewhere),
        ("hand_other_only", absent * episode.hands[action.seat.other].depth),
        ("hand_advancing", hand.advance),
        ("hand_over", hand.share),
        ("hand_carried", hand.carried),
        ("hand_fresh", max(hand.fresh, default=0.0)),
        *game(position, action, episode),
    )


def game(position: Position, action: Action, episode: Episode) -> Terms:
    """How likely the game makes a flip or a play. A foul is unlikely and never impossible."""
    pause_s = min(max(action.t - position.last_t, 0.0), _LONGEST_PAUSE_S)
    late: Terms = (
        (("after_the_end", 1.0 if position.disproves_end(action) else 0.3),)
        if position.over
        else ()
    )
    if action.act is Act.FLIP:
        return late + _flipping(position, action, episode, pause_s)
    terms: Terms = (*late, ("play", 1.0), ("play_early", float(position.unanswered is not None)))
    if position.stack(action.pile)[0].raced:
        terms = (*terms, ("race_stays", 1.0))
    if position.accepts(action.pile, action.card):
        return terms
    return (*terms, ("lost_race" if position.lost_race(action) else "wrong_rank", 1.0))


def _flipping(position: Position, flip: Action, episode: Episode, pause_s: float) -> Terms:
    assert flip.seat
    hand, waiting = episode.hands[flip.seat], position.unanswered
    first = not position.stack(flip.pile)
    terms: Terms = (
        (("flip_first", 1.0),)
        if first
        else (("flip_from_side", hand.side), ("flip_sideways", hand.sideways - hand.carried))
    )
    if waiting and waiting.pile is not flip.pile:
        late_s = max(0.0, (flip.t + episode.after_t) / 2 - waiting.t)
        return (
            *terms,
            ("flip_second", 1.0),
            ("flip_late", math.log1p(late_s / _MOMENT_S)),
            ("flip_both", float(waiting.seat is flip.seat)),
        )
    if first:
        return terms
    return (
        *terms,
        ("flip", 1.0),
        ("flip_pause", math.log(pause_s + 0.2)),
        ("flip_hasty", math.exp(-pause_s / _MOMENT_S)),
        ("flip_together", hand.opposite),
        ("flip_again", float(waiting is not None)),
    )


def lifting(position: Position, episode: Episode) -> Terms:
    top = position.stack(episode.pile)[0]
    depth = episode.hands[top.action.seat].depth if top.action.seat else 0.0
    return ("take_back", 1.0), ("take_back_unfit", float(not top.fitted)), ("take_back_hand", depth)


def spare_visits(episode: Episode, unseen: Sequence[Action], player: Seat) -> Terms:
    """Each card wants a visit of its own, and the last of `player`'s is taken."""
    depth = 0.0
    for seat in Seat:
        fresh = episode.hands[seat].fresh
        spare = sorted(fresh[:-1] if seat is player else fresh, reverse=True)
        cards = sum(action.seat is seat and action.act is not Act.TAKE_BACK for action in unseen)
        depth += sum(spare[:cards])
    over = sum(episode.hands[action.seat].share for action in unseen if action.seat)
    return ("unseen_visit", depth), ("unseen_covered", over)


def time_hidden(episode: Episode) -> float:
    return math.log(episode.hidden_s + 0.1)


def beaten_unseen(position: Position, lifted: Action, play: Action, episode: Episode) -> bool:
    """Whether a card that seemed to fit may have lain on the winner of a race, hiding it."""
    if play.seat is None or episode.hands[play.seat].advance > _BROUGHT:
        return False
    if (
        lifted.act is not Act.TAKE_BACK
        or lifted.seat is play.seat
        or not (lifted.card and play.card)
    ):
        return False
    return position.stack(play.pile)[0].fitted and not fits(lifted.card, play.card, position.rules)


def lone_flip(position: Position) -> Terms:
    """What the unanswered flip costs if no answer comes. Remade side piles may be unequal."""
    if position.unanswered is None:
        return ()
    return (("flip_alone_late" if position.side_piles_spent else "flip_alone", 1.0),)
