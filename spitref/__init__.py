"""A camera referee for Spit and Super Spit."""
