"""Stages a few chosen moves of Speed, for the tracker to follow from their observations."""

from dataclasses import replace

from spitref.evaluation.scoring import of_type
from spitref.evaluation.tracking import Tracking
from spitref.referee.cards import DECK, Card
from spitref.referee.seats import Pile, Seat
from spitref.simulator.habits import TIDY
from spitref.simulator.script import CENTRE, HAND, RESERVE, STOCK, Script
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.speed.dealing import HAND_SIZE
from spitref.simulator.speed.plan import SpeedPlan
from spitref.simulator.speed.seating import DRAW, seating
from spitref.simulator.tabletop import Tabletop
from spitref.vision.observations import likeliest
from support.tracking.staging import PERFECT

_ALERT = replace(PERFECT, rereads=1)


class SpeedStage:
    """Each player's cards, in the order in which they are drawn: `"5S 6S KD"`.

    Both flip at `flips_at`: the top player `left`, the bottom one `right`.
    """

    def __init__(self, top, bottom, left, right, *, flips_at=1.5, habits=TIDY, seed=0, **rules):
        plan = SpeedPlan(seed=seed, habits=habits, rules=rules)
        self.script = Script(plan, habits, seating(habits, plan.seed))
        self.table = table = Tabletop(self.script, same_rank=False)
        named = {Card.parse(code) for code in f"{top} {bottom} {left} {right}".split()}
        spare = [card for card in DECK if card not in named]
        for seat, own, flip in ((Seat.TOP, top, left), (Seat.BOTTOM, bottom, right)):
            cards = [Card.parse(code) for code in own.split()]
            dealt = {
                CENTRE[table.own_pile[seat]]: [Card.parse(flip)],
                RESERVE[seat]: [spare.pop() for _ in range(5)],
                DRAW[seat]: cards[HAND_SIZE:][::-1],
                HAND[seat]: cards[:HAND_SIZE],
            }
            self.script.stocks[seat] = tuple(card for part in dealt.values() for card in part)
            table.stacks[STOCK[seat]] = list(self.script.stocks[seat])
            for place, part in dealt.items():
                if part:
                    gesture = table.carry(seat, part, STOCK[seat], place, face_up=False)
                    table.make(gesture, instantly=True)
        table.now = 0.0
        for seat in Seat:
            table.flip(seat, flips_at, CENTRE[table.own_pile[seat]])

    def gesture(self, code, pile, after_s):
        card, table = Card.parse(code), self.table
        seat = next(seat for seat in Seat if card in table.stacks[HAND[seat]])
        return table.carry(seat, [card], HAND[seat], CENTRE[Pile(pile)], at=table.now + after_s)

    def play(self, code, pile, after_s=1.0):
        """Says when it landed. The player then draws, if they can."""
        table, gesture = self.table, self.gesture(code, pile, after_s)
        move, seat = table.land(gesture), gesture.seat
        if drawn := table.stacks[DRAW[seat]][-1:]:
            table.make(table.carry(seat, drawn, DRAW[seat], HAND[seat], face_up=False))
            table.now = move.t
        return move.t

    def wait(self, seconds):
        """The film goes on for this long after the last move."""
        last = self.script.gestures[-1]
        t = self.table.rest(seconds)
        nothing = self.table.carry(last.seat, [], HAND[last.seat], HAND[last.seat], at=t)
        self.table.make(nothing)

    def observations(self, unseen=""):
        return observations_of(self.script, unseen)

    def followed(self, unseen=""):
        return Tracking(self.script.header).see(self.observations(unseen)).end()


def observations_of(script, unseen=""):
    """The `unseen` cards are never read."""
    sighted, hidden = Sighted(script, _ALERT), set(map(Card.parse, unseen.split()))

    def shown(look):
        return [s for s in look.detections if likeliest(s.rank_p, s.suit_p) not in hidden]

    return [sighted.table, *(replace(look, detections=shown(look)) for look in sighted)]


def landings(events):
    cards = of_type(events, "flip", "play")
    return sorted(f"{e['pile']} {e['player']} {e['type']} {e['card']}" for e in cards)


def winners(events):
    return [event["winner"] for event in of_type(events, "game_end")]


def sure_flags(events):
    flags = of_type(events, "flag")
    return [(e["kind"], e["player"], e.get("card")) for e in flags if e["certainty"] == "sure"]
