"""Games as files that leave or enter the library."""
