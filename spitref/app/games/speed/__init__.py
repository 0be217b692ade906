"""Watches a game of Speed."""
