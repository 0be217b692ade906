"""Simulated players of Spit."""
