"""The evidence for a step at a centre pile: what shows, and what the hands did."""

import math
from collections.abc import Sequence

from spitref.referee.cards import Card
from spitref.referee.centre.moves import Act
from spitref.referee.centre.position import Action, CentrePosition
from spitref.referee.centre.ranks import fits
from spitref.referee.seats import Seat
from spitref.tracking.evidence import Episode, Showing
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


def lying(episode: Episode, shown: Showing) -> Terms:
    """The card is a new one that stayed."""
    return (
        ("legible", shown.legible),
        ("off_pile", shown.off_pile**2),
        ("off_pile_in_hand", shown.off_pile**2 * (1 - shown.released)),
        ("stayed", float(episode.stayed)),
        ("comes_later", float(episode.comes_later)),
        ("stale", float(episode.stale)),
    )


def unread(episode: Episode) -> Terms:
    return ("unread", 1.0), ("unread_for", episode.unread_s)


def stirred(shown: Showing) -> Terms:
    """The card is an old one of the pile."""
    return ("stirred", 1.0), ("stirred_seen", shown.seen), ("stirred_plain", shown.plain)


def held(shown: Showing) -> Terms:
    """The card was only held over the pile."""
    return (
        ("held", 1.0),
        ("held_seen", shown.seen),
        ("held_released", shown.released),
        ("held_plain", shown.plain),
    )


def misread(episode: Episode, shown: Showing) -> Terms:
    """The card is the top one, taken for another."""
    visited = max((depth for arm in episode.hands.values() for depth in arm.fresh), default=0)
    return (
        ("misread", 1.0),
        ("misread_seen", shown.seen),
        ("misread_in_place", episode.in_place),
        ("misread_visited", visited),
    )


def hand(action: Action, episode: Episode) -> Terms:
    assert action.seat
    arm = episode.hands[action.seat]
    absent = math.exp(-arm.depth / _NEXT_TO_NOTHING)
    return (
        ("hand_on_card", episode.card.touched[action.seat is Seat.BOTTOM] if episode.card else 0.0),
        ("hand_deep", arm.depth),
        ("hand_elsewhere", arm.elsewhere),
        ("hand_other_only", absent * episode.hands[action.seat.other].depth),
        ("hand_advancing", arm.advance),
        ("hand_over", arm.share),
        ("hand_carried", arm.carried),
        ("hand_fresh", max(arm.fresh, default=0.0)),
    )


def playing(position: CentrePosition, play: Action) -> Terms:
    """How likely any game makes a play. A foul is unlikely and never impossible."""
    terms: Terms = (("play", 1.0), ("play_early", float(position.unanswered is not None)))
    if position.stack(play.pile)[0].raced:
        terms = (*terms, ("race_stays", 1.0))
    if position.accepts(play.pile, play.card):
        return terms
    return (*terms, ("lost_race" if position.lost_race(play) else "wrong_rank", 1.0))


def flipping(position: CentrePosition, flip: Action, episode: Episode) -> Terms:
    """Flips come in pairs, after a pause, and from the side if the cards to flip lie there."""
    assert flip.seat
    arm, waiting = episode.hands[flip.seat], position.unanswered
    first = not position.stack(flip.pile)
    terms: Terms = (
        (("flip_first", 1.0),)
        if first
        else (("flip_from_side", arm.side), ("flip_sideways", arm.sideways - arm.carried))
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
    pause_s = min(max(flip.t - position.last_t, 0.0), _LONGEST_PAUSE_S)
    return (
        *terms,
        ("flip", 1.0),
        ("flip_pause", math.log(pause_s + 0.2)),
        ("flip_hasty", math.exp(-pause_s / _MOMENT_S)),
        ("flip_together", arm.opposite),
        ("flip_again", float(waiting is not None)),
    )


def lifting(position: CentrePosition, episode: Episode) -> Terms:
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


def unseen(episode: Episode) -> Terms:
    """A card that never showed needs time in which the pile was hidden."""
    return ("unseen", 1.0), ("unseen_time", math.log(episode.hidden_s + 0.1))


def beaten_unseen(
    position: CentrePosition, lifted: Action, play: Action, episode: Episode
) -> tuple[str, float]:
    return "take_back_beaten", float(_beaten(position, lifted, play, episode))


def _beaten(position: CentrePosition, lifted: Action, play: Action, episode: Episode) -> bool:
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
