"""Fits the tracker's weights on simulated games. It needs no PyTorch."""
