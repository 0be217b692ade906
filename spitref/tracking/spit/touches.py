"""Finds the cards that a hand held still on a pile, and took away again without letting go.

Such a card often shows one corner, beside a look-alike that beat it to the pile, so it is sought
among the corners themselves once every other visit of a hand has been explained.
"""

from collections.abc import Iterator

from spitref.referee.seats import Pile
from spitref.tracking.spit.arms import Visit
from spitref.tracking.spit.centre import SQUARELY, Centre
from spitref.tracking.spit.landings import Evidence, Landing
from spitref.tracking.spit.rests import Rest
from spitref.tracking.spit.stays import Stay
from spitref.tracking.spit.take_backs import TOUCHED_S, Lifted

_WITH_THE_HAND_S = 0.17
"""The card comes and goes within this of the hand, which is seen a look or two sooner."""
_PLAIN_RANK = 0.85


def touches_of(
    pile: Pile, visits: list[Visit], known: list[Landing], rests: list[Rest], centre: Centre
) -> Iterator[Lifted]:
    """`known` is every card that landed on the pile, whether it stayed or not."""
    held = [stay for rest in rests for stay in rest.stays if _held_squarely(stay, centre)]
    for visit in visits if held else ():
        own = (each.latest for each in known if each.player is visit.player)
        if any(visit.overlaps(t - _WITH_THE_HAND_S, t) for t in own):
            continue
        # A hand that tidies the pile moves the cards that are on it.
        there = {each.card for each in known if each.latest < visit.end_t}
        corners = [stay for stay in held if _comes_and_goes(stay, visit) and stay.card not in there]
        if corners:
            rest = Rest([max(corners, key=lambda stay: stay.weight)])
            landing = Landing(
                card=rest.card,
                evidence=Evidence.RESTED,
                earliest=min(visit.start_t, rest.first_t),
                latest=rest.first_t,
                last_t=rest.last_t,
                pile=pile,
                player=visit.player,
                rest=rest,
            )
            yield Lifted(landing, visit.end_t, True, centre.distance(rest.centre))


def _held_squarely(stay: Stay, centre: Centre) -> bool:
    return (
        not stay.released
        and stay.last_t - stay.first_t >= TOUCHED_S
        and stay.gone_t is not None
        and stay.reads > 1
        and stay.plain
        and stay.rank_votes.max() >= _PLAIN_RANK * stay.weight
        and centre.distance(stay.centre) < SQUARELY
        # A finger across an older corner can change how it reads.
        and not any(r.first_t < stay.first_t and r.last_t > stay.last_t for r in stay.rivals)
    )


def _comes_and_goes(stay: Stay, visit: Visit) -> bool:
    apart_s = abs(stay.first_t - visit.start_t), abs(stay.last_t - visit.end_t)
    return max(apart_s) < _WITH_THE_HAND_S and stay.arms[visit.player] == max(stay.arms.values())
