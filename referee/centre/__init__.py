"""What Spit and Speed share: two players, and cards raced onto two centre piles."""
