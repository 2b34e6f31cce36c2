"""Fuzzy rules, evolved for few errors and few rules."""
