"""How a pair of players play, and how well they are seen. Every seed draws its own."""

from collections.abc import Collection
from dataclasses import dataclass, field

from spitref.errors import SpitrefError
from spitref.referee.seats import Pile, Seat
from spitref.simulator.handling import Dropping, Marker, Reaching, Shuffling, WrongSpot
from spitref.simulator.luck import Luck
from spitref.simulator.manner import Manner
from spitref.simulator.sensing.noise import HeadErrors, MaskErrors, ReadingNoise

SHARES = {
    "shoving": 0.4,
    "skids": 0.4,
    "heads": 0.25,
    "hovering": 0.45,
    "lingering": 0.45,
    "open_hands": 0.5,
    "mask_errors": 0.65,
    "feints": 0.35,
    "messy": 0.3,
    "covering": 0.3,
    "reserve_in_hand": 0.25,
    "reserve_by_row": 0.3,
    "cascade": 0.25,
    "cramped": 0.25,
    "crooked": 0.3,
    "swept_claim": 0.3,
    "gentle_claim": 0.25,
    "shuffling": 0.4,
    "dropping": 0.3,
    "wrong_spot": 0.3,
    "marked_spot": 0.5,
    "reaching": 0.6,
}
"""The habits that can be switched by name, and the share of seeds that has each."""
_OWN_LUCK = ("shuffling", "dropping", "wrong_spot", "marked_spot", "reaching")
"""Each is drawn from a stream of its own. List a new habit here, or every seed's game changes."""


@dataclass(frozen=True)
class Pace:
    """Typical times, in seconds."""

    reach_s: float
    carry_s: float
    reaction_s: float
    """From an opponent's card landing to one's own on top of it."""
    run_s: float
    """Between one's own cards on a pile."""
    pause_s: float
    """From both being stuck to the next flips."""

    @classmethod
    def drawn(cls, luck: Luck) -> "Pace":
        """Those who think fast mostly move fast too."""
        calm = luck.random()

        def between(fastest: float, slowest: float) -> float:
            part = min(1.0, max(0.0, calm + luck.gauss(0, 0.12)))
            return float(fastest * (slowest / fastest) ** part)

        return cls(
            reach_s=between(0.08, 0.45),
            carry_s=between(0.1, 0.45),
            reaction_s=between(0.25, 1.6),
            run_s=between(0.18, 1.1),
            pause_s=between(0.7, 2.6),
        )


PACES = {
    "calm": Pace(reach_s=0.4, carry_s=0.4, reaction_s=1.5, run_s=1.0, pause_s=2.2),
    "brisk": Pace(reach_s=0.27, carry_s=0.28, reaction_s=0.9, run_s=0.5, pause_s=1.6),
    "frantic": Pace(reach_s=0.17, carry_s=0.18, reaction_s=0.55, run_s=0.2, pause_s=1.2),
}


@dataclass(frozen=True, kw_only=True)
class Distances:
    """Where things lie, in card lengths."""

    pile_gap: float = 1.7
    """Between the middles of the centre piles."""
    side_gap: float = 1.75
    """From a centre pile to the reserve or side pile beyond it."""
    bottom_pile: Pile = Pile.RIGHT
    """The one that the bottom player flips on."""
    turn_deg: float = 0.0
    """How far the centre piles are turned, both alike."""
    untidiness: float = 0.0
    """How far each pile is from where it would be if measured out; 60° of turn for each length."""
    row_y: float = 1.62
    row_pitch: float = 1.08
    row_bow: float = 0.0
    """How much further from the centre the ends of a row are than its middle."""
    row_slant_deg: float = 0.0
    cascade: float = 0.0
    """How far each card of a layout pile shows beyond the one on it."""
    draw_gap: float = 1.3
    """From a fan to its draw pile."""

    @classmethod
    def drawn(cls, luck: Luck, named: Collection[str]) -> "Distances":
        crooked = 1.0 if "crooked" in named else 0.2
        pitches = (0.78, 0.9) if "cramped" in named else (0.9, 1.3)
        return cls(
            pile_gap=luck.uniform(0.9, 1.8),
            side_gap=luck.uniform(0.85, 1.8),
            bottom_pile=Pile.RIGHT if luck.happens(0.65) else Pile.LEFT,
            turn_deg=luck.gauss(0, 5),
            untidiness=luck.spread(0.02, 0.12),
            row_y=luck.uniform(1.3, 1.9),
            row_pitch=luck.uniform(*pitches),
            row_bow=crooked * luck.uniform(-0.15, 0.4),
            row_slant_deg=crooked * luck.uniform(-7, 7),
            cascade=luck.uniform(0.06, 0.18) * ("cascade" in named),
            draw_gap=luck.uniform(1.0, 2.2),
        )


