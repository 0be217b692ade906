"""Simulated players of Speed."""
