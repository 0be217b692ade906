"""Finds hands that claim a centre pile: blows, touches and grabs."""

from spitref.tracking.claims.detector import Claim, Claims

__all__ = ["Claim", "Claims"]
