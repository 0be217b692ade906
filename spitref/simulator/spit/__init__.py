"""Simulated players of Spit, and a camera to film them."""
