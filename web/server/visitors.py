"""A link that lets other devices in, and the devices that have used it."""

import itertools
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from werkzeug.exceptions import ServiceUnavailable

MAX_VISITORS = 64
_QUIET_S = 3.0
"""A page opens its event stream, and a camera sends its next frames, well within this."""
_FAREWELL_S = 3.0
"""The longest that closing a link waits for its devices to hear of it."""
# Android's browsers also say Linux, and the iPhone's also say Mac.
_DEVICES = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


@dataclass(frozen=True)
class Claim:
    """A seat in the game `game_id`, where `name` sits."""

    seat: str
    name: str
    game_id: str


@dataclass(eq=False, kw_only=True)
class Visitor:
    """One browser or program."""

    cookie: str
    """The link's key and a secret of its own, so that nobody else can pass for it."""
    number: int
    address: str
    device: str
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    keeps_cookie: bool = False
    promoted: bool = False
    claim: Claim | None = None
    streams: int = 0
    heard_at: float = field(default_factory=time.monotonic)

    @property
    def silent_s(self) -> float:
        return time.monotonic() - self.heard_at

    @property
    def connected(self) -> bool:
        return self.streams > 0 or self.silent_s < _QUIET_S

    @property
    def replaceable(self) -> bool:
        """Whether forgetting it loses nothing: its cookie would let it in again as it is."""
        return not (self.streams or self.promoted or self.claim)


class Link:
    """Admits nobody until it is opened. Safe to share between threads.

    `polled` says that its devices hold no event stream, and hear news only when they next ask.
    """

    def __init__(self, *, polled: bool = False) -> None:
        self.key: str | None = None
        self._polled = polled
        self._changed = threading.Condition()
        self._visitors: dict[str, Visitor] = {}
        self._refusals = 0

    def open(self) -> str:
        """The key, which is new unless the link was open already."""
        with self._changed:
            self.key = self.key or secrets.token_urlsafe(16)
            return self.key

    def close(self) -> None:
        """End the key at once. Returns when those connected have been told, or should have been."""
        with self._changed:
            leaving, refusals = self.visitors(), self._refusals
            self.key, self._visitors = None, {}
            must_refuse = self._polled and any(visitor.connected for visitor in leaving)
            self._changed.wait_for(
                lambda: (
                    not any(visitor.streams for visitor in leaving)
                    and (self._refusals > refusals or not must_refuse)
                ),
                _FAREWELL_S,
            )

    def visitors(self) -> list[Visitor]:
        with self._changed:
            return sorted(self._visitors.values(), key=lambda visitor: visitor.number)

    def admits(self, visitor: Visitor) -> bool:
        return self._is_key(visitor.cookie.partition(".")[0])

    def admit(self, cookie: str, key: str, address: str, user_agent: str) -> Visitor | None:
        """The visitor whose cookie this is, or a new one for the key, or None."""
        with self._changed:
            returning = self._is_key(cookie.partition(".")[0]) and "." in cookie
            if not returning:
                if not self._is_key(key):
                    return None
                cookie = f"{key}.{secrets.token_urlsafe(16)}"
            visitor = self._visitors.get(cookie) or self._add(cookie, address, user_agent)
            visitor.keeps_cookie |= returning
            visitor.address, visitor.heard_at = address, time.monotonic()
            return visitor

    def refused(self) -> None:
        """A refusal has been sent."""
        with self._changed:
            self._refusals += 1
            self._changed.notify_all()

    @contextmanager
    def streaming(self, visitor: Visitor) -> Iterator[None]:
        with self._changed:
            visitor.streams += 1
        try:
            yield
        finally:
            with self._changed:
                visitor.streams -= 1
                self._changed.notify_all()

    def _is_key(self, offered: str) -> bool:
        key = self.key
        return key is not None and secrets.compare_digest(offered.encode(), key.encode())

    def _add(self, cookie: str, address: str, user_agent: str) -> Visitor:
        spare = [visitor for visitor in self._visitors.values() if visitor.replaceable]
        # A program that keeps no cookie would otherwise be listed once for each request.
        gone = [old for old in spare if old.address == address and not old.keeps_cookie]
        if not gone and len(self._visitors) >= MAX_VISITORS:
            if not spare:
                raise ServiceUnavailable(f"{MAX_VISITORS} devices have joined this table already.")
            gone = [min(spare, key=lambda visitor: visitor.heard_at)]
        for old in gone:
            del self._visitors[old.cookie]
        taken = {visitor.number for visitor in self._visitors.values()}
        self._visitors[cookie] = visitor = Visitor(
            cookie=cookie,
            number=next(number for number in itertools.count(1) if number not in taken),
            address=address,
            device=next((name for name in _DEVICES if name in user_agent), "Program"),
        )
        return visitor
