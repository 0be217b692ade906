"""A showdown from typed text, such as `Ann:swing:AS 2D 3C 4H KD`."""

from collections.abc import Sequence

from spitref.referee.cards import Card, CardError
from spitref.referee.super_spit.moves import parse_cards
from spitref.referee.super_spit.rankings import HAND_SIZE
from spitref.referee.super_spit.rules import COMMON_CARDS, MAX_PLAYERS, Rules
from spitref.referee.super_spit.settlement import (
    Contender,
    Declaration,
    SuperSpitError,
    both_ways,
)


def read_contenders(common_text: str, players: Sequence[str], rules: Rules) -> list[Contender]:
    """The players in the order given. Each one's seat is their name."""
    common = parse_cards(common_text)
    if not 1 <= len(common) <= COMMON_CARDS:
        raise SuperSpitError(f"there must be one or two common cards, not {len(common)}")
    if not 1 <= len(players) <= MAX_PLAYERS:
        raise SuperSpitError(f"a showdown has 1 to {MAX_PLAYERS} players, not {len(players)}")
    holders: dict[Card, str] = {}
    _claim(holders, common, "the common cards")
    contenders: dict[str, Contender] = {}
    for text in players:
        name, declaration, cards = _read_player(text)
        if name in contenders:
            raise SuperSpitError(f"two players are called {name!r}")
        _claim(holders, cards, f"{name}'s hand")
        contenders[name] = Contender(name, name, declaration, *both_ways(cards + common, rules))
    return list(contenders.values())


def _read_player(text: str) -> tuple[str, Declaration, tuple[Card, ...]]:
    parts = [part.strip() for part in text.rsplit(":", 2)]
    if len(parts) != 3 or not parts[0]:
        example = "Ann:high:AS 2D 3C 4H KD"
        raise SuperSpitError(f"{text[:60]!r} is not NAME:DECLARATION:CARDS, as in {example!r}")
    name = parts[0]
    try:
        declaration, cards = Declaration.parse(parts[1]), parse_cards(parts[2])
    except (CardError, SuperSpitError) as error:
        raise SuperSpitError(f"{name}: {error}") from None
    if len(cards) != HAND_SIZE:
        raise SuperSpitError(f"{name} has {len(cards)} cards, but a hand is {HAND_SIZE}")
    return name, declaration, cards


def _claim(holders: dict[Card, str], cards: Sequence[Card], holder: str) -> None:
    for card in cards:
        if other := holders.get(card):
            where = f"twice in {holder}" if other == holder else f"in {other} and in {holder}"
            raise SuperSpitError(f"duplicate card: {card} is {where}")
        holders[card] = holder
