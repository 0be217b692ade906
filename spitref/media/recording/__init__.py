"""Writing video, and reading back exact frames and clips."""
