"""Closing the terminal, logging out or being told to stop ends a command as tidily as Ctrl+C."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_ENDING = [getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)]


@dataclass
class Interruption:
    number: int = signal.SIGINT

    @property
    def status(self) -> int:
        """What a shell reports for a command that this signal ended."""
        return 128 + self.number


@contextmanager
def signals_as_interrupts() -> Iterator[Interruption]:
    interruption = Interruption()

    def interrupt(number: int, _frame: object) -> None:
        # A closing terminal sends two, and the second must not cut the tidying short.
        if interruption.number == signal.SIGINT:
            interruption.number = number
            raise KeyboardInterrupt

    # One that is ignored, as under `nohup`, stays so.
    on_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in _ENDING if on_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, interrupt)
    try:
        yield interruption
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
