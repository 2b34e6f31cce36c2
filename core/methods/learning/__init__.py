"""What the methods that learn from a table share: encoding, scaling and the fitted pipeline."""
