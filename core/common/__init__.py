"""Helpers that know nothing of landslides: arrays, threads, progress, files and typed numbers."""
