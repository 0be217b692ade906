"""Simulated play that is thick with claims, and with all that looks like one. Ranks are ignored."""

from dataclasses import replace

from spitref.referee.cards import DECK
from spitref.referee.seats import Pile, Seat
from spitref.simulator.habits import Habits
from spitref.simulator.luck import Luck
from spitref.simulator.script import CENTRE, HAND, RESERVE, SIDE, STOCK, Gesture, Script, Stroke
from spitref.simulator.spit.dealing import deal
from spitref.simulator.spit.plan import Plan
from spitref.simulator.spit.tabletop import SpitTabletop

_TURNS = 14
_ON_THE_LAST_CARD = 0.1
"""The share of claims that are a hand staying on the card that it has laid."""


def drill(seed: int) -> tuple[Script, list[Gesture]]:
    """The script, and those of its gestures that are claims."""
    luck, habits = Luck(seed, "drill"), Habits.drawn(seed)
    # The arms that are drawn without pixels are on the small side.
    top, bottom = (replace(habits.of(seat), hand_size=luck.uniform(0.7, 1.5)) for seat in Seat)
    noise = replace(habits.noise, looks_per_s=luck.choice([8, 10, 12, 15, 15, 15, 15, 20]))
    players = _Drill(Plan(seed=seed, habits=replace(habits, top=top, bottom=bottom, noise=noise)))
    for _ in range(_TURNS):
        players.take_a_turn()
    return players.table.script, players.claims


class _Drill:
    def __init__(self, plan: Plan) -> None:
        self.table = table = SpitTabletop(plan)
        self.claims: list[Gesture] = []
        self._luck = luck = Luck(plan.seed, "turns")
        deck = luck.sample(DECK, len(DECK))
        table.give(Seat.TOP, deck[:26])
        table.give(Seat.BOTTOM, deck[26:])
        deal(table, instantly=True, misdealer=None)
        self._piles = [luck.choice(list(Pile))] if luck.happens(0.15) else list(Pile)
        for seat, pile in zip(Seat, self._piles, strict=False):
            cards = table.stacks[RESERVE[seat]][-4:]
            table.make(table.carry(seat, cards, RESERVE[seat], CENTRE[pile]), instantly=True)
        table.now = 0.3

    def take_a_turn(self) -> None:
        luck = self._luck
        deeds = (self._play, self._hover, self._tidy, self._claim)
        luck.choices(deeds, (11, 1.2, 0.8, 6))[0](luck.choice(list(Seat)))

    def _play(self, seat: Seat, stay_s: float = 0) -> Gesture | None:
        table, luck = self.table, self._luck
        places = [p for p in (*table.piles_of(seat), RESERVE[seat], HAND[seat]) if table.stacks[p]]
        if not places:
            return None
        place, pile = luck.choice(places), luck.choice(self._piles)
        at = table.now + table.pace.reaction_s * luck.uniform(0.1, 1)
        play = table.carry(seat, table.stacks[place][-1:], place, CENTRE[pile], at=at)
        if stay_s:
            stroke = Stroke(luck.uniform(0.2, 0.9))
            return table.make(replace(play, until=play.t + stay_s, stroke=stroke))
        stroke = Stroke(luck.uniform(0, 0.6 if luck.happens(0.2) else 0.2), luck.happens(0.2))
        table.land(replace(play, stroke=stroke))
        return None

    def _hover(self, seat: Seat) -> None:
        table, luck = self.table, self._luck
        reach = table.slap(seat, luck.choice(list(Pile)), table.now + luck.uniform(0.1, 0.6))
        miss = luck.offset(0.25) + 1j * SIDE[seat] * luck.uniform(0, 0.6)
        stroke = Stroke(luck.random(), False, miss, luck.offset(0.2), luck.uniform(0.3, 1))
        start, until = reach.t - luck.uniform(0.25, 0.5), reach.t + luck.spread(0.05, 1.2)
        start = max(start, table.free[seat, reach.hand])
        table.make(replace(reach, start=start, until=until, stroke=stroke))

    def _tidy(self, seat: Seat) -> None:
        table, luck = self.table, self._luck
        place = CENTRE[luck.choice(self._piles)]
        tidy = table.carry(seat, table.stacks[place], place, place, at=table.rest(0.5), haste=0.7)
        table.make(replace(tidy, stroke=Stroke(luck.uniform(0.1, 0.6), miss=luck.offset(0.12))))

    def _claim(self, seat: Seat) -> None:
        table, luck = self.table, self._luck
        if luck.happens(_ON_THE_LAST_CARD):
            self.claims += filter(None, [self._play(seat, luck.uniform(0.7, 1.8))])
            return
        pile, grabs = luck.choice(list(Pile)), luck.happens(0.3)
        held_s = luck.spread(0.02, 0.3) if grabs else luck.spread(0.15, 1.8) + luck.uniform(0, 0.3)
        first = self._strike(seat, pile, table.now + luck.uniform(0.15, 0.8), held_s)
        if luck.happens(0.5):
            at, aim = first.t + luck.spread(0.02, 0.4), pile if luck.happens(0.7) else pile.other
            self._strike(seat.other, aim, at, luck.spread(0.15, 1.4))
        if grabs:
            self._drag(first)
        table.rest(luck.uniform(0, 0.4))

    def _strike(self, seat: Seat, pile: Pile, at: float, held_s: float) -> Gesture:
        table, luck = self.table, self._luck
        slap, blow = table.slap(seat, pile, at), luck.happens(0.75)
        palm = luck.uniform(0.55, 1) if blow else luck.uniform(0.15, 0.6)
        miss, drift = luck.offset(0.1), luck.offset(luck.spread(0.005, 0.06))
        stroke = Stroke(min(1, palm + 0.15 * blow), luck.happens(0.8 if blow else 0.3), miss, drift)
        start = slap.t - luck.uniform(0.12, 0.34)
        self.claims.append(replace(slap, start=start, until=slap.t + held_s, stroke=stroke))
        return table.make(self.claims[-1])

    def _drag(self, claim: Gesture) -> None:
        """Home with the pile; then it is put back, so that the drill can go on."""
        table, home = self.table, STOCK[claim.seat]
        cards, t = tuple(table.stacks[claim.target]), claim.until + self._luck.uniform(0.25, 0.7)
        if cards and table.changed[claim.target] < claim.until:
            drag = replace(claim, cards=cards, target=home, start=claim.until, lift=claim.until)
            table.make(replace(drag, t=t, until=t))
            table.make(table.carry(claim.seat, cards, home, claim.target, at=table.rest(1.3)))
