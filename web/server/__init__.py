"""Listening, TLS, who may do what, and responses that stay open."""
