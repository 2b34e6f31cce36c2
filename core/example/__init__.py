"""A simulated study area, with landslides drawn from a known susceptibility."""
