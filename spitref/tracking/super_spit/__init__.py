"""Follows Super Spit: the cards seen at rest in, moves out."""
