"""A game refereed in memory, with no library and no threads."""

import math
from collections import Counter
from collections.abc import Sequence

from spitref.evaluation.scoring import compare, of_type, same_flag, wrongly_shown
from spitref.referee.games import GAMES, Json
from spitref.referee.log import Draft, Entry, Header


class Run:
    """The camera's log, and when each part of it was written."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.entries: list[Entry] = []
        self._writes: list[tuple[float, int]] = []
        """Each time that the log grew, and to what length."""

    def log(self, drafts: Sequence[Draft], now: float = math.inf) -> None:
        if drafts:
            numbered = enumerate(drafts, len(self.entries) + 1)
            self.entries += [Entry(seq=seq, **vars(draft)) for seq, draft in numbered]
            self._writes.append((now, len(self.entries)))

    @property
    def record(self) -> Json:
        return GAMES[self.header.game].record_of(self.header, self.entries)

    @property
    def events(self) -> list[Json]:
        return list(self.record["events"])

    def shown(self) -> list[Json]:
        """Every flag that stood at any moment, with the time `at` which it first did."""
        game, rulings = GAMES[self.header.game], None
        shown: list[Json] = []
        for now, length in self._writes:
            rulings = game.rulings_of(self.header, self.entries[:length], rulings)
            for flag in of_type(rulings.record["events"], "flag"):
                if not any(same_flag(flag, earlier) for earlier in shown):
                    shown.append(flag | {"at": now})
        return shown

    def score(self, truth: Json) -> Counter[str]:
        """The counts of `compare`, and `shown_wrongly`."""
        counts = compare(truth, self.record)
        counts["shown_wrongly"] = wrongly_shown(truth, self.shown())
        return counts
