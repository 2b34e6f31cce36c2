"""The classification of values: those of a factor, or susceptibility scores."""
