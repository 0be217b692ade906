"""Speed's line in `GAMES`."""

from functools import partial

from spitref.referee.centre.wording import describe
from spitref.referee.games import Game
from spitref.referee.speed import fields, record, rules, statistics

GAME = Game(
    name="speed",
    title="Speed",
    options=rules.OPTIONS,
    record_of=record.record_of,
    table_of=record.table_of,
    incremental=record.rulings_of,
    statistics_of=statistics.statistics_of,
    summary_of=statistics.summary_of,
    implied_rules=fields.implied_rules,
    check_entry=fields.check_entry,
    describe=partial(describe, "speed"),
    races=True,
    rulings=frozenset(("flag", "game_end")),
)
