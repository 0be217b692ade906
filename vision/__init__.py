"""Frames in, observations out. Knows no rules."""
