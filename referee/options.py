"""House rules as data: what may be chosen, and how people write it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from spitref.errors import SpitrefError

Value = str | int | None

MAX_NUMBER = 1_000_000_000
_SYNONYMS = {"true": "yes", "on": "yes", "false": "no", "off": "no"}


class RuleError(SpitrefError):
    """A house rule that does not exist, or a value that it cannot take."""


def keyword(text: object) -> str:
    """A word as the formats spell it, however it was typed: `Face-down` is `face_down`."""
    return "_".join(str(text).lower().replace("-", " ").split())


@dataclass(frozen=True)
class Choice:
    value: str | int
    label: str


@dataclass(frozen=True)
class Option:
    """One house rule. With no `choices` it is a whole number, or None if `default` is."""

    name: str
    label: str
    default: Value
    choices: tuple[Choice, ...] = ()
    minimum: int = 0
    maximum: int = MAX_NUMBER
    steers_play: bool = False
    """It decides how play goes on, so changing it must leave earlier play as it was ruled."""

    def parse(self, given: object) -> Value:
        if isinstance(given, float) and given.is_integer():
            given = int(given)
        word = keyword(given)
        for choice in self.choices:
            if _SYNONYMS.get(word, word) == str(choice.value):
                return choice.value
        if self.choices:
            wanted = "choose " + ", ".join(str(choice.value) for choice in self.choices)
        else:
            if self.default is None and word in ("", "none"):
                return None
            digits = str(given).strip()
            if (
                digits.isdecimal()
                and len(digits) < 12
                and self.minimum <= int(digits) <= self.maximum
            ):
                return int(digits)
            wanted = f"give a whole number from {self.minimum} to {self.maximum:,}"
        raise RuleError(f"the rule {self.name} cannot be {str(given)[:30]!r}: {wanted}")

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "label": self.label,
            "default": self.default,
            "choices": [{"value": c.value, "label": c.label} for c in self.choices],
            "minimum": self.minimum,
            "maximum": self.maximum,
        }


def one_of(
    name: str, label: str, labels: Mapping[Any, str], *, steers_play: bool = False
) -> Option:
    """An option whose default is the first of its values."""
    choices = tuple(Choice(value, text) for value, text in labels.items())
    return Option(name, label, choices[0].value, choices, steers_play=steers_play)


def parse_rules(options: Iterable[Option], given: Mapping[str, object]) -> dict[str, Value]:
    """Every option's value: as given, or its default."""
    known = {option.name: option for option in options}
    rules = {name: option.default for name, option in known.items()}
    for name, value in given.items():
        if (option := known.get(keyword(name))) is None:
            raise RuleError(f"there is no rule {name[:30]!r}: the rules are {', '.join(known)}")
        rules[option.name] = option.parse(value)
    return rules
