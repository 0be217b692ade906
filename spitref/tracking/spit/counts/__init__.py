"""How many cards lie where, when not every move may have been seen."""
