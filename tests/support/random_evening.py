"""Players who do things at random to a real app, and what they expect of it afterwards."""

import queue
import random
import shutil
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import count

import numpy as np

from spitref.app.publishing.events import Topic
from spitref.errors import SpitrefError
from spitref.library.library import Library
from spitref.media.frames.frame import ArrayFrame, Frame
from spitref.referee.cards import DECK, RANK_LETTERS
from spitref.referee.log import Draft
from spitref.referee.super_spit.checks.admission import admit
from support.scripted import ScriptedWatcher, scripted_app, wait_for

_NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Zoë")
_SEATS, _PILES = ("top", "bottom"), ("left", "right")
_BLANK = np.zeros((36, 64, 3), np.uint8)
_STEP_S = 0.4
_SHORT_GAMES = {
    "spit": {"setup": {"start_cards": {"top": 49, "bottom": 3}}},
    "speed": {"rules": {"cards_each": 15}},
    "super_spit": {"setup": {"chips": "tap", "stack": 30}, "rules": {"ante": 2}},
}


class _Camera:
    """Gives a frame each time that it is told to."""

    name, warning, duration_s = "Stepped camera", None, None

    def __init__(self):
        self.frames, self._due = 0, queue.SimpleQueue()

    def step(self):
        self._due.put(ArrayFrame(self.frames, self.frames * _STEP_S, _BLANK))
        self.frames += 1

    def close(self):
        self._due.put(None)

    def __iter__(self):
        return iter(self._due.get, None)


class _Watcher(ScriptedWatcher):
    """Sees `moves` in the next frame."""

    def __init__(self):
        super().__init__([])
        self.moves = []

    def watch(self, seen):
        if not isinstance(seen, Frame):
            return []
        moves, self.moves = self.moves, []
        return [Draft(move_id=id_, type=act, t=seen.t, data=data) for id_, act, data in moves]


def _untold(table):
    """A change after a reveal is told to the table for good, even once it is undone."""
    return table | {"hand": table["hand"] | {"after_reveal": None}} if table.get("hand") else table


