"""Stages a few chosen moves of Spit, for the tracker to follow from their observations."""

from dataclasses import replace

from spitref.referee.cards import DECK, Card
from spitref.referee.seats import Pile, Seat
from spitref.simulator.habits import TIDY
from spitref.simulator.script import CENTRE, HAND, RESERVE, STOCK, Area, Place
from spitref.simulator.sensing.noise import ReadingNoise
from spitref.simulator.sensing.sighted import Sighted
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.seating import LAYOUT
from spitref.simulator.spit.tabletop import SpitTabletop
from support.tracking.following import Following

PERFECT = ReadingNoise(dropouts=0, wrong_ranks=0, wrong_suits=0, half_hidden_misreads=0)


class Stage:
    """Each layout is its piles from the player's left, the top card last: `"2C/9H 5S KD"`.

    Both players flip at 1.5 s: the top one `left`, the bottom one `right`.
    """

    def __init__(self, top, bottom, left, right, rules=None):
        self.table = table = SpitTabletop(Plan(habits=TIDY, rules=rules or {}))
        named = {Card.parse(c) for c in f"{top} {bottom} {left} {right}".replace("/", " ").split()}
        spare = [card for card in DECK if card not in named]
        for seat, layout, flip in ((Seat.TOP, top, left), (Seat.BOTTOM, bottom, right)):
            piles = [list(map(Card.parse, pile.split("/"))) for pile in layout.split()]
            held = sum(map(len, piles)) + 1
            reserve = [spare.pop() for _ in range(26 - held)] + [Card.parse(flip)]
            table.give(seat, [*reserve, *(card for pile in piles for card in pile)])
            self._lay(seat, reserve, RESERVE[seat], face_up=False)
            for pile, place in zip(piles, LAYOUT[seat], strict=False):
                for card in pile:
                    self._lay(seat, [card], place, face_up=card is pile[-1])
        table.now = 0.0
        self.flips(at=1.5)

    def _lay(self, seat, cards, place, face_up):
        gesture = self.table.carry(seat, cards, STOCK[seat], place, face_up=face_up)
        self.table.make(gesture, instantly=True)

    def _find(self, code):
        card = Card.parse(code)
        return card, next(place for place, cards in self.table.stacks.items() if card in cards)

    def _carry(self, code, target, after_s, **how):
        card, source = self._find(code)
        gesture = self.table.carry(source.of, [card], source, target, **how)
        late_s = self.table.now + after_s - gesture.t
        times = {name: getattr(gesture, name) + late_s for name in ("start", "lift", "t", "until")}
        return replace(gesture, **times)

    def flips(self, at):
        for seat in Seat:
            self.table.flip(seat, at)

    def play(self, code, pile, after_s=1.0, hand=None):
        self.last = self._carry(code, CENTRE[Pile(pile)], after_s, hand=hand)
        self.table.land(self.last)

    def take_back(self, after_s=1.5):
        play = self.last
        back = self.table.carry(
            play.seat, play.cards, play.target, play.source, at=self.table.now + after_s
        )
        self.table.make(back)

    def hover(self, code, pile):
        _, home = self._find(code)
        there = self._carry(code, Place(Area.AIR, Pile(pile)), 1.0)
        self.table.make(replace(there, until=there.t + 0.3))
        self.table.make(
            self.table.carry(there.seat, there.cards, there.target, home, hand=there.hand)
        )

    def move(self, code, slot, after_s=1.0, **how):
        _, source = self._find(code)
        self.table.make(self._carry(code, LAYOUT[source.of][slot], after_s, **how))

    def tidy(self, seat, pile):
        place = CENTRE[Pile(pile)]
        at = self.table.now + 2
        self.table.make(self.table.carry(Seat(seat), self.table.stacks[place], place, place, at=at))

    def pick_up(self, seat):
        for place in self.table.piles_of(Seat(seat)):
            cards = self.table.stacks[place]
            self.table.make(self.table.carry(place.of, cards, place, HAND[place.of], face_up=False))

    def slap(self, seat, pile):
        self.table.make(self.table.slap(Seat(seat), Pile(pile), self.table.now + 1))
        self.table.rest()

    def take(self, seat, pile, *, turned_over=False):
        place, home = CENTRE[Pile(pile)], (RESERVE if turned_over else STOCK)[Seat(seat)]
        cards, at = list(self.table.stacks[place]), self.table.now + 1
        self.table.make(self.table.carry(Seat(seat), cards, place, home, face_up=False, at=at))

    def looks(self, noise=PERFECT, unseen=()):
        """`unseen` cards are never read in the centre."""
        hidden = {Card.parse(code) for code in unseen}
        for look in Sighted(self.table.script, noise):
            shown = [
                s
                for s in look.detections
                if abs(s.centre[1]) > 1.4
                or DECK[4 * s.rank_p.argmax() + s.suit_p.argmax()] not in hidden
            ]
            yield replace(look, detections=shown)

    def followed(self, **how):
        return Following(self.table.script.header).see(self.looks(**how))


def plays(following):
    events = following.events
    return [f"{e['player']} {e['card']} {e['pile']}" for e in events if e["type"] == "play"]


def flags(following):
    events = following.events
    return [(e["kind"], e["player"], e["certainty"]) for e in events if e["type"] == "flag"]
