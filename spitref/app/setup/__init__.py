"""Checking a camera, a table and a deck before play."""
