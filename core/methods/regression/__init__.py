"""Logistic regression, on straight lines or on curves."""
