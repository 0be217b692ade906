"""Simulated hands of Super Spit, and films of them."""
