"""The eyes for Super Spit."""
