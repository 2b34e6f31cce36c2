"""Ensembles of ordinary decision trees: two forests, and gradient boosting."""
