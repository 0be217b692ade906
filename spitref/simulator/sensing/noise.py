"""How well simulated vision reads cards and finds hands."""

from dataclasses import dataclass

from spitref.simulator.luck import Luck


@dataclass(frozen=True, kw_only=True)
class ReadingNoise:
    """Chances are for each reading, and lengths in card lengths."""

    dropouts: float = 0.08
    wrong_ranks: float = 0.01
    wrong_suits: float = 0.02
    half_hidden_misreads: float = 0.1
    """That a half-hidden index is taken for another rank, for as long as it stays so."""
    stubborn_suits: float = 0.0
    """That an index is taken for the other suit of its colour, for as long as it lies there."""
    stubborn_ranks: float = 0.0
    """The same for its rank, if with less belief."""
    unreadable: float = 0.0
    """That an index in full view is not found, for as long as it lies there."""
    wrong_overlaps: float = 0.05
    """That a card on top seems covered from one corner, or the reverse, while it stays so."""
    vagueness: float = 0.0
    """The spread, in log odds, of every probability that a reading gives."""
    boldness: float = 1.0
    """Multiplies the log odds of every reading, right or wrong."""
    centre_bias: float = 0.0
    """The usual error in a card's centre that reading it again does not change; long-tailed."""
    centre_jitter: float = 0.04
    clutter: float = 0.0
    """That a card's pips are taken for an index; three times as likely for a court's picture."""
    rereads: float = 0.0
    """That an index is read again in a look, because a hand moves near it."""
    sharp_below: float = 4.0
    """The speed, in card lengths a second, at which a card is too blurred to read."""
    corners: int = 2
    index_xy: tuple[float, float] = (0.28, 0.4)
    """From a card's middle to a rank's glyph."""
    view_beyond_row: float = 1.4
    """The picture ends this far beyond the middle of each player's own cards."""
    clubs_as_spades: bool = False
    looks_per_s: float = 15

    @classmethod
    def drawn(cls, luck: Luck) -> "ReadingNoise":
        return cls(
            dropouts=luck.spread(0.01, 0.15),
            wrong_ranks=luck.spread(0.0003, 0.008),
            wrong_suits=luck.spread(0.001, 0.02),
            half_hidden_misreads=luck.uniform(0.05, 0.25),
            stubborn_suits=luck.spread(0.002, 0.06),
            stubborn_ranks=luck.spread(0.0003, 0.006),
            unreadable=luck.spread(0.002, 0.06),
            wrong_overlaps=luck.uniform(0.03, 0.15),
            vagueness=luck.uniform(0.6, 1.6),
            boldness=luck.uniform(1.3, 2.8),
            centre_bias=luck.uniform(0.015, 0.06),
            centre_jitter=luck.uniform(0.008, 0.03),
            clutter=luck.spread(0.04, 0.4),
            rereads=luck.uniform(0.4, 0.9),
            sharp_below=luck.spread(2, 9),
            corners=4 if luck.happens(0.25) else 2,
            index_xy=(luck.uniform(0.25, 0.3), luck.uniform(0.36, 0.42)),
            view_beyond_row=luck.uniform(0.6, 1.5),
            clubs_as_spades=luck.happens(0.04),
        )


@dataclass(frozen=True, kw_only=True)
class MaskErrors:
    """How often each error in the hand mask begins, per second, and for each arm if an arm's."""

    missed_fingers: float = 0.0
    missed_hands: float = 0.0
    """Ten times as often while the hand is a blur."""
    wrong_seats: float = 0.0
    arms_as_faces: float = 0.0
    faces_as_arms: float = 0.0
    false_blobs: float = 0.0
    lasting_s: float = 0.2
    """On average."""

    @classmethod
    def drawn(cls, luck: Luck) -> "MaskErrors":
        return cls(
            missed_fingers=luck.spread(0.1, 1.5),
            missed_hands=luck.spread(0.01, 0.3),
            wrong_seats=luck.spread(0.01, 0.2),
            arms_as_faces=luck.spread(0.02, 0.4),
            faces_as_arms=luck.spread(0.02, 0.4),
            false_blobs=luck.spread(0.05, 1.0),
            lasting_s=luck.uniform(0.08, 0.35),
        )


@dataclass(frozen=True, kw_only=True)
class HeadErrors:
    """The share of the time for which the hand mask takes a head for something else."""

    as_table: float = 0.0
    as_arm: float = 0.0

    @classmethod
    def drawn(cls, luck: Luck) -> "HeadErrors":
        """Some hair is nearly always mistaken."""
        rarely, mostly = luck.spread(0.02, 0.15), luck.uniform(0.6, 0.85)
        usual = cls(as_table=luck.spread(0.02, 0.15), as_arm=rarely)
        poor = cls(as_table=mostly, as_arm=rarely), cls(as_table=rarely, as_arm=mostly)
        return luck.choices([usual, *poor], weights=(4, 1, 1))[0]
