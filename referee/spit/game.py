"""Spit's line in `GAMES`."""

from functools import partial

from spitref.referee.centre.wording import describe
from spitref.referee.games import Game
from spitref.referee.spit.fields import check_entry, check_setup
from spitref.referee.spit.record import record_of, rulings_of, table_of
from spitref.referee.spit.rules import OPTIONS
from spitref.referee.spit.statistics import statistics_of, summary_of

GAME = Game(
    name="spit",
    title="Spit",
    options=OPTIONS,
    record_of=record_of,
    table_of=table_of,
    incremental=rulings_of,
    statistics_of=statistics_of,
    summary_of=summary_of,
    check_setup=check_setup,
    check_entry=check_entry,
    describe=partial(describe, "spit"),
    rulings=frozenset(("flag", "missed_play", "round_end", "game_end")),
)
