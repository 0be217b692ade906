"""Trains the hand mask on rendered tables."""
