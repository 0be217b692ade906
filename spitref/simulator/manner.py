"""How one player holds and moves cards.

Lengths are in card lengths, and chances are for each opportunity. The defaults are a tidy player's.
"""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from spitref.simulator.luck import Luck


class Reserve(StrEnum):
    BY_PILE = "by_pile"
    BY_ROW = "by_row"
    IN_HAND = "in_hand"


class Claim(StrEnum):
    SLAP = "slap"
    SWEPT = "swept"
    GENTLE = "gentle"


@dataclass(frozen=True, kw_only=True)
class Fan:
    """Cards held up in the idle hand."""

    face_up: bool = False
    """Whether the camera sees their faces."""
    x: float = 0.4
    """Towards the idle hand's side."""
    y: float = 1.9
    angle_deg: float = 0.0
    step_deg: float = 14.0
    scale: float = 1.0
    """They are nearer to the camera than the table is."""
    sway: float = 0.0
    approach: float = 0.0
    """How far it strays towards the centre at times."""
    over_fingers: bool = False

    @classmethod
    def drawn(cls, luck: Luck, *, face_up: bool) -> "Fan":
        return cls(
            face_up=face_up,
            x=luck.uniform(-0.2, 1.2),
            y=luck.uniform(1.35, 2.5),
            angle_deg=luck.gauss(0, 14),
            step_deg=luck.uniform(7, 22),
            scale=luck.uniform(1.0, 1.25),
            sway=luck.spread(0.02, 0.2),
            approach=luck.uniform(0, 0.9),
            over_fingers=luck.happens(0.6),
        )


@dataclass(frozen=True, kw_only=True)
class Manner:
    left_handed: bool = False
    slowness: float = 1.0
    hand_size: float = 1.0
    seat_x: float = 0.0
    """How far to their own right they sit."""
    elbows: float = 1.6
    """How far to each side the arms come from, 6.5 back: at 5 they slant by 35°."""
    withdraw_s: float = 0.3
    fidget: float = 0.0
    """How far an idle hand strays."""
    slip: float = 0.07
    twist_deg: float = 13.0
    """With `slip`, how far from square a card is dropped on a centre pile."""
    follows: float = 0.0
    """From 0, aiming at where the pile began, to 1, aiming at its top card."""
    grip: float = 0.0
    """How far from a card's middle the fingertips hold it."""
    side_grips: float = 0.0
    """That a card for the centre is held by its long edge, so that the hand lands beside it."""
    side_grip: complex = 0.55 - 0.4j
    """From the middle of such a card to the fingertips, as a right-handed bottom player has it."""
    skids: float = 0.0
    skid_length: float = 0.0
    shoves: float = 0.0
    shove_length: float = 0.0
    linger_s: float = 0.0
    """The longest that fingers stay on a card that has landed."""
    hovers: float = 0.0
    """That an idle hand waits over a pile, or that a card does before it is played."""
    hover_s: float = 1.0
    feints: float = 0.0
    """That a waiting player brings a card to a pile and takes it home again."""
    tremor: float = 0.0
    """Of a card that is held over a pile."""
    leans_per_s: float = 0.0
    peers: float = 0.0
    """That a head which leans in goes right over the centre piles."""
    head_radius: float = 1.1
    fan: Fan | None = None
    """With none, held cards lie face down under the idle hand."""
    pairs: float = 0.0
    """In Speed: that two cards which run on are carried to the pile together."""
    gives_way: float = 0.0
    """In Speed: that a card waits just short while the opponent's hand is on either pile."""
    refills_at: int = 4
    """In Speed: with this many or fewer they draw, even if they could play."""
    takes_back: float = 0.25
    """That a wrong card is taken back."""
    reserve: Reserve = Reserve.BY_PILE
    claim: Claim = Claim.SLAP

    @classmethod
    def drawn(cls, luck: Luck, named: Collection[str]) -> "Manner":
        """Every number is drawn whatever is `named`, so that switching a habit changes no other."""

        def only(habit: str, value: float) -> float:
            return value if habit in named else 0.0

        mess = luck.uniform(0.6, 1) if "messy" in named else luck.uniform(0, 0.6)
        reserves = [kind for kind in Reserve if f"reserve_{kind}" in named] or [Reserve.BY_PILE]
        claims = [kind for kind in Claim if f"{kind}_claim" in named] or [Claim.SLAP]
        return cls(
            left_handed=luck.happens(0.2),
            slowness=luck.spread(0.75, 1.35),
            hand_size=luck.uniform(0.7, 1.25),
            seat_x=luck.gauss(0, 0.9),
            elbows=luck.spread(1.0, 6.0),
            withdraw_s=luck.uniform(0.15, 0.55),
            fidget=luck.spread(0.02, 0.3),
            slip=0.015 * 13**mess,
            twist_deg=2.5 * 13**mess * luck.spread(0.6, 1.4),
            follows=luck.uniform(0, 0.9),
            grip=luck.uniform(0.03, 0.25),
            side_grips=min(1.0, max(0.0, luck.uniform(-0.8, 1.5))),
            side_grip=complex(
                luck.uniform(0.35, 0.75) * (1 if luck.happens(0.8) else -1),
                luck.uniform(-0.8, -0.1),
            ),
            skids=only("skids", luck.uniform(0.25, 1)),
            skid_length=luck.uniform(0.15, 0.8),
            shoves=only("shoving", luck.uniform(0.25, 1)),
            shove_length=luck.spread(0.04, 0.25),
            linger_s=only("lingering", luck.spread(0.2, 1.2)),
            hovers=only("hovering", luck.uniform(0.15, 0.8)),
            hover_s=luck.uniform(0.5, 2.5),
            feints=only("feints", luck.uniform(0.1, 0.5)),
            tremor=luck.spread(0.005, 0.04),
            leans_per_s=only("heads", luck.spread(1 / 25, 1 / 6)),
            peers=luck.uniform(0, 0.5),
            head_radius=luck.uniform(0.85, 1.35),
            fan=Fan.drawn(luck, face_up="open_hands" in named),
            pairs=luck.uniform(0, 0.5),
            gives_way=luck.random(),
            refills_at=int(luck.uniform(0, 5)),
            takes_back=luck.uniform(0.1, 0.5),
            reserve=reserves[int(luck.random() * len(reserves))],
            claim=claims[int(luck.random() * len(claims))],
        )
