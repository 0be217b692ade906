"""Frames, sound and still pictures in memory."""
