"""Frames in, sightings out. Knows no rules."""
