"""Super Spit as the game-neutral parts know it."""

from dataclasses import asdict

from spitref.referee.games import Game
from spitref.referee.super_spit.checks.secrecy import check_correction
from spitref.referee.super_spit.evening import GAME_END
from spitref.referee.super_spit.moves import parse_move
from spitref.referee.super_spit.record import NAME, disclosed, record_of, table_of
from spitref.referee.super_spit.rules import OPTIONS, Setup
from spitref.referee.super_spit.sentences import describe

GAME = Game(
    name=NAME,
    title="Super Spit",
    options=OPTIONS,
    record_of=record_of,
    table_of=table_of,
    disclosed=disclosed,
    check_setup=lambda given, _rules: asdict(Setup.parse(given)),
    check_entry=lambda kind, data, _rules: (
        {} if kind == GAME_END else parse_move(kind, data).as_data()
    ),
    check_correction=check_correction,
    describe=describe,
)