class RandomEvening(ExitStack):
    """Call `step`, then `check`. `done` counts what has really happened."""

    def __init__(self, folder, game, seed):
        super().__init__()
        self.done, self.story = Counter(), []
        self._folder, self._game, self._random = folder, game, random.Random(seed)
        self._numbers, self._watcher = count(), _Watcher()
        self._logs, self._winners = {}, {}
        self._open(folder / "first")
        seats = _SEATS if game != "super_spit" else ("1", "2", "3")
        self._names = dict(zip(seats, _NAMES, strict=False))
        self.app.change_settings(
            {"record_video": False, "game": game, "players": {game: self._names}}
        )
        self._new_game()

    def step(self):
        weights = {
            self._play: 12,
            self._correct: 3,
            self._undo: 2,
            self._change_rule: 1,
            self._swap: 1,
            self._rename: 1,
            self._toggle_camera: 2,
            self._pause: 1,
            self._restart: 1,
            self._crash: 1,
            self._new_game: 0.3,
            self._continue: 0.3,
        }
        (act,) = self._random.choices(list(weights), list(weights.values()))
        self.story.append(act.__name__)
        before = self.app.snapshot()
        try:
            act()
            self.done[act.__name__] += 1
        except SpitrefError as error:
            assert act in (self._correct, self._undo, self._swap), error
            assert self.app.snapshot().record == before.record
        if before.unfinished and act not in (self._new_game, self._continue):
            assert self.app.snapshot().header.id == before.header.id

    def check(self):
        now = self.app.snapshot()
        assert now.agreed["players"] == self._names
        self._check_board(now)
        self._check_library(now)
        with self._copy() as folder, Library(folder) as library, scripted_app(library) as fresh:
            assert {game.id for game in library.games()} == self._logs.keys()
            if now.header.id in self._logs:
                assert library.record(now.header.id) == now.record
            again = fresh.snapshot()
            assert again.unfinished == now.unfinished
            if now.unfinished:
                assert (again.record, again.table) == (now.record, now.table)
                assert (again.agreed, again.can_undo) == (now.agreed, now.can_undo)
        if self._game == "super_spit":
            chips = now.record
            assert sum(chips["stacks"].values()) + chips["carried"] == sum(chips["bought"].values())
            assert min(chips["stacks"].values()) >= 0
            self.done["hands paid"] += any(hand["payouts"] for hand in chips["hands"])

    def _check_board(self, now):
        def board():
            state = next(e.data for e in self.app.bus.read(None, 0) if e.topic is Topic.STATE)
            return [state[name] for name in shown]

        shown = (*now.record, "table", "unfinished", "agreed", "phase")
        assert board() == [now.as_json()[name] for name in shown]

    def _check_library(self, now):
        """No game has gone, no log has lost a line, and no win has changed hands by a swap."""
        games = {game.id: game for game in self.library.games()}
        assert games.keys() >= self._logs.keys()
        for game_id, game in games.items():
            earlier, self._logs[game_id] = (
                self._logs.get(game_id, []),
                self.library.entries(game_id),
            )
            assert self._logs[game_id][: len(earlier)] == earlier
            assert game.status != "live" or game_id == now.header.id
            if game.summary.winner:
                self.done["wins"] += game_id not in self._winners
                assert self._winners.setdefault(game_id, game.players) == game.players
            else:
                self._winners.pop(game_id, None)

    def _open(self, folder):
        self.library = self.enter_context(Library(folder))
        self.app = self.enter_context(scripted_app(self.library, self._watcher))
        self._camera = None

    @contextmanager
    def _copy(self):
        """The database as a power cut would leave it."""
        folder = self._folder / f"copy-{next(self._numbers)}"
        folder.mkdir()
        for name in ("library.sqlite", "library.sqlite-wal"):
            shutil.copy(self.library.path / name, folder)
        yield folder

    def _restart(self, folder=None):
        self.close()
        self._open(folder or self.library.path)
        if self._game == "super_spit" and self.app.snapshot().record["setup"]["chips"] != "tap":
            self._new_game()  # The last evening had been ended.

    def _crash(self):
        with self._copy() as folder:
            self._restart(folder)

    def _new_game(self):
        self.app.new_game(self._game, **_SHORT_GAMES[self._game])

    def _continue(self):
        if waiting := [game for game in self.library.games() if game.status == "interrupted"]:
            game = self._random.choice(sorted(waiting, key=lambda game: game.started))
            self.app.continue_game(game.id)
            self._names = dict(game.players)

    def _toggle_camera(self):
        if self._camera:
            self.app.stop()
            self._camera = None
        else:
            self._camera = _Camera()
            self.app.start(self._camera)
            self._show()

    def _show(self, *moves):
        self._watcher.moves = [(f"seen-{next(self._numbers)}", act, data) for act, data in moves]
        ids = {id_ for id_, _, _ in self._watcher.moves}
        self._camera.step()
        wait_for(lambda: self.app.snapshot().frame == self._camera.frames - 1)
        assert ids <= {entry.move_id for entry in self.app.log(self.app.snapshot().header.id)[1]}

    def _pause(self):
        if self._camera:
            self.app.pause()
            self._camera.step()
            wait_for(lambda: self.app.latest_frame().number == self._camera.frames - 1)
            self.app.resume()
            self._show()

    def _swap(self):
        self.app.swap_seats()
        self._names = dict(zip(_SEATS, reversed(self._names.values()), strict=True))

    def _rename(self):
        seat = self._random.choice(list(self._names))
        unused = [name for name in _NAMES if name not in self._names.values()]
        self._names = self._names | {seat: self._random.choice(unused)}
        self.app.change_settings({"players": {self._game: self._names}})

    def _change_rule(self):
        name, values = (
            ("ante", (1, 3)) if self._game == "super_spit" else ("same_rank", ("yes", "no"))
        )
        value = self._random.choice(values)
        self.app.change_settings({"rules": {self._game: {name: value}}})
        assert self.app.snapshot().agreed["rules"][name] == value

    def _correct(self):
        now, pick = self.app.snapshot(), self._random.choice
        moves = [e["id"] for e in now.record["events"] if e["type"] in ("play", "bet", "fold")]
        flags = [e["id"] for e in now.record["events"] if e["type"] == "flag"]
        requests = [{"action": "remove", "move": id_} for id_ in moves[-2:]]
        requests += [{"action": "dismiss", "flag": id_} for id_ in flags[-1:]]
        if self._game == "super_spit":
            requests += [{"action": "change", "move": id_, "chips": 3} for id_ in moves[-1:]]
        else:
            card = str(pick(DECK))
            requests += [{"action": "change", "move": id_, "card": card} for id_ in moves[-1:]]
            requests.append({"action": "counts", "left": {"bottom": 1}})
        self.app.correct(now.header.id, pick(requests or [{"action": "undo"}]) | {"confirm": True})
        if self._random.random() < 0.3:
            self._undo()
            assert _untold(self.app.snapshot().table) == _untold(now.table)

    def _undo(self):
        self.app.correct(self.app.snapshot().header.id, {"action": "undo", "confirm": True})

    def _play(self):
        if self._game == "super_spit":
            for _ in range(4):
                self._tap()
            return
        if not self._camera:
            self._toggle_camera()
        while self.app.snapshot().table["winner"] and self.library.games()[0].status == "live":
            self._show()
        self._show(*self._centre_moves(self.app.snapshot().table))

    def _centre_moves(self, table):
        pick = self._random.choice
        if table["winner"] or table["phase"] != "playing":
            return [("flip", {"player": "top", "card": str(pick(DECK)), "pile": "left"})]
        if self._game == "spit" and table["players"]["bottom"]["left"]["low"] == 0:
            return [("slap", {"player": "bottom", "pile": "right"})]
        top = table["piles"]["left"]["top"] or "AS"
        rank = RANK_LETTERS[(RANK_LETTERS.index(top[0]) + pick((1, 1, 1, -1, 5))) % 13]
        player = pick(("top", "bottom", "bottom", "bottom"))
        return [("play", {"player": player, "card": rank + pick("CDHS"), "pile": "left"})]

    def _tap(self):
        record, pick = self.app.snapshot().record, self._random.choice
        hand = record["hands"][-1] if record["hands"] else None
        if hand is None or hand["stage"] == "settled":
            number = hand["number"] + 1 if hand else 1
            broke = [seat for seat, chips in record["stacks"].items() if not chips]
            wishes = [{"type": "buy_in", "player": seat, "chips": 20} for seat in broke]
            wishes.append({"type": "deal"})
        else:
            number, wishes = hand["number"], [self._next_in(hand, pick)]
        wishes = [wish | {"hand": number} for wish in wishes]
        self.app.append(record["id"], lambda header, log, t: admit(header, log, t, wishes))

    def _next_in(self, hand, pick):
        live = {seat: held for seat, held in hand["seats"].items() if not held["fold"]}
        if hand["stage"] == "replacing":
            return {"type": "keep", "player": hand["turn"]}
        if hand["stage"] == "betting":
            seat = hand["turn"] or next(seat for seat, held in live.items() if held["may_bet"])
            owed, most = live[seat]["may_bet"]
            if self._random.random() < 0.1:
                return {"type": "fold", "player": seat}
            chips = pick((owed,) * 6 + (min(owed + 2, most), most))
            return {"type": "bet", "player": seat, "chips": chips}
        taken = {card for held in hand["seats"].values() for card in held["cards"]}
        taken |= {dealt["card"] for dealt in hand["common"]}
        cards = self._random.sample([str(card) for card in DECK if str(card) not in taken], 5)
        if silent := [seat for seat, held in live.items() if not held["declared"]]:
            declaration = pick(("high", "low", "swing"))
            return {"type": "declare", "player": silent[0], "declaration": declaration}
        if not hand["common"] or hand["common_due"]:
            return {"type": "common", "card": cards[0]}
        seat = next(seat for seat, held in live.items() if len(held["cards"]) < 5)
        return {"type": "show", "player": seat, "cards": cards}
