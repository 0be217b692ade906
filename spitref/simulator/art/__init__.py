"""Drawings of cards, hands, heads and tables."""
