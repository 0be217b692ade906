"""A game's clock, which differs from its source's if the game is not the source's first."""

from dataclasses import dataclass, replace

from spitref.media.frames.frame import Frame, Gap, Sound
from spitref.media.frames.planes import retimed


@dataclass(frozen=True)
class Clock:
    shift_s: float = 0.0
    """The game's time less the source's."""
    since: float = 0.0
    """The game's time when it began to be watched on this clock."""

    def frame(self, frame: Frame) -> Frame:
        """The source's `frame`, on the game's clock. No pixels are copied."""
        return retimed(frame, frame.t + self.shift_s) if self.shift_s else frame

    def timed(self, item: Frame | Sound | Gap) -> Frame | Sound | Gap:
        if isinstance(item, Frame):
            return self.frame(item)
        if isinstance(item, Gap):
            return Gap(item.t + self.shift_s, item.until + self.shift_s, item.reason)
        return replace(item, t=item.t + self.shift_s)

    def source_span(self, start: float, end: float) -> tuple[float, float]:
        """The part of a stretch of the game that this clock covers, in the source's time."""
        return max(start, self.since) - self.shift_s, end - self.shift_s
