"""A simulated game as vision would report it, with no pixels."""
