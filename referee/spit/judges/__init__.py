"""What each kind of move does to a round of Spit, and whether it was allowed."""