@dataclass(frozen=True, kw_only=True)
class Habits:
    """Chances are for each opportunity. The defaults are `TIDY`."""

    named: frozenset[str] = frozenset()
    """Which of `SHARES` they were drawn with."""
    pace: Pace = PACES["brisk"]
    distances: Distances = field(default_factory=Distances)
    top: Manner = field(default_factory=Manner)
    bottom: Manner = field(default_factory=Manner)
    races: float = 0.5
    """That a card which is beaten to a pile keeps coming."""
    hidden: float = 0.0
    """That a card which can be covered at once is, without ever showing."""
    tidying: float = 0.1
    overlooking: float = 0.1
    contests: float = 0.6
    """That the opponent slaps too."""
    flips_apart_s: float = 0.1
    """The most between two flips that are meant to be together."""
    shuffling: Shuffling = field(default_factory=Shuffling)
    dropping: Dropping = field(default_factory=Dropping)
    reaching: Reaching = field(default_factory=Reaching)
    wrong_spot: WrongSpot = field(default_factory=WrongSpot)
    marker: Marker | None = None
    noise: ReadingNoise = field(default_factory=ReadingNoise)
    mask_errors: MaskErrors = field(default_factory=MaskErrors)
    head_errors: HeadErrors = field(default_factory=HeadErrors)

    def of(self, seat: Seat) -> Manner:
        return self.top if seat is Seat.TOP else self.bottom

    @classmethod
    def drawn(
        cls, seed: int, *, without: Collection[str] = (), always: Collection[str] = ()
    ) -> "Habits":
        """`without` and `always` name habits from `SHARES`; all else stays as the seed has it."""
        for name in (*without, *always):
            if name not in SHARES:
                raise SpitrefError(f"there is no habit {name!r}: choose {', '.join(SHARES)}")
            if name in without and name in always:
                raise SpitrefError(f"the habit {name} cannot be both left out and always there")
        luck = Luck(seed, "habits")
        own = {name: Luck(seed, name) for name in _OWN_LUCK}
        chosen = {name for name, share in SHARES.items() if own.get(name, luck).happens(share)}
        named = frozenset(chosen.union(always).difference(without))
        mask_errors, head_errors = MaskErrors.drawn(luck), HeadErrors.drawn(Luck(seed, "heads"))
        return cls(
            named=named,
            pace=Pace.drawn(luck),
            distances=Distances.drawn(luck, named),
            top=Manner.drawn(luck, named),
            bottom=Manner.drawn(luck, named),
            races=luck.uniform(0.1, 0.9),
            hidden=luck.uniform(0.03, 0.2) * ("covering" in named),
            tidying=luck.uniform(0, 0.4),
            overlooking=luck.uniform(0, 0.25),
            contests=luck.uniform(0.2, 0.9),
            flips_apart_s=luck.spread(0.05, 0.5),
            shuffling=Shuffling.drawn(own["shuffling"]) if "shuffling" in named else Shuffling(),
            dropping=Dropping.drawn(own["dropping"]) if "dropping" in named else Dropping(),
            wrong_spot=WrongSpot.drawn(own["wrong_spot"]) if "wrong_spot" in named else WrongSpot(),
            reaching=Reaching.drawn(own["reaching"]) if "reaching" in named else Reaching(),
            marker=own["marked_spot"].choice(list(Marker)) if "marked_spot" in named else None,
            noise=ReadingNoise.drawn(luck),
            mask_errors=mask_errors if "mask_errors" in named else MaskErrors(),
            head_errors=head_errors if named >= {"mask_errors", "heads"} else HeadErrors(),
        )


TIDY = Habits()
"""Right-handed players who lay cards neatly, let go at once and keep out of the way."""
