"""What the trackers of Spit and Speed share: histories of two centre piles."""
