"""Cutting values into classes: of a factor, or of susceptibility."""
