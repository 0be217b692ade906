"""Finds and reads playing cards."""
