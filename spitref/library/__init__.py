"""The library: games, settings and deck profiles in SQLite."""
