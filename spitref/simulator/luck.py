"""Seeded chance."""

import math
import random


class Luck(random.Random):
    """One stream for each `purpose`, so that drawing more for one changes no other."""

    def __init__(self, seed: int, purpose: str) -> None:
        super().__init__(f"{purpose} {seed}")

    def happens(self, chance: float) -> bool:
        return self.random() < chance

    def spread(self, low: float, high: float) -> float:
        """Even on a log scale, for sizes whose small end is as common as their large one."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def offset(self, sigma: float) -> complex:
        return complex(self.gauss(0, sigma), self.gauss(0, sigma))
