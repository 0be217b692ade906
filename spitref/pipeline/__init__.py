"""Runs a game from a source: watching, background jobs, set-up and disputes."""
