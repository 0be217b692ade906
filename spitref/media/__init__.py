"""Cameras, files, sound, the frame buffer and the recorder."""
