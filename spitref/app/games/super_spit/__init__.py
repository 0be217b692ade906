"""Watches an evening of Super Spit."""
