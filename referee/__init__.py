"""Cards, the log and the rules. No pixels and no I/O."""
