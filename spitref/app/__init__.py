"""The application: the live game, saved games, settings and background jobs."""
