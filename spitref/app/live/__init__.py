"""A source being refereed as it happens: capture, recording and keeping up."""
