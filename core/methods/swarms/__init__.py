"""Swarm optimisers, which minimise any cost function."""
