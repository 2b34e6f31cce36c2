"""What the methods that learn from rows of inputs share: encoding, scaling and the fitted pipeline."""
