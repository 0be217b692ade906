"""Training the network that hears “Spit!” and “Speed!”."""
