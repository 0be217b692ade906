"""Trains the networks that find and read cards."""
