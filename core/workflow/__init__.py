"""Whole jobs, written once for every method: sample, validate, fit, map, classify, save."""
