"""What later formats add to the database, and how an earlier library gets it."""

import sqlite3

_VERSIONS = """CREATE {kind} TABLE versions (
    game_id TEXT PRIMARY KEY {of_a_game},
    original TEXT NOT NULL,
    rank INTEGER NOT NULL
) WITHOUT ROWID"""

# Format 1 kept no link between a game and its copies. An imported copy has its game's start, to the
# microsecond; one that was refereed again says so in its title, and has its game's video.
_COPIES = """
WITH filmed AS (
    SELECT games.rowid AS added, id, game, title, started, (
        SELECT group_concat(start_t || ' ' || bytes) FROM segments WHERE game_id = id
    ) AS video FROM games
)
SELECT copy.id, first.id FROM filmed copy JOIN filmed first USING (game, started)
WHERE first.added < copy.added
UNION ALL
SELECT copy.id, first.id FROM filmed copy JOIN filmed first USING (game, video)
WHERE first.added < copy.added AND copy.title LIKE '%(refereed again)'
"""


def add_versions(database: sqlite3.Connection, in_memory: bool = False) -> None:
    """Format 2. Of the copies that a game has already, the first one saved counts.

    `in_memory` leaves the file as it is, for a library that cannot be written.
    """
    if in_memory:
        database.execute("PRAGMA temp_store = MEMORY")
        database.execute(_VERSIONS.format(kind="TEMP", of_a_game=""))
    else:
        database.execute(_VERSIONS.format(kind="", of_a_game="REFERENCES games ON DELETE CASCADE"))
    database.execute("CREATE INDEX versions_by_original ON versions (original)")
    added = dict(map(tuple, database.execute("SELECT id, rowid FROM games")))
    originals: dict[str, str] = {}
    for copy, first in sorted(database.execute(_COPIES), key=lambda ids: (*map(added.get, ids),)):
        originals.setdefault(copy, originals.setdefault(first, first))
    database.executemany(
        "INSERT INTO versions VALUES (?, ?, ?)",
        [(game_id, original, -added[game_id]) for game_id, original in originals.items()],
    )
