"""Games of Spit and Speed written as people would tell them.

A line is `[+SECONDS] [SEAT] VERB [CARD] [on CARD] [PILE] [FIELD=VALUE...]`. Without `+SECONDS`
a move comes two seconds after the last. `?` is a card that was not seen.
"""

import json
from dataclasses import asdict

from spitref.referee.corrections import correction
from spitref.referee.games import GAMES
from spitref.referee.log import Entry, Header

SPIT = GAMES["spit"]
FLIPS = ("top flips 4H left", "+0.05 bottom flips 9C right")

_VERBS = {
    "deals": "deal",
    "flips": "flip",
    "plays": "play",
    "takes_back": "take_back",
    "withdraws": "withdraw",
    "tidies": "tidy",
    "slaps": "slap",
    "gathers": "gather",
    "turns": "turn",
    "stacks": "stack",
    "fills": "fill",
    "picks_up": "pick_up",
}


class Game:
    def __init__(self, header):
        self.header, self.entries, self.t = header, [], 0.0

    def then(self, *lines):
        for line in lines:
            words = line.split()
            self.t = round(self.t + (float(words.pop(0)) if words[0][0] == "+" else 2), 3)
            data = {"player": words.pop(0)} if words[0] in ("top", "bottom") else {}
            verb = words.pop(0)
            for word in words:
                if "=" in word:
                    name, value = word.split("=")
                    data[name] = json.loads(value)
                elif word in ("left", "right"):
                    data["pile"] = word
                elif word != "on":
                    data["onto" if "card" in data else "card"] = None if word == "?" else word
            seq, t = len(self.entries) + 1, self.t
            if verb == "gap":
                self.t = data["until"] = t + data.pop("seconds")
            type_ = _VERBS.get(verb, verb)
            self.entries.append(Entry(seq=seq, move_id=f"m{seq}", type=type_, t=t, data=data))
        return self

    def correct(self, action, **fields):
        draft = correction(self.header, self.entries, {"action": action, **fields})
        self.entries.append(Entry(seq=len(self.entries) + 1, **asdict(draft)))
        return self

    @property
    def record(self):
        return GAMES[self.header.game].record_of(self.header, self.entries)

    @property
    def table(self):
        return GAMES[self.header.game].table_of(self.header, self.entries)

    def events(self, type_):
        return [event for event in self.record["events"] if event["type"] == type_]

    @property
    def flags(self):
        return [f"{e['certainty']} {e['kind']} by {e['player']}" for e in self.events("flag")]

    @property
    def flag(self):
        (only,) = self.events("flag")
        return only

    @property
    def result(self):
        """Who was out, the bottom player's pile, and the top and bottom players' cards."""
        end = self.events("round_end")[-1]
        return end["out"], end["takes"]["bottom"], (end["cards"]["top"], end["cards"]["bottom"])


def played(*lines, bottom_cards=26, **rules):
    setup = {"start_cards": {"top": 52 - bottom_cards, "bottom": bottom_cards}}
    return Game(Header(id="test", rules=rules, setup=setup)).then(*lines)


def played_speed(*lines, **rules):
    return Game(Header(id="test", game="speed", rules=rules)).then(*lines)


def unseen_plays(seat, number, pile="left"):
    return [f"+0.5 {seat} plays ? {pile}"] * number
