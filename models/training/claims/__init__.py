"""Fits the odds of a claim on simulated play."""
