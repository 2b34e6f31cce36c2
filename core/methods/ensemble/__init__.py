"""The mean of other methods."""
