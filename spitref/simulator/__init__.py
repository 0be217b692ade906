"""Players and a camera, for the demo, the tests and training."""
