"""A camera referee for Spit and Super Spit."""

# The commands, routes and stored formats are the public interface; every module is private.
__all__: list[str] = []
