"""What the watchers of Spit and Speed share."""
