"""A Spit table: finding it from the dealt cards, keeping hold of it, and looking at it."""
