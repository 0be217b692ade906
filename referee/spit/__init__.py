"""The rules of Spit."""
