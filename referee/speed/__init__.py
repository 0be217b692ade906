"""The rules of Speed."""
