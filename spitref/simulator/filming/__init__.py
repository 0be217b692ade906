"""A simulated game as pictures and sound."""
