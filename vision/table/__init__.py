"""A table of Spit or Speed: finding it from the cards, keeping hold of it, and looking at it."""
