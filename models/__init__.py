"""The shipped weights, and the training that made them."""
