"""Runs the referee on games whose truth is known, and scores what it said."""
