"""Standard output and error, which may be a full disk or a terminal that has been closed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast


class Output:
    """Notes the first failure and drops the rest, so that no work stops half done for it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None
        # A Windows pipe cannot always carry ♥.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._noting():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._noting():
            self._stream.flush()

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise  # Whoever was reading has had enough, and the command should end.
        except OSError as error:
            self.failure = self.failure or error
            # Python would try what is buffered again as it exits, and fail aloud.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def guarded_output() -> Iterator[Output]:
    """Gives standard output."""
    # Either is None if the command was started with it closed.
    with open(os.devnull, "w", encoding="utf-8") as nowhere:  # noqa: PTH123
        out, err = Output(sys.stdout or nowhere), Output(sys.stderr or nowhere)
        with redirect_stdout(cast(TextIO, out)), redirect_stderr(cast(TextIO, err)):
            yield out
