"""Swarms that look for the least of any cost."""
