"""Finds the cards that are laid down in a video. Knows no game."""
