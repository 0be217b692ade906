"""Observations in, moves out. No pixels and no I/O."""
