"""The call that goes with the last card or the slap."""

from spitref.referee.options import Option, one_of

_LABELS = {"required": "Required", "optional": "Optional", "any": "Required, but any word will do"}


def shout_option(word: str, default: str) -> Option:
    return one_of("shout", f"Shouting “{word}!”", {default: _LABELS[default]} | _LABELS)


def missing_shout(heard: bool | None, rule: str, word: str) -> str | None:
    """The reason for a query, if the rule asks for a shout and there surely was none."""
    if heard is not False or rule == "optional":
        return None
    return "No shout was heard" if rule == "any" else f"No shout of “{word}!” was heard"
