"""One network, and three ways to train it."""
