"""Follows the cards in any video, with no table known and a camera that may move."""
