"""Follows a game of Speed: the steps that the search chooses between, and the moves they make."""
