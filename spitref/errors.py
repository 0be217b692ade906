"""The root of every error that a user can cause and put right."""


class SpitrefError(Exception):
    """Bad input. The message is one line, names the cause, and is shown as it is."""
