"""Follows a game of Spit: gathers evidence look by look, and infers the moves from all of it."""
